// Follows the reader down a section: for the outline, the language switch and "Continue reading".
const text = document.querySelector("[data-section]");
const SETTLE_MS = 600;

let passage, saving;

function follow() {
  if (text.getBoundingClientRect().bottom < innerHeight / 3) return; // below it, at the practice
  // Measuring a heading itself would lay out its whole subsection, on screen or not.
  const passed = [...text.querySelectorAll(".text > h2[id]")].filter(
    (heading) => heading.parentElement.getBoundingClientRect().top < innerHeight / 3,
  );
  const heading = passed.at(-1)?.id;
  const current = heading ?? text.dataset.section;
  if (current === passage) return;
  passage = current;

  document.querySelector("a.language").hash = heading ?? "";
  for (const link of document.querySelectorAll(".outline [href^='#']")) {
    link.ariaCurrent = link.hash === `#${heading}` ? "location" : null;
  }
  clearTimeout(saving);
  saving = setTimeout(save, SETTLE_MS);
}

function save() {
  saving = undefined;
  navigator.sendBeacon(text.dataset.placeUrl, new URLSearchParams({ passage }));
}

if (text) {
  follow();
  addEventListener("scroll", follow, { passive: true });
  addEventListener("pagehide", () => saving && save());
}
