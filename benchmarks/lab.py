"""Time the lab and `glm-study fit`. The comparison with R needs Rscript.

python -m benchmarks.lab [terminal] [browser]
"""

import csv
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from benchmarks.serving import chromium, served

ROWS = 680_000
MOTOR, FEW = (6, 12, 11, 2, 14, 10), (3, 4, 5, 2, 4, 3)  # the levels of each factor
FORMULA = "claims ~ f0 + f1 + f2 + f3 + f4 + f5 + offset(log(exposure))"
IN_R = f"print(summary(glm({FORMULA}, family = poisson, data = read.csv(commandArgs(TRUE)))))"
REFITS = 12

# From the press of the button to the frame after the one that shows the new plots.
TIME_REFIT = """async (formula) => {
  const form = document.querySelector(".lab-model");
  form.formula.value = formula;
  const start = performance.now();
  await new Promise((done) => {
    new MutationObserver(done).observe(document.querySelector("main"), { childList: true });
    form.requestSubmit();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return [performance.now() - start, document.querySelectorAll(".chart").length];
}"""


def write_table(path: Path, levels: tuple[int, ...]) -> Path:
    rng, columns, eta = np.random.default_rng(1), {}, np.full(ROWS, -2.3)
    for place, count in enumerate(levels):
        codes = rng.integers(count, size=ROWS)
        columns[f"f{place}"] = np.array([f"L{level}" for level in range(count)])[codes]
        eta += rng.normal(0, 0.15, count)[codes]
    columns["exposure"] = rng.uniform(0.05, 1, ROWS).round(4)
    columns["claims"] = rng.poisson(columns["exposure"] * np.exp(eta))
    with path.open("w", newline="") as file:
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        csv.writer(file).writerows([columns, *rows])
    return path


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def timed_summary(command: list[str], runs: int) -> tuple[float, str]:
    """The median time of a whole process, and the residual deviance that it printed."""
    printed = []

    def run() -> None:
        printed.append(subprocess.run(command, capture_output=True, check=True).stdout.decode())

    median = statistics.median(seconds(run) for _ in range(runs))
    return median, re.search("Residual deviance.*", printed[-1])[0]


def terminal(folder: Path) -> None:
    print(f"| {ROWS:,} rows, six factors | `glm-study fit` | `Rscript` | Times faster |")
    print("|---|---|---|---|")
    for levels in (MOTOR, FEW):
        path = str(write_table(folder / "motor.csv", levels))
        command = [sys.executable, "app.py", "fit", path, FORMULA, "--family", "poisson"]
        ours, deviance = timed_summary(command, runs=5)
        theirs, in_r = timed_summary(["Rscript", "-e", IN_R, path], runs=1)
        assert deviance == in_r
        size = f"{1 + sum(levels) - len(levels)} coefficients"
        print(f"| {size} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f} |")
    print()


@contextmanager
def reading_meanwhile(url: str) -> Iterator[list[float]]:
    """The times that another page takes to load, over and over, while the block runs."""
    times, running = [], True

    def visit() -> None:
        while running:
            times.append(seconds(lambda: urlopen(f"{url}/en/contents").read()))
            time.sleep(0.05)

    with ThreadPoolExecutor(1) as pool:
        visits = pool.submit(visit)
        try:
            yield times
        finally:
            running = False
        visits.result()


def browser(folder: Path) -> None:
    path, results = write_table(folder / "motor.csv", MOTOR), {}
    with served() as url, chromium() as opened:
        page = opened.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{url}/en/lab")
        page.locator(".step .primary").click()
        page.locator("[name=onward]").click()
        page.wait_for_selector(".chart")
        # A new power each time, so that no fit comes from the cache.
        formulas = (
            f"claims ~ area + age + fuel + I(ncd^1.{i}1) + offset(log(exposure))"
            for i in range(REFITS)
        )
        times, charts = zip(*(page.evaluate(TIME_REFIT, each) for each in formulas), strict=True)
        assert set(charts) == {3}
        results["A refit of 1,000 rows, with all its plots: median"] = statistics.median(times)
        results["The slowest of those refits"] = max(times)

        def upload() -> None:
            page.set_input_files("#file", path)
            page.wait_for_selector(".lab-columns")

        def fit() -> None:
            page.locator("#formula").press("Enter")
            page.wait_for_selector(".lab-r")

        page.goto(f"{url}/en/lab")
        with reading_meanwhile(url) as idle:
            time.sleep(1)
        with reading_meanwhile(url) as busy:
            results[f"{ROWS:,} rows: from choosing the file to its preview"] = 1000 * seconds(
                upload
            )
            page.locator("[name=onward]").click()
            page.fill("#formula", FORMULA)
            results["From the formula to the summary"] = 1000 * seconds(fit)
            rest = seconds(lambda: page.wait_for_selector(".chart"))
            results["From there to the analysis of deviance and the plots"] = 1000 * rest
        results["Another page meanwhile: median"] = 1000 * statistics.median(busy)
        results["Another page meanwhile: slowest"] = 1000 * max(busy)
        results["That page with the lab idle: median"] = 1000 * statistics.median(idle)
    print("| In Chromium | Time |\n|---|---|")
    for name, milliseconds in results.items():
        print(f"| {name} | {milliseconds:,.0f} ms |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (terminal, browser):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(scratch))
