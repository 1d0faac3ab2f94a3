// Flashcards without a page load, and their keys.
import { focusCard } from "./card.js";
import { on } from "./dom.js";
import { ask } from "./server.js";

// By position on the keyboard, so that they work on a Hebrew layout too.
const SHORTCUT = /^(?:Digit|Numpad|Key)([1-4US])$/;

/** @param {HTMLElement} drill @param {string} url @param {URLSearchParams} [body] */
async function advance(drill, url, body) {
  if (drill.ariaBusy) return;
  drill.ariaBusy = "true";
  const { fragment } = await ask(url, body);
  drill.ariaBusy = null;
  if (!fragment) return;
  drill.replaceWith(fragment);
  focusCard(fragment);
  fragment.scrollIntoView({ block: "nearest" });
}

on("submit", ".drill form:not(.typed-answer)", (event, form) => {
  event.preventDefault();
  advance(form.closest(".drill"), form.action, new URLSearchParams(new FormData(form, event.submitter)));
});

// The second half of a double tap lands on whatever the first half brought there.
on("click", ".drill :is(summary, .button)", (event, control) => {
  if (event.detail > 1) return event.preventDefault();
  if (!control.matches("#practice [data-more]")) return;
  event.preventDefault();
  advance(control.closest(".drill"), control.href);
});

on("toggle", ".card > details", (_, details) => {
  (details.querySelector(".suggested") ?? details.querySelector(".answer")).focus({ preventScroll: true });
  details.querySelector(".grades").scrollIntoView({ block: "nearest" });
});

// A key that is still held from the last card must neither press a button nor type in this one.
let spent = false;
on("keydown", "html", (event) => {
  if (!event.repeat) spent = false;
  else if (event.target.closest(".drill") && (event.key === "Enter" || spent)) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  // Beside a section the keys belong to the text until the reader turns to the cards.
  const drill = event.target.closest(".drill") ?? document.querySelector("main > .drill");
  if (!drill || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.defaultPrevented || event.target.closest("input, textarea, select")) return;
  const details = drill.querySelector(".card > details");
  const button = drill.querySelector(`[aria-keyshortcuts="${event.code.match(SHORTCUT)?.[1]}"]`);

  if (event.code === "Space" && details && !event.target.closest("button, summary")) {
    event.preventDefault();
    if (!event.repeat) details.open = true;
    spent = true;
  } else if (button && !event.repeat && !button.closest(".card > details:not([open])")) {
    button.click();
    spent = true;
  }
});
