// A typed card's box: shows how it is read, has it marked, and suggests a grade.
import { on } from "./dom.js";
import { ask } from "./server.js";

const BOX = ".typed-answer input[name=answer]";
const PAUSE_MS = 150;

let timer;
let latest = 0; // replies to earlier requests are dropped

const answerOf = (form) => form.closest(".card").querySelector(":scope > details");

/** Puts the focus on a card that has just arrived. @param {HTMLElement} drill */
export function focusCard(drill) {
  // On a touch screen the keyboard would cover the question.
  const box = matchMedia("(hover: hover)").matches && drill.querySelector(BOX);
  (box || drill).focus({ preventScroll: true });
}

/** @param {HTMLFormElement} form @param {"read" | "check"} action */
async function send(form, action) {
  clearTimeout(timer);
  const mine = ++latest;
  const { fragment } = await ask(form.action, new URLSearchParams({ answer: form.elements.answer.value, do: action }));
  if (!fragment || mine !== latest) return;
  for (const slot of [".reading", ".marking"]) {
    form.querySelector(slot).replaceChildren(...fragment.querySelector(slot).childNodes);
  }
  if (fragment.dataset.grade && answerOf(form)) suggest(answerOf(form), fragment.dataset.grade);
}

/** @param {HTMLDetailsElement} details @param {string} grade */
function suggest(details, grade) {
  const button = details.querySelector(`[name=grade][value="${grade}"]`);
  button.classList.add("suggested");
  button.setAttribute("aria-describedby", "card-verdict");
  details.open = true;
  button.focus({ preventScroll: true });
}

on("input", BOX, (_, box) => {
  clearTimeout(timer);
  latest += 1;
  timer = setTimeout(send, PAUSE_MS, box.form, "read");
});

on("submit", ".typed-answer", (event, form) => {
  event.preventDefault();
  const details = answerOf(form);
  if (details?.open) return;
  if (details && !form.elements.answer.value.trim()) details.open = true;
  else send(form, "check");
});

on("keydown", BOX, (event, box) => {
  const details = answerOf(box.form);
  if (details && event.code === "Space" && !event.repeat && !box.value) {
    event.preventDefault();
    details.open = true;
  } else if (details && event.key === "Escape") {
    box.closest(".drill").focus({ preventScroll: true });
  }
});

on("toggle", ".card > details[open]", (_, details) => {
  const box = details.parentElement.querySelector(BOX);
  if (!box) return;
  box.readOnly = true;
  if (box.value.trim() && !details.querySelector(".suggested")) send(box.form, "check");
});

if (document.querySelector(`main > .drill ${BOX}`)) focusCard(document.querySelector("main > .drill"));
