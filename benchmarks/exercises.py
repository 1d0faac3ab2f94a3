"""Time a new question and a marked answer through HTTP, for every generator. See docs/speed.md.

python -m benchmarks.exercises [ID ...]
"""

import random
import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.pages import timed
from benchmarks.serving import served
from study import course
from study.exercises.drawing import number_parts
from study.files import LANGUAGES
from study.marking.parts import Part, TypedPart

QUESTIONS, ANSWERED, SLOWEST = 40, 12, 5
SLIP_SHARE = 1 / 3


def main() -> None:
    exercises, rng = course.load().exercises, random.Random()
    new, marked = {}, {}
    with served() as url:
        for name in sys.argv[1:] or exercises:
            seeds = rng.sample(range(1, 10**6), QUESTIONS)
            pages = {s: f"{url}/{rng.choice(LANGUAGES)}/exercises/{name}/{s}" for s in seeds}
            new[name] = [timed(page) for page in pages.values()]
            marked[name] = [
                timed(pages[seed], answers)
                for seed in seeds[:ANSWERED]
                for answers in as_typed(exercises[name].pose(seed).question.parts, rng)
            ]
    print("| What | Generator | Times | Median | 95th percentile |\n|---|---|---|---|---|")
    for what, times in (("A new question", new), ("A marked answer", marked)):
        slowest = sorted(times, key=lambda name: -np.percentile(times[name], 95))[:SLOWEST]
        rows = {f"all {len(times)}": np.concatenate([*times.values()])}
        for name, each in (rows | {f"`{name}`": times[name] for name in slowest}).items():
            middle, high = np.percentile(each, [50, 95])
            print(f"| {what} | {name} | {len(each)} | {middle:.0f} ms | {high:.0f} ms |")


def as_typed(parts: list[Part], rng: random.Random) -> Iterator[dict[str, str]]:
    """The form as each part is answered in turn, some of them with a known slip."""
    answers = {}
    for part in parts:
        slips = [
            {cell.id: cell.written(value)}
            for cell in number_parts([part])
            for value in cell.slips.values()
        ]
        if isinstance(part, TypedPart):
            slips += [{part.id: text} for text in part.slips.values()]
        answers |= part.own_answers
        if slips and rng.random() < SLIP_SHARE:
            answers |= rng.choice(slips)
        yield dict(answers)


if __name__ == "__main__":
    main()
