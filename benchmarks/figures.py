"""Time each figure from a slider's input to its new picture, in Chromium. See docs/speed.md.

python -m benchmarks.figures
"""

import random
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Page

from benchmarks.serving import chromium, served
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
    with served() as url, chromium() as browser:
        page = browser.new_page()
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


if __name__ == "__main__":
    main()
