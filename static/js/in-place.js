// Opens tasks and new numbers inside a section's page, and finds them there again after a reload
// or a language switch.
import { on, placeKey } from "./dom.js";
import { ask } from "./server.js";
import { restoreUnsaved } from "./work.js";

const holders = [...document.querySelectorAll("[data-in-place]")];
const drawers = [...document.querySelectorAll("#practice > details")];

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

on("toggle", "#practice > details[open]", (event, drawer) => {
  if (event.target !== drawer) return;
  memory.drawer = drawers.indexOf(drawer);
  remember();
  const holder = drawer.querySelector("[data-in-place]");
  if (holder.querySelector(".waiting")) fill(holder, urlFor(holder) ?? drawer.dataset.load);
});

// The drawer that closes may take this one's title off the screen.
on("click", "#practice > details > summary", (_, title) =>
  setTimeout(() => title.scrollIntoView({ block: "nearest" })),
);

// The marks in the title were those at the time the page was made.
on("submit", "#practice form[data-work]", (_, form) =>
  form.closest("details").querySelector("summary .status")?.remove(),
);

on("click", "[data-in-place] a[data-swap]", async (event, link) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const holder = link.closest("[data-in-place]");
  await fill(holder, link.href);
  holder.querySelector("[data-row] input:not([readonly]), .example a[data-swap]")?.focus();
});

if (drawers[memory.drawer]) drawers[memory.drawer].open = true;
for (const holder of document.querySelectorAll(".embedded[data-in-place]")) {
  if (urlFor(holder)) fill(holder, urlFor(holder));
}
