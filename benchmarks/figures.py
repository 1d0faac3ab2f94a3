"""Time each figure from a slider's input to its new picture, in Chromium. See docs/figures.md.

python -m benchmarks.figures
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import Page, sync_playwright

from study import course
from study.figures import Plot

MOVES = 50  # the figure with the fewest settings has this many besides its default

# Ends once the new picture is in the page and laid out, and again once a frame has painted it.
TIME_A_MOVE = """async ([figure, settings]) => {
  const form = figure.querySelector("form");
  for (const [name, value] of Object.entries(settings)) form.elements[name].value = value;
  const swapped = new Promise((done) => {
    new MutationObserver((_, observer) => done(observer.disconnect()))
      .observe(figure.querySelector(".panels"), { attributes: true });
  });
  const start = performance.now();
  form.querySelector("[type=range]").dispatchEvent(new Event("input", { bubbles: true }));
  await swapped;
  figure.getBoundingClientRect();
  const laidOut = performance.now() - start;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return [laidOut, performance.now() - start];
}"""


def main() -> None:
    with served() as url, sync_playwright() as playwright:
        path = os.environ.get("GLM_STUDY_BROWSER") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path).new_page()
        for section in course.load().sections.values():  # outlasts the server's warming up
            for lang in ("he", "en"):
                page.request.get(f"{url}/{lang}/{section.path}")
        print(
            "| Figure | Laid out, median | 95th | Painted, median | 95th |\n|---|---|---|---|---|"
        )
        for figure in course.load().figures.values():
            page.goto(f"{url}/he/{course.load().sections[figure.section].path}")
            if not page.locator(f"#figure-{figure.id}").count():
                page.goto(f"{url}/he/figures/{figure.id}")
            times = np.percentile(time_moves(page, figure.id, figure.plot), [50, 95], axis=0)
            print(f"| {figure.id} |", *(f"{time:.0f} ms |" for time in times.T.ravel()))


def time_moves(page: Page, figure_id: str, plot: Plot) -> list[list[float]]:
    figure = page.locator(f"#figure-{figure_id}").element_handle()
    figure.scroll_into_view_if_needed()
    return [page.evaluate(TIME_A_MOVE, [figure, settings]) for settings in unseen_settings(plot)]


def unseen_settings(plot: Plot) -> Iterator[dict[str, float | str]]:
    """Random settings, none of them twice, so that no picture comes from the cache."""
    rng, seen = random.Random(0), [plot.settings({})]
    while len(seen) <= MOVES:
        query = {each.name: rng.choice(each.options) for each in plot.choices}
        query |= {each.name: str(rng.uniform(each.low, each.high)) for each in plot.sliders}
        if (settings := plot.settings(query)) not in seen:
            seen.append(settings)
            yield dict(settings)


@contextmanager
def served() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "app.py", "--port", "0", "--data-dir", folder, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
