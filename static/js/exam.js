// Counts a paper's time down. The server keeps the real clock; this only shows it.
const LAST_MINUTES = 5;

for (const clock of document.querySelectorAll(".timer")) {
  // By the wall clock, which runs on while a laptop sleeps.
  const end = Date.now() + 1000 * (Number(clock.dataset.seconds) + 1);
  const ticking = setInterval(() => {
    const left = Math.max(Math.floor((end - Date.now()) / 1000), 0);
    const [minutes, seconds] = [Math.floor(left / 60) % 60, left % 60].map((n) => `${n}`.padStart(2, "0"));
    clock.lastElementChild.textContent = `${Math.floor(left / 3600)}:${minutes}:${seconds}`;
    clock.classList.toggle("short", left < 60 * LAST_MINUTES);
    if (Date.now() < end) return;
    clearInterval(ticking);
    const finish = document.getElementById("finish");
    if (finish) finish.click();
    else location.reload();
  }, 250);
}
