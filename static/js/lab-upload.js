// Sends a table with a bar that shows how far it has got, which fetch() cannot report.
import { on, parse } from "./dom.js";

const TOO_LARGE = 413;
const FROM_A_PROXY = [502, 503, 504];

on("submit", ".lab-upload", (event, form) => {
  event.preventDefault();
  if ("busy" in form.dataset) return;
  const answer = form.querySelector(".lab-answer");
  const bar = form.querySelector("progress");
  const label = form.querySelector(".lab-working span");
  const sending = label.textContent;
  const offline = document.getElementById("notice").dataset.offline;
  /** @param {...(Node | string)} message */
  const refuse = (...message) => {
    const box = Object.assign(document.createElement("p"), { className: "verdict wrong" });
    box.append(...message);
    answer.replaceChildren(box);
    label.textContent = sending;
    delete form.dataset.busy;
    form.scrollIntoView({ block: "nearest" });
  };
  const table = form.elements.file?.files[0] ?? new Blob([form.elements.cells.value]);
  if (table.size > Number(form.dataset.limit)) return refuse(form.dataset.tooLarge);

  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => {
    bar.removeAttribute("value");
    label.textContent = form.dataset.reading;
  };
  request.onerror = () => refuse(offline);
  request.onload = () => {
    const reply = parse(request.responseText);
    if (!reply || FROM_A_PROXY.includes(request.status)) return refuse(offline);
    if (request.status === TOO_LARGE) return refuse(form.dataset.tooLarge);
    if (reply.matches("a")) return location.assign(reply.getAttribute("href"));
    refuse(...reply.childNodes);
  };
  request.open("POST", form.action);
  request.setRequestHeader("X-Fragment", "1");
  const { learner } = document.body.dataset;
  if (learner) request.setRequestHeader("X-Learner", learner);
  request.send(new FormData(form));
  answer.replaceChildren();
  form.dataset.busy = "";
  form.scrollIntoView({ block: "nearest" });
});

on("change", ".lab-upload [type=file]", (_, box) => box.files.length && box.form.requestSubmit());
// So that the same file, once corrected, counts as a change when it is chosen again.
on("click", ".lab-upload [type=file]", (_, box) => (box.value = ""));
