// The lab's pages. Each of their forms also works without this.
import "./lab-meanings.js";
import "./lab-upload.js";
import { on } from "./dom.js";
import { forgetDraft } from "./lab-formula.js";
import { ask } from "./server.js";

const fieldsOf = (form) => new URLSearchParams(new FormData(form));

/** A reload or a change of language then shows the same thing. @param {string} url */
function showAddress(url) {
  history.replaceState(null, "", url);
  const language = document.querySelector("a.language");
  language.href = `/${language.lang}${location.pathname.slice("/he".length)}${location.search}`;
}

/** Shows the progress bar inside `holder` while `work` runs. */
async function whileBusy(holder, work) {
  holder.dataset.busy = "";
  try {
    return await work();
  } finally {
    delete holder.dataset.busy;
  }
}

/** One at a time, so that a large model leaves the server free for other pages. */
async function fetchSlowParts() {
  for (const part of document.querySelectorAll(".lab-later")) part.dataset.busy = "";
  for (const part of document.querySelectorAll(".lab-later")) {
    if (!part.isConnected) return; // another model has taken its place
    const { fragment } = await whileBusy(part, () => ask(part.querySelector("a").href));
    if (fragment) part.replaceWith(fragment);
  }
}

on("submit", ".lab-model", async (event, form) => {
  event.preventDefault();
  if ("busy" in form.dataset) return;
  const { fragment, url } = await whileBusy(form, () => ask(form.action, fieldsOf(form)));
  if (!fragment) return;
  const isFitted = fragment.id === "results";
  form.querySelector(".lab-answer").replaceChildren(isFitted ? "" : fragment);
  form.formula.ariaInvalid = String(!isFitted);
  if (!isFitted) return;
  document.getElementById("results").replaceWith(fragment);
  document.getElementById("lab-fitted").textContent = fragment.dataset.fitted;
  form.scrollIntoView(); // or the summary would be below the edge of the window
  forgetDraft();
  showAddress(url);
  fetchSlowParts();
});

// A prediction or a comparison follows its boxes.
async function answer(form) {
  if ("busy" in form.dataset) return; // the loop below will see the newer values
  await whileBusy(form, async () => {
    for (let asked; asked !== `${fieldsOf(form)}`; ) {
      asked = `${fieldsOf(form)}`;
      const url = `${new URL(form.action).pathname}?${asked}`;
      const { fragment } = await ask(url);
      if (!fragment || !form.isConnected) return;
      form.nextElementSibling.replaceChildren(fragment);
      showAddress(url);
    }
  });
}
on("input", ".lab-live", (_, form) => answer(form));
on("submit", ".lab-live", (event, form) => {
  event.preventDefault();
  answer(form);
});

// The preview follows each choice about the data.
async function applyChoices(form) {
  if ("busy" in form.dataset) return;
  let asked, fragment;
  await whileBusy(form, async () => {
    do {
      asked = fieldsOf(form);
      ({ fragment } = await ask(form.action, asked));
    } while (fragment && `${asked}` !== `${fieldsOf(form)}`);
  });
  if (!fragment || form.dataset.leaving) return;
  const focused = document.activeElement.id;
  fragment.querySelector(".lab-reading").open ||= form.querySelector(".lab-reading").open;
  form.replaceWith(fragment);
  if (focused) document.getElementById(focused)?.focus();
}
on("change", ".lab-data", (_, form) => applyChoices(form));
on("submit", ".lab-data", (_, form) => (form.dataset.leaving = "yes"));

document.querySelector("main").classList.add("scripted");
fetchSlowParts();
