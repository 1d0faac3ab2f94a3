// The card editor: a live preview, and a draft that outlasts a reload or a language switch.
import { edited, on, placeKey } from "./dom.js";
import { ask } from "./server.js";

const PAUSE_MS = 200;
const DRAFT = placeKey("own-card");

const form = document.querySelector("form.editor");
let timer;
let latest = 0; // replies to earlier requests are dropped

/** @param {"preview" | "save"} action */
async function send(action) {
  clearTimeout(timer);
  const mine = ++latest;
  const { fragment } = await ask(form.action, new URLSearchParams([...new FormData(form), ["do", action]]));
  if (fragment?.dataset.onward) {
    sessionStorage.removeItem(DRAFT);
    return location.assign(fragment.dataset.onward);
  }
  if (!fragment || mine !== latest) return;
  form.querySelector(".preview").replaceWith(fragment);
  for (const box of form.querySelectorAll("textarea")) {
    const html = fragment.querySelector(`[data-side=${box.name}]`)?.innerHTML ?? "";
    const slot = document.getElementById(`${box.name}-problem`);
    if (slot.innerHTML !== html) slot.innerHTML = html;
    box.ariaInvalid = html ? "true" : null;
  }
  if (action === "save") form.querySelector("[aria-invalid]")?.focus();
}

on("input", ".editor", () => {
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS, "preview");
  sessionStorage.setItem(DRAFT, JSON.stringify([...new FormData(form)]));
});

on("submit", ".editor", (event) => {
  event.preventDefault();
  send("save");
});

on("keydown", ".editor", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) send("save");
});

on("click", "[data-discard]", () => sessionStorage.removeItem(DRAFT));

on("click", "[data-hide]", () => {
  const box = form.elements.front;
  const selected = box.value.slice(box.selectionStart, box.selectionEnd);
  const [, before, hidden, after] = selected.match(/^(\s*)(.*?)(\s*)$/s);
  box.setRangeText(`${before}[[${hidden}]]${after}`, box.selectionStart, box.selectionEnd, "end");
  if (!selected) box.selectionEnd -= "]]".length;
  box.focus();
  edited(box);
});

const draft = JSON.parse(sessionStorage.getItem(DRAFT));
if (draft) {
  for (const [name, value] of draft) form.elements[name].value = value;
  send("preview");
}
