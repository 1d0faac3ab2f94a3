/**
 * Handles an event for every element that matches, now or once it is swapped into the page.
 * @param {string} type
 * @param {string} selector
 * @param {(event: any, element: any) => void} handler
 */
export function on(type, selector, handler) {
  const delegate = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(event, element);
  };
  document.addEventListener(type, delegate, { capture: true }); // "toggle" does not bubble
}

/** @param {string} html @returns {HTMLElement} its first element */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

/** @param {MouseEvent} click on a link */
export const wantsNewTab = (click) => click.ctrlKey || click.metaKey || click.shiftKey;

/** In a side panel, scrollIntoView would move the text beside it too. @param {HTMLElement} element */
export function bringToTop(element) {
  const panel = element.closest("#practice");
  if (!panel || getComputedStyle(panel).position !== "sticky") return element.scrollIntoView();
  panel.scrollBy(0, element.getBoundingClientRect().top - panel.getBoundingClientRect().top);
}

/** Tells listeners that a field was changed by a script. @param {HTMLElement} field */
export function edited(field) {
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A storage key for this page that is the same in both languages. @param {string} purpose */
export const placeKey = (purpose) =>
  `glm-study-${purpose}:${document.body.dataset.learner}:${location.pathname.slice("/he".length)}`;
