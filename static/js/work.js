// Derivations, exercises and exams: saves what is typed, and puts the server's marks in their slots.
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
const answerIn = (row) =>
  [...row.querySelectorAll("input:not([type=radio], [type=checkbox]), textarea, :checked")].map((box) => box.value).join("\0");
const rowsOf = (form) => [...form.querySelectorAll("[data-row]")].map((row) => [row, answerIn(row)]);

// The browser holds a draft only until the server has it, in case the page closes first.
const unsavedKey = (form) => {
  const { learner } = document.body.dataset;
  return `glm-study-unsaved:${form.dataset.work}${learner === "1" ? "" : `:${learner}`}`;
};
const keepUnsaved = (form) => localStorage.setItem(unsavedKey(form), typed(form));

/**
 * @param {HTMLFormElement} form
 * @param {string} action the value of the button that was pressed
 * @param {string} [button] its name
 * @returns {Promise<void>} settles once the server has answered, or has failed to
 */
function send(form, action, button = "do") {
  const state = stateOf(form);
  clearTimeout(state.timer);
  const [sent, { edits }] = [new URLSearchParams(typed(form)), state];
  let rows = rowsOf(form);

  state.queue = state.queue.then(async () => {
    sent.set(button, action);
    sent.set("seen", form.elements.seen.value);
    const reply = await ask(form.action, sent);
    if (reply.worthRetrying) sendLater(form, action, RETRY_MS, button);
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
  return state.queue;
}

function sendLater(form, action, delay, button) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  state.timer = setTimeout(send, delay, form, action, button);
}

/** Leaves unchanged slots alone, so that a screen reader announces only what is new. */
function fillSlots(target, source, selector) {
  for (const slot of target.querySelectorAll(selector)) {
    const html = source?.querySelector(`[data-slot="${slot.dataset.slot}"]`).innerHTML ?? "";
    if ("once" in slot.dataset && slot.children.length && html) continue; // it holds boxes of its own
    if (slot.innerHTML === html) continue;
    const hadFocus = slot.contains(document.activeElement);
    slot.innerHTML = html;
    if (hadFocus) slot.closest("[data-row]")?.querySelector("input, textarea")?.focus({ preventScroll: true });
  }
}

/** @param {HTMLFormElement} form @param {URLSearchParams | FormData} fields */
function setFields(form, fields) {
  if (fields.has("line")) setLines(form.querySelector(".lines"), fields.getAll("line"));
  for (const box of form.querySelectorAll("input:not([name=line]), textarea")) {
    if (box.matches("[type=radio], [type=checkbox]")) box.checked = fields.getAll(box.name).includes(box.value);
    else if (fields.has(box.name)) box.value = fields.get(box.name);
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

on("submit", "form[data-work]", async (event, form) => {
  const button = event.submitter;
  const leaves = button && "leaves" in button.dataset;
  if (leaves && !localStorage.getItem(unsavedKey(form))) return;
  event.preventDefault();
  if (!leaves) return send(form, button?.value ?? "check", button?.name);
  // A button that leads to another page waits until what was typed is saved.
  await send(form, "draft");
  if (!localStorage.getItem(unsavedKey(form))) form.requestSubmit(button);
});

on("keydown", ".parts :is(input, textarea)", (event, box) => {
  const startsLine = box.matches("textarea") && !event.ctrlKey && !event.metaKey;
  if (event.key !== "Enter" || startsLine || event.isComposing) return;
  event.preventDefault();
  const row = box.closest("[data-row]");
  const cells = [...row.querySelectorAll(".cell input")];
  const nextCell = cells[cells.indexOf(box) + 1];
  if (nextCell && !nextCell.value) return nextCell.focus(); // a table is checked once it is full
  send(box.form, "check");
  (nextCell ?? row.nextElementSibling?.querySelector("input, textarea"))?.focus();
});

on("toggle", "details[data-fetch][open]", async (event, drawer) => {
  if (event.target !== drawer) return;
  const { fragment } = await ask(drawer.dataset.fetch);
  if (!fragment) return;
  drawer.lastElementChild.replaceWith(fragment);
  delete drawer.dataset.fetch;
});

document.querySelectorAll("form[data-work]").forEach(restoreUnsaved);
