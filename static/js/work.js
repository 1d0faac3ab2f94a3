// Derivations and exercises: saves what is typed, and puts the server's marks in their slots.
// The boxes themselves are never replaced, so typing can run ahead of the server.
import { on } from "./dom.js";
import { setLines } from "./lines.js";
import { ask } from "./server.js";

const PAUSE_MS = 200;
const RETRY_MS = 3000;

/** @type {WeakMap<HTMLFormElement, {queue: Promise<void>, edits: number, timer?: number}>} */
const states = new WeakMap();
const stateOf = (form) => states.get(form) ?? states.set(form, { queue: Promise.resolve(), edits: 0 }).get(form);

const typed = (form) => new URLSearchParams(new FormData(form)).toString();
const answerIn = (row) => row.querySelector("input:not([type=radio]), :checked")?.value;
const rowsOf = (form) => [...form.querySelectorAll("[data-row]")].map((row) => [row, answerIn(row)]);

// The browser holds a draft only until the server has it, in case the page closes first.
const unsavedKey = (form) => `glm-study-unsaved:${form.dataset.work}`;
const keepUnsaved = (form) => localStorage.setItem(unsavedKey(form), typed(form));

/** @param {HTMLFormElement} form @param {string} action */
function send(form, action) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  const [sent, { edits }] = [new URLSearchParams(typed(form)), state];
  let rows = rowsOf(form);

  state.queue = state.queue.then(async () => {
    sent.set("do", action);
    sent.set("seen", form.elements.seen.value);
    const reply = await ask(form.action, sent);
    if (reply.worthRetrying) sendLater(form, action, RETRY_MS);
    if (!reply.fragment) return;
    const isLatest = edits === state.edits;
    if (isLatest) localStorage.removeItem(unsavedKey(form));
    if ("merged" in reply.fragment.dataset) {
      if (!isLatest) return; // the save that is on its way will be merged too
      setFields(form, new FormData(reply.fragment));
      rows = rowsOf(form);
    }
    form.elements.seen.value = reply.fragment.elements.seen.value;
    if (!isLatest) keepUnsaved(form);

    const freshRows = reply.fragment.querySelectorAll("[data-row]");
    rows.forEach(([row, answer], index) => {
      if (answerIn(row) === answer) fillSlots(row, freshRows[index], "[data-slot]");
    });
    fillSlots(form, reply.fragment, "[data-slot]:not([data-row] *)");
    if (action === "hint") form.querySelector("[data-slot=hints]").scrollIntoView({ block: "nearest" });
    if (action === "solution") {
      form.querySelector(".solution").focus({ preventScroll: true });
      form.querySelector(".solution").scrollIntoView({ block: "nearest" });
    }
  });
}

function sendLater(form, action, delay) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  state.timer = setTimeout(send, delay, form, action);
}

/** Leaves unchanged slots alone, so that a screen reader announces only what is new. */
function fillSlots(target, source, selector) {
  for (const slot of target.querySelectorAll(selector)) {
    const html = source?.querySelector(`[data-slot="${slot.dataset.slot}"]`).innerHTML ?? "";
    if (slot.innerHTML !== html) slot.innerHTML = html;
  }
}

/** @param {HTMLFormElement} form @param {URLSearchParams | FormData} fields */
function setFields(form, fields) {
  if (fields.has("line")) setLines(form.querySelector(".lines"), fields.getAll("line"));
  for (const [name, value] of fields) {
    if (name !== "line" && form.elements[name]) form.elements[name].value = value;
  }
}

/** Puts back a draft that never reached the server. @param {HTMLElement} form */
export function restoreUnsaved(form) {
  const unsaved = form.dataset.work && localStorage.getItem(unsavedKey(form));
  if (!unsaved) return;
  setFields(form, new URLSearchParams(unsaved));
  send(form, "draft");
}

on("input", "form[data-work]", (_, form) => {
  sendLater(form, "draft", PAUSE_MS);
  stateOf(form).edits += 1;
  keepUnsaved(form);
});

on("submit", "form[data-work]", (event, form) => {
  event.preventDefault();
  send(form, event.submitter?.value ?? "check");
});

on("keydown", ".parts input", (event, box) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  send(box.form, "check");
  box.closest("[data-row]").nextElementSibling?.querySelector("input").focus();
});

document.querySelectorAll("form[data-work]").forEach(restoreUnsaved);
