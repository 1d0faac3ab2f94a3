"""Time the start of the app, each kind of request, and search in Chromium. See docs/speed.md.

python -m benchmarks.pages
"""

import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import numpy as np

from benchmarks.serving import chromium, served, started
from study import course

TIME_A_KEYSTROKE = """async (text) => {
  const box = document.querySelector(".search input");
  const swapped = new Promise((done) => {
    new MutationObserver((_, observer) => done(observer.disconnect()))
      .observe(document.querySelector("main"), { childList: true });
  });
  const start = performance.now();
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  await swapped;
  box.getBoundingClientRect();
  return performance.now() - start;
}"""


def main() -> None:
    print("| What | Times | Median | 95th percentile |\n|---|---|---|---|")
    report("Start to Today", starts("/he/"))
    report("Start to a section", starts("/he/read/1/1"))
    content, rng = course.load(), random.Random(0)
    with served() as url:
        report("Today", (timed(f"{url}/he/") for _ in range(50)))
        report("A section", (timed(f"{url}/he/{s.path}") for s in content.sections.values()))
        grades = ({"card": card, "version": 0, "grade": 3} for card in content.cards)
        report("Grade a card", (timed(f"{url}/he/cards", grade) for grade in grades))
        lines = (
            timed(f"{url}/he/derivations/{task.id}", {"line": task.model_answer[: count + 1]})
            for task in content.derivations.values()
            for count in range(len(task.model_answer))
        )
        report("Check a line", lines)
        examples = (
            f"{url}/he/examples/{name}/{rng.randrange(10**6)}" for name in 5 * [*content.exercises]
        )
        report("An example with new numbers", map(timed, examples))
        names = [name for term in content.glossary.values() for name in term.names]
        report("A keystroke in search", keystrokes(url, rng.sample(names, 30)))


def report(what: str, milliseconds: Iterable[float]) -> None:
    times = list(milliseconds)
    middle, high = np.percentile(times, [50, 95])
    print(f"| {what} | {len(times)} | {middle:.0f} ms | {high:.0f} ms |", flush=True)


def timed(url: str, form: dict[str, object] | None = None) -> float:
    request = Request(url)
    if form:
        request = Request(url, urlencode(form, doseq=True).encode(), {"X-Fragment": "1"})
    start = time.perf_counter()
    urlopen(request).read()
    return 1000 * (time.perf_counter() - start)


def starts(path: str) -> Iterator[float]:
    """From the second start on: the first also makes the database."""
    with tempfile.TemporaryDirectory() as folder:
        for count in range(8):
            start = time.perf_counter()
            with started(folder) as url:
                timed(url + path)
                if count:
                    yield 1000 * (time.perf_counter() - start)


def keystrokes(url: str, queries: list[str]) -> Iterator[float]:
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}/he/search")
        for query in queries:
            for length in range(len(query)):
                yield page.evaluate(TIME_A_KEYSTROKE, query[: length + 1])


if __name__ == "__main__":
    main()
