// Keeps a copy of the question above the answers, where the two do not fit side by side.
import { bringToTop, on } from "./dom.js";

// Keeps the focus in the box, and so a phone's keyboard open.
on("mousedown", ".pin", (event) => event.preventDefault());

on("click", ".pin", (_, button) => {
  const pinned = button.parentElement.querySelector(".pinned");
  button.ariaExpanded = String(!pinned);
  if (pinned) return pinned.remove();
  const copy = Object.assign(button.closest(".work").querySelector(".brief").cloneNode(true), { tabIndex: 0 });
  copy.classList.add("pinned");
  button.after(copy);
  // The numbers are what one looks back for.
  const data = copy.querySelector(".table, pre, .picture, .givens");
  if (data) copy.scrollTop = data.getBoundingClientRect().top - copy.getBoundingClientRect().top - 8;
  bringToTop(button.parentElement);
  if (document.activeElement.matches(".script [data-row] *")) document.activeElement.scrollIntoView({ block: "nearest" });
});
