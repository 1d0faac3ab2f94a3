// Opens tasks and new numbers inside a section's page, and finds them there again after a reload
// or a language switch.
import { bringToTop, on, placeKey, wantsNewTab } from "./dom.js";
import { ask } from "./server.js";
import { restoreUnsaved } from "./work.js";

const holders = [...document.querySelectorAll("[data-in-place]")];
const DRAWER = "details[name=practice]";
const drawers = [...document.querySelectorAll(DRAWER)];

/** @type {{drawer?: number, paths: Object<number, string>}} paths are by holder, with no language */
const memory = JSON.parse(sessionStorage.getItem(placeKey("in-place"))) ?? { paths: {} };
const remember = () => sessionStorage.setItem(placeKey("in-place"), JSON.stringify(memory));
const urlFor = (holder) => {
  const path = memory.paths[holders.indexOf(holder)];
  return path && `/${document.documentElement.lang}${path}`;
};

/** @param {HTMLElement} holder @param {string} url */
async function fill(holder, url) {
  const reply = await ask(url);
  if (!reply.fragment) return;
  holder.replaceChildren(reply.fragment);
  restoreUnsaved(reply.fragment);
  memory.paths[holders.indexOf(holder)] = new URL(reply.url).pathname.slice("/he".length);
  remember();
}

function open(drawer) {
  drawer.open = true;
  drawer.closest("#practice > details").open = true;
}

let chosen; // by the learner, unlike a drawer that is reopened after a reload

on("toggle", `${DRAWER}[open]`, async (event, drawer) => {
  if (event.target !== drawer) return;
  memory.drawer = drawers.indexOf(drawer);
  remember();
  const holder = drawer.querySelector("[data-in-place]");
  if (holder.querySelector(".waiting")) await fill(holder, urlFor(holder) ?? drawer.dataset.load);
  // Only now is there enough below the title to scroll it to the top.
  if (drawer === chosen) bringToTop(drawer.firstElementChild);
  chosen = undefined;
});

on("click", `${DRAWER}:not([open]) > summary`, (_, title) => (chosen = title.parentElement));

on("click", "#practice a[data-task]", (event, link) => {
  if (wantsNewTab(event)) return;
  event.preventDefault();
  chosen = drawers.find((drawer) => drawer.dataset.task === link.dataset.task);
  open(chosen);
  chosen.firstElementChild.focus({ preventScroll: true });
});

// The marks in the titles were those at the time the page was made.
on("submit", "#practice form[data-work]", (_, form) => {
  form.closest(DRAWER).querySelector(":scope > summary .status")?.remove();
  form.closest(".group").querySelector(":scope > summary .guide")?.remove();
});

on("click", "[data-in-place] a[data-swap]", async (event, link) => {
  if (wantsNewTab(event)) return;
  event.preventDefault();
  const holder = link.closest("[data-in-place]");
  await fill(holder, link.href);
  holder.querySelector("[data-row] input:not([readonly]), .example a[data-swap]")?.focus();
});

if (drawers[memory.drawer]) open(drawers[memory.drawer]);
for (const holder of document.querySelectorAll(".embedded[data-in-place]")) {
  if (urlFor(holder)) fill(holder, urlFor(holder));
}
