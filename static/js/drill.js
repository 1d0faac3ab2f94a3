// Flashcards without a page load, and their keys.
import { on } from "./dom.js";
import { ask } from "./server.js";

// By position on the keyboard, so that they work on a Hebrew layout too.
const GRADE_KEY = /^(?:Digit|Numpad)([1-4])$/;

on("submit", ".drill form", async (event, form) => {
  event.preventDefault();
  const drill = form.closest(".drill");
  if (drill.ariaBusy) return;
  drill.ariaBusy = "true";
  const { fragment } = await ask(form.action, new URLSearchParams(new FormData(form, event.submitter)));
  drill.ariaBusy = null;
  if (!fragment) return;
  drill.replaceWith(fragment);
  fragment.focus({ preventScroll: true });
  fragment.scrollIntoView({ block: "nearest" });
});

on("toggle", ".card > details", (_, details) => {
  details.querySelector(".answer").focus({ preventScroll: true });
  details.querySelector(".grades").scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  // Beside a section the keys belong to the text until the reader turns to the cards.
  const drill = event.target.closest(".drill") ?? document.querySelector("main > .drill");
  if (!drill || event.ctrlKey || event.metaKey || event.altKey) return;
  const details = drill.querySelector(".card > details");
  const grade = event.code.match(GRADE_KEY)?.[1];
  const press = (value) => event.repeat || drill.querySelector(`button[value="${value}"]`)?.click();

  if (event.code === "Space" && details && !event.target.closest("button, summary")) {
    event.preventDefault();
    details.open = true;
  } else if (grade && details?.open) {
    press(grade);
  } else if (event.code === "KeyU") {
    press("undo");
  }
});
