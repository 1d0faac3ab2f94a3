// Search as you type, and a glossary entry on hover or tap.
import { on, wantsNewTab } from "./dom.js";
import { ask } from "./server.js";

let searching = false;

on("input", ".search input", async (_, box) => {
  if (searching) return; // the loop below will see the newer text
  searching = true;
  for (let shown; shown !== box.value; ) {
    shown = box.value;
    const query = `?${new URLSearchParams({ q: shown })}`;
    const { fragment } = await ask(box.form.action + query);
    if (fragment) document.querySelector(".results").replaceWith(fragment);
    history.replaceState(null, "", query);
    document.querySelector("a.language").search = query;
  }
  searching = false;
});

document.addEventListener("keydown", (event) => {
  if (event.code === "KeyK" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    document.querySelector(".masthead .to-search").click();
  }
});

const TERM = ".prose a[href*='/glossary#']";
const HOVER_MS = 250;
const entry = Object.assign(document.createElement("div"), { id: "entry", popover: "auto", role: "tooltip" });
let pending;

/** @param {HTMLAnchorElement} link */
async function showEntry(link) {
  const { fragment } = await ask(`${link.pathname}/${link.hash.slice(1)}`);
  if (!fragment) return;
  entry.replaceChildren(fragment);
  document.querySelector("main").append(entry);
  entry.showPopover();
  link.setAttribute("aria-describedby", entry.id);
  const word = link.getBoundingClientRect();
  const left = word.left + (word.width - entry.offsetWidth) / 2;
  const fitsBelow = word.bottom + entry.offsetHeight < innerHeight;
  entry.style.left = `${Math.max(8, Math.min(left, innerWidth - entry.offsetWidth - 8))}px`;
  entry.style.top = `${scrollY + (fitsBelow ? word.bottom + 4 : word.top - entry.offsetHeight - 4)}px`;
}

function after(delay, action) {
  clearTimeout(pending);
  pending = setTimeout(action, delay);
}

on("click", TERM, (event, link) => {
  if (wantsNewTab(event)) return;
  event.preventDefault();
  after(0, () => showEntry(link));
});
on("mouseover", TERM, (_, link) => after(HOVER_MS, () => showEntry(link)));
on("mouseover", "#entry", () => clearTimeout(pending));
on("mouseout", `${TERM}, #entry`, () => after(HOVER_MS, () => entry.isConnected && entry.hidePopover()));
