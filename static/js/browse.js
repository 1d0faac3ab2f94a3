// Searching, filtering and suspending cards without a page load.
import { on } from "./dom.js";
import { ask } from "./server.js";

const PAUSE_MS = 100;

const filters = document.getElementById("filters");
let timer;
let latest = 0; // replies to earlier requests are dropped

/** @param {string} url @param {URLSearchParams} [body] @returns {Promise<HTMLElement | undefined>} */
async function show(url, body) {
  const mine = ++latest;
  const { fragment } = await ask(url, body);
  if (!fragment || mine !== latest) return;
  const list = document.querySelector(".card-list");
  const focused = list.contains(document.activeElement) && document.activeElement;
  list.replaceWith(fragment);
  if (focused) (document.getElementById(focused.id) ?? fragment).focus({ preventScroll: true });

  history.replaceState(null, "", fragment.dataset.address);
  document.querySelector("a.language").search = location.search;
  filters.elements.state.value = new URLSearchParams(location.search).get("state") ?? "";
  document.getElementById("found").textContent = fragment.dataset.found;
  return fragment;
}

function search() {
  clearTimeout(timer);
  show(`${filters.action}?${new URLSearchParams(new FormData(filters))}`);
}

on("input", "#filters", () => {
  clearTimeout(timer);
  timer = setTimeout(search, PAUSE_MS);
});

on("submit", "#filters", (event) => {
  event.preventDefault();
  search();
});

on("click", ".card-list > nav a", async (event, link) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if ((await show(link.href)) && link.rel) filters.scrollIntoView();
});

on("submit", ".card-list form", (event, form) => {
  event.preventDefault();
  show(form.action, new URLSearchParams(new FormData(form, event.submitter)));
});
