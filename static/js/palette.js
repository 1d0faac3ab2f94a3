// Symbol buttons, which write into the box last used in their form.
import { edited, on } from "./dom.js";

const BOX = "[data-row] :is(input, textarea):not([type=radio], [type=checkbox], [readonly])";
const lastUsed = new WeakMap();

on("focusin", BOX, (_, box) => lastUsed.set(box.form, box));

// Keeps the focus in the box, and so a phone's keyboard open.
on("mousedown", "[data-insert]", (event) => event.preventDefault());

on("click", "[data-insert]", (_, button) => {
  const boxes = [...button.form.querySelectorAll(BOX)];
  const used = lastUsed.get(button.form);
  const box = used?.isConnected ? used : (boxes.find((each) => !each.value) ?? boxes[0]);
  const text = button.dataset.insert;
  const wouldFuse = /\w$/.test(box.value.slice(0, box.selectionStart)) && /^\w/.test(text);
  box.setRangeText(wouldFuse ? ` ${text}` : text, box.selectionStart, box.selectionEnd, "end");
  box.focus();
  edited(box);
});
