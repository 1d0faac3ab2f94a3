// Sends a table with a bar that shows how far it has got, which fetch() cannot report.
import { on, parse } from "./dom.js";

on("submit", ".lab-upload", (event, form) => {
  event.preventDefault();
  if ("busy" in form.dataset) return;
  const answer = form.querySelector(".lab-answer");
  const bar = form.querySelector("progress");
  const label = form.querySelector(".lab-working span");
  const sending = label.textContent;
  const refuse = (textContent) => {
    answer.replaceChildren(Object.assign(document.createElement("p"), { className: "verdict wrong", textContent }));
    label.textContent = sending;
    delete form.dataset.busy;
  };
  const table = form.elements.file?.files[0] ?? new Blob([form.elements.cells.value]);
  if (table.size > Number(form.dataset.limit)) return refuse(form.dataset.tooLarge);

  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => {
    bar.removeAttribute("value");
    label.textContent = form.dataset.reading;
  };
  request.onerror = () => refuse(document.getElementById("notice").dataset.offline);
  request.onload = () => {
    const reply = parse(request.responseText);
    if (reply?.matches("a")) return location.assign(reply.getAttribute("href"));
    refuse(reply?.textContent.trim() ?? request.statusText);
    if (reply?.matches(".verdict")) answer.replaceChildren(reply);
  };
  request.open("POST", form.action);
  request.setRequestHeader("X-Fragment", "1");
  request.send(new FormData(form));
  answer.replaceChildren();
  form.dataset.busy = "";
});

on("change", ".lab-upload [type=file]", (_, box) => box.files.length && box.form.requestSubmit());
