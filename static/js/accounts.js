// Shows a password as it is typed, since the keyboard may be in the other language.
import { on } from "./dom.js";

const SWITCH = ".field [aria-controls]";

for (const button of document.querySelectorAll(SWITCH)) button.hidden = false;

on("click", SWITCH, (_, button) => {
  const box = document.getElementById(button.getAttribute("aria-controls"));
  box.type = box.type === "password" ? "text" : "password";
  [button.textContent, button.dataset.other] = [button.dataset.other, button.textContent];
});
