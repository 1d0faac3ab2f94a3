// Refuses a file that is too large before it is sent, and shows that an import is under way.
const form = document.getElementById("import");
const status = form.querySelector("[role=status]");

form.file.addEventListener("change", () => {
  const tooLarge = form.file.files[0]?.size > Number(form.dataset.limit);
  status.textContent = tooLarge ? form.dataset.tooLarge : "";
  form.file.setCustomValidity(status.textContent);
});
form.addEventListener("submit", () => (status.textContent = form.dataset.busy));
addEventListener("pageshow", (event) => event.persisted && (status.textContent = ""));
