// Makes a derivation's boxes behave like the lines of one editor.
import { edited, on } from "./dom.js";

const boxOf = (row) => row?.querySelector("input");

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
  texts.reduce(addAfter, old.at(-1));
  for (const row of old) row.remove();
  renumber(list);
}

on("keydown", ".lines input", (event, box) => {
  if (event.isComposing) return;
  const row = box.closest("li");
  const [above, below] = [boxOf(row.previousElementSibling), boxOf(row.nextElementSibling)];
  let next;
  if (event.key === "Enter") {
    // Shift makes room for a step between two lines.
    const needsRow = event.shiftKey || (!below && box.value.trim());
    next = needsRow ? boxOf(addAfter(row, "")) : (below ?? box);
    box.form.requestSubmit(box.form.querySelector("[value=check]"));
  } else if (event.key === "Backspace" && !box.value && !event.repeat && (above ?? below)) {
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

on("paste", ".lines input", (event, box) => {
  const [first, ...rest] = event.clipboardData.getData("text").trim().split(/\r\n|[\r\n\v]/);
  if (!rest.length) return;
  event.preventDefault();
  box.setRangeText(first, box.selectionStart, box.selectionEnd, "end");
  boxOf(rest.reduce(addAfter, box.closest("li"))).focus();
  renumber(box.closest(".lines"));
  edited(box);
});

/** The box last used in each form, which the symbol buttons write into. */
const lastUsed = new WeakMap();
on("focusin", ".lines input", (_, box) => lastUsed.set(box.form, box));

on("click", "[data-insert]", (_, button) => {
  const used = lastUsed.get(button.form);
  const box = used?.isConnected ? used : button.form.querySelector(".lines li:last-child input");
  const gap = /\w$/.test(box.value.slice(0, box.selectionStart)) ? " " : "";
  box.setRangeText(gap + button.dataset.insert, box.selectionStart, box.selectionEnd, "end");
  box.focus();
  edited(box);
});
