// Keeps the place across a language switch. Both languages have the same blocks in the same order.
import { on, placeKey } from "./dom.js";

const blocks = () =>
  [...document.querySelectorAll("main > *, #practice")].filter(
    (block) => getComputedStyle(block).position !== "sticky",
  );
const readingLine = () => document.querySelector(".masthead").offsetHeight + 16;

on("click", "a.language", () => {
  const boxes = blocks().map((block) => block.getBoundingClientRect());
  const index = boxes.findIndex((box) => box.bottom > readingLine());
  if (index < 0 || !scrollY) return;
  const share = (readingLine() - boxes[index].top) / boxes[index].height;
  sessionStorage.setItem(placeKey("scroll"), JSON.stringify([index, share]));
});

addEventListener("load", () => {
  const [index, share] = JSON.parse(sessionStorage.getItem(placeKey("scroll"))) ?? [];
  sessionStorage.removeItem(placeKey("scroll"));
  const block = blocks()[index];
  if (!block) return;
  block.style.contentVisibility = "visible"; // or its height would be a guess
  const box = block.getBoundingClientRect();
  scrollBy(0, box.top + share * box.height - readingLine());
});

// Side by side, a derivation unfolds in both languages at once.
on("toggle", ".both details", (_, box) => {
  const all = [...box.closest(".both").querySelectorAll("details")];
  all[(all.indexOf(box) + Math.floor(all.length / 2)) % all.length].open = box.open;
});
