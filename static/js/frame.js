// What every page has: the theme, the questions' language, the learner's time zone, and maths that copies as TeX.
import { on } from "./dom.js";

const root = document.documentElement;

/** @param {string} name @param {string} value */
function remember(name, value) {
  document.cookie = `glm-study-${name}=${value}; path=/; max-age=31536000; samesite=lax`;
}

// Looking up the zone is slow, so it waits until the page is on screen.
addEventListener("load", () =>
  setTimeout(() => remember("zone", Intl.DateTimeFormat().resolvedOptions().timeZone), 500),
);

on("click", "button.theme", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  remember("theme", root.dataset.theme);
});

on("click", "[data-questions]", (_, button) => {
  remember("questions", button.dataset.questions);
  location.reload();
});

on("click", "[data-print]", () => print());

document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (event.target.matches?.("input, textarea") || !selection.rangeCount) return;
  const copy = selection.getRangeAt(0).cloneContents();
  const inside = selection.anchorNode.parentElement?.closest(".math");
  if (inside?.contains(selection.focusNode)) copy.replaceChildren(inside.cloneNode());
  const formulas = copy.querySelectorAll(".math");
  if (!formulas.length) return;
  for (const formula of formulas) formula.replaceWith(`$${formula.dataset.tex}$`);
  event.clipboardData.setData("text/plain", copy.textContent);
  event.preventDefault();
});
