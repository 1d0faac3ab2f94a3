// A typed card's answer box.

/** Puts the focus on a card that has just arrived. @param {HTMLElement} drill */
export function focusCard(drill) {
  const box = matchMedia("(hover: hover)").matches && drill.querySelector(".typed-answer input[name=answer]");
  (box || drill).focus({ preventScroll: true });
}
