// Makes a derivation's boxes behave like the lines of one editor.
import { edited, on } from "./dom.js";
import { ask } from "./server.js";

const LINE_BREAK = /[\r\n\v\u2028\u2029]/;
const boxOf = (row) => row?.querySelector("input");
const isFixed = (element) => element.closest("[data-fixed]"); // a model answer with blanks
const check = (form) => form.requestSubmit(form.querySelector("[value=check]"));

/** @param {HTMLElement} list */
function renumber(list) {
  list.querySelectorAll("input").forEach((box, index) => {
    box.ariaLabel = list.dataset.label.replace("#", index + 1);
  });
}

/** @param {HTMLElement} row @param {string} text @returns {HTMLElement} the new row */
function addAfter(row, text) {
  const added = row.cloneNode(true);
  for (const slot of added.querySelectorAll("[data-slot]")) slot.replaceChildren();
  boxOf(added).value = text;
  row.after(added);
  return added;
}

/** @param {HTMLElement} list @param {string[]} texts */
export function setLines(list, texts) {
  const old = [...list.children];
  if (isFixed(list)) return old.forEach((row, index) => (boxOf(row).value = texts[index] ?? ""));
  texts.reduce(addAfter, old.at(-1));
  for (const row of old) row.remove();
  renumber(list);
}

on("keydown", ".lines input", (event, box) => {
  if (event.isComposing) return;
  const row = box.closest("li");
  const boxes = [...row.parentElement.querySelectorAll("input")].filter((each) => each === box || !each.readOnly);
  const [above, below] = [boxes[boxes.indexOf(box) - 1], boxes[boxes.indexOf(box) + 1]];
  let next;
  if (event.key === "Enter") {
    // Shift makes room for a step between two lines.
    const needsRow = !isFixed(box) && (event.shiftKey || (!below && box.value.trim()));
    next = needsRow ? boxOf(addAfter(row, "")) : (below ?? box);
    check(box.form);
  } else if (event.key === "Backspace" && !box.value && !event.repeat && !isFixed(box) && (above ?? below)) {
    next = above ?? below;
    row.remove();
    edited(next);
  } else {
    next = { ArrowUp: above, ArrowDown: below }[event.key];
  }
  if (!next) return;
  event.preventDefault();
  renumber(next.closest(".lines"));
  next.focus();
  next.setSelectionRange(next.value.length, next.value.length);
});

on("paste", ".lines input", async (event, box) => {
  const block = event.clipboardData.getData("text").trim();
  if (!LINE_BREAK.test(block) || isFixed(box)) return;
  event.preventDefault();
  // The server joins up an expression that a word processor broke across lines.
  const { fragment } = await ask(`${box.form.action}/split`, new URLSearchParams({ block }));
  if (!fragment) return;
  const [first = "", ...rest] = [...fragment.children].map((line) => line.textContent);
  box.setRangeText(first, box.selectionStart, box.selectionEnd, "end");
  boxOf(rest.reduce(addAfter, box.closest("li"))).focus();
  renumber(box.closest(".lines"));
  edited(box);
  check(box.form);
});
