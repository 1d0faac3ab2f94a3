// Explains a number of the summary on hover, focus or tap. Without this, it links to its section.
import { on } from "./dom.js";

const NUMBER = ".lab-r a[data-piece]";
const HOVER_MS = 150;
const note = Object.assign(document.createElement("div"), { id: "meaning", popover: "manual", role: "tooltip" });
let pending, explained;

/** @param {HTMLAnchorElement} number */
function explain(number) {
  hide();
  const meanings = document.getElementById("meanings").content;
  const sentence = meanings.querySelector(`[data-piece="${number.dataset.piece}"]`);
  const background = meanings.querySelector(`div[data-topic="${sentence.dataset.topic}"]`);
  note.replaceChildren(sentence.cloneNode(true), background.cloneNode(true));
  document.querySelector("main").append(note);
  note.showPopover();
  (explained = number).setAttribute("aria-describedby", note.id);
  const box = number.getBoundingClientRect();
  const left = box.left + (box.width - note.offsetWidth) / 2;
  const goesAbove = box.bottom + note.offsetHeight > innerHeight && box.top > note.offsetHeight;
  note.style.left = `${Math.max(8, Math.min(left, document.body.clientWidth - note.offsetWidth - 8))}px`;
  note.style.top = `${scrollY + (goesAbove ? box.top - note.offsetHeight - 4 : box.bottom + 4)}px`;
}

function hide() {
  explained?.removeAttribute("aria-describedby");
  note.remove();
}

function after(delay, action) {
  clearTimeout(pending);
  pending = setTimeout(action, delay);
}

on("click", "html", (event) => {
  const number = event.target.closest(NUMBER);
  if (!number) return note.contains(event.target) || after(0, hide);
  // Enter, which is a click with no count, follows the link: focus has shown the meaning already.
  if (!event.detail || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  after(0, () => explain(number));
});
on("focusin", NUMBER, (_, number) => after(0, () => explain(number)));
on("mouseover", NUMBER, (_, number) => after(HOVER_MS, () => explain(number)));
on("mouseover", "#meaning", () => clearTimeout(pending));
on("mouseout", `${NUMBER}, #meaning`, () => after(2 * HOVER_MS, hide));
on("keydown", "html", (event) => ["Escape", "Tab"].includes(event.key) && hide());
