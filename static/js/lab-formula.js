// The model's form: column names are completed, and only what the family takes is offered.
import { edited, on } from "./dom.js";

const FUNCTIONS = ["offset(log(", "factor(", "log(", "sqrt(", "cbind(", "relevel("];
const MOST_OFFERED = 8;
const DRAFT = `glm-study-lab:${document.body.dataset.learner}:${location.pathname.split("/")[3]}`;
// The name that is being typed at the end of a text: after an open backtick, or a bare one.
const LAST_NAME = /^(?:[^`]*`[^`]*`)*[^`]*?(`[^`]*|(?<![\p{L}\d._])[\p{L}.][\p{L}\d._]*)$/u;

const form = document.querySelector(".lab-model");
const list = document.getElementById("completions");
const partial = (box) => box.value.slice(0, box.selectionStart).match(LAST_NAME)?.[1] ?? "";
const chosen = () => list.querySelector("[aria-selected=true]");

/** Puts a name where the caret is, in place of the letters typed so far. */
function insert(code, replacing) {
  const box = form.formula;
  // Without a direction mark, the next Hebrew name would jump to the other side of this one.
  const mark = /[\u0590-\u08ff]/.test(code) ? "\u200e" : "";
  box.setRangeText(code + mark, box.selectionStart - replacing, box.selectionEnd, "end");
  box.focus();
  edited(box);
  offer([]);
}

/** @param {string[]} codes */
function offer(codes) {
  const option = (textContent, index) =>
    Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option", textContent });
  list.replaceChildren(...codes.slice(0, MOST_OFFERED).map(option));
  list.hidden = !codes.length;
  form.formula.ariaExpanded = String(!list.hidden);
  choose(list.firstElementChild);
}

function choose(option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  if (option) form.formula.setAttribute("aria-activedescendant", option.id);
  else form.formula.removeAttribute("aria-activedescendant");
}

function completions(typed) {
  const start = typed.replace("`", "").toLowerCase();
  const columns = [...form.querySelectorAll("[data-code]")].map((button) => button.dataset);
  if (!typed || columns.some(({ code }) => code === typed) || typed === "." || typed === "I") return [];
  const place = ({ name }) => name.toLowerCase().indexOf(start);
  const starting = columns.filter((column) => place(column) === 0);
  const holding = start.length > 1 ? columns.filter((column) => place(column) > 0) : [];
  const functions = FUNCTIONS.filter((name) => name.startsWith(typed));
  return [...starting.map(({ code }) => code), ...functions, ...holding.map(({ code }) => code)];
}

function suitFamily() {
  const { links, link } = form.family.selectedOptions[0].dataset;
  const [usual, ...others] = form.link.options;
  usual.textContent = link;
  for (const option of others) {
    option.hidden = option.disabled = option.value === link || !links.split(" ").includes(option.value);
  }
  if (form.link.selectedOptions[0].disabled) form.link.value = "";
  for (const label of form.querySelectorAll("[data-families]")) {
    label.hidden = !label.dataset.families.split(" ").includes(form.family.value);
  }
}

on("input", "#formula", (_, box) => offer(completions(partial(box))));
on("focusout", "#formula", () => offer([]));
on("keydown", "#formula", (event, box) => {
  if (list.hidden || event.isComposing) return;
  const action = {
    ArrowDown: () => choose(chosen().nextElementSibling ?? list.firstElementChild),
    ArrowUp: () => choose(chosen().previousElementSibling ?? list.lastElementChild),
    Enter: () => insert(chosen().textContent, partial(box).length),
    Tab: () => insert(chosen().textContent, partial(box).length),
    Escape: () => offer([]),
  }[event.key];
  if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) offer([]);
  if (!action || event.shiftKey) return;
  event.preventDefault();
  action();
});
on("mousedown", "#completions, .lab-names button", (event) => event.preventDefault()); // keeps the caret
on("click", "#completions li", (_, option) => insert(option.textContent, partial(form.formula).length));
on("click", ".lab-names button", (_, button) => {
  const box = form.formula;
  if (document.activeElement !== box) box.setSelectionRange(box.value.length, box.value.length);
  const before = box.value.slice(0, box.selectionStart).trim();
  const joint = !before || /[-~+*:/(,]$/.test(before) ? "" : before.includes("~") ? " + " : " ~ ";
  insert(joint + button.dataset.code, 0);
});
on("change", ".lab-model [name=family]", suitFamily);

// What was typed and not yet fitted outlives a reload or a change of language.
const place = () => location.pathname.slice("/he".length);
on("input", ".lab-model", () =>
  sessionStorage.setItem(DRAFT, JSON.stringify([place(), [...new FormData(form)]])),
);

export const forgetDraft = () => sessionStorage.removeItem(DRAFT);

if (form) {
  const [where, fields] = JSON.parse(sessionStorage.getItem(DRAFT)) ?? [];
  if (where === place()) for (const [name, value] of fields) form.elements[name].value = value;
  else forgetDraft();
  Object.assign(form.formula, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  form.formula.setAttribute("aria-controls", list.id);
  if (form.link.selectedIndex < 0) form.link.value = "";
  suitFamily();
}
