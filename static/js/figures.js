// Redraws a figure as its controls move. The controls themselves are never replaced.
import { on } from "./dom.js";
import { ask } from "./server.js";

const CHANGING = ".chart, .axis, .readout > div";

/** @type {WeakSet<HTMLFormElement>} the forms with a request in flight */
const busy = new WeakSet();

const query = (form) => `?${new URLSearchParams(new FormData(form))}`;

/** Replaces only what differs: maths is slow to lay out, and a screen reader hears each change. */
function update(figure, picture) {
  const fresh = picture.querySelectorAll(CHANGING);
  figure.querySelectorAll(CHANGING).forEach((part, index) => {
    if (!part.isEqualNode(fresh[index])) part.replaceWith(fresh[index]);
  });
  figure.querySelector(".panels").ariaLabel = picture.querySelector(".panels").ariaLabel;
}

/** Asks for one picture at a time, until the one shown is that of the latest setting. */
async function redraw(form) {
  if (busy.has(form)) return;
  busy.add(form);
  let asked;
  while (asked !== query(form)) {
    asked = query(form);
    const { fragment } = await ask(form.action + asked);
    if (fragment) update(form.closest("figure"), fragment);
  }
  busy.delete(form);
}

/** Shows the sliders that apply to the chosen options, each with its value. */
function labelSliders(form) {
  const chosen = [...form.querySelectorAll(":checked")].map((option) => option.value);
  for (const label of form.querySelectorAll(".sliders label")) {
    const value = label.querySelector("[data-decimals]");
    value.textContent = label.control.valueAsNumber.toFixed(value.dataset.decimals).replace("-", "−");
    if (label.dataset.only) label.hidden = !chosen.includes(label.dataset.only);
  }
}

on("input", ".figure form", (_, form) => {
  redraw(form);
  labelSliders(form);
});

// On the figure's own page, a reload or a change of language keeps the settings.
on("change", ".figure form", (_, form) => {
  const ownPage = form.closest("figure").querySelector(".own-page");
  ownPage.search = query(form);
  if (ownPage.pathname !== location.pathname) return;
  history.replaceState(null, "", ownPage.href);
  document.querySelector("a.language").search = ownPage.search;
});
