// Opens tasks and new numbers inside a section's page.
import { on } from "./dom.js";
import { ask } from "./server.js";
import { restoreUnsaved } from "./work.js";

/** @param {HTMLElement} widget @param {string} url @returns {Promise<HTMLElement | undefined>} */
async function swap(widget, url) {
  const { fragment } = await ask(url);
  if (!fragment || !widget.isConnected) return;
  widget.replaceWith(fragment);
  restoreUnsaved(fragment);
  return fragment;
}

on("toggle", "details[data-load]", (_, drawer) => {
  const placeholder = drawer.querySelector(".waiting");
  if (drawer.open && placeholder) swap(placeholder, drawer.dataset.load);
});

on("click", "[data-in-place] a[data-swap]", async (event, link) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const widget = await swap(link.closest("[data-widget]"), link.href);
  widget?.querySelector("input, a[data-swap]").focus();
});
