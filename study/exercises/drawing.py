"""What generators share: drawing until a question is clear, and working as one does by hand."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from study.exercises.model import Generator, Numbers, Question
from study.marking.number_parts import slips_stand_apart
from study.marking.parts import NumberPart, Part, TablePart

Item = TypeVar("Item")
Rng = np.random.Generator
Round = Callable[[float], float]
MOST_DRAWS = 1000
LARGEST_SIZE = 100


def drawn(
    propose: Callable[[Rng], Numbers | None],
    pose: Callable[[Numbers], Question],
    first: Numbers | None = None,
) -> Generator:
    """Takes the first proposal that is not None and whose slips can be told from its answers.

    `first` is seed 0, which is the example printed in the section.
    """

    def draw(seed: int) -> Numbers:
        if seed == 0 and first:
            return first
        rng = np.random.default_rng(seed)
        for _ in range(MOST_DRAWS):
            if (numbers := propose(rng)) and is_clear(pose(numbers)):
                return numbers
        raise RuntimeError(f"{propose.__name__} gave no clear question for seed {seed}")

    return Generator(draw, pose)


def is_clear(question: Question) -> bool:
    return all(map(slips_stand_apart, number_parts(question.parts)))


def number_parts(parts: Sequence[Part]) -> Iterator[NumberPart]:
    for part in parts:
        if isinstance(part, TablePart):
            yield from part.cells
        elif isinstance(part, NumberPart):
            yield part


def pick(rng: Rng, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def shuffled(rng: Rng, items: Sequence[Item]) -> list[Item]:
    return [items[place] for place in rng.permutation(len(items))]


def rounded(value: float, figures: int = 4) -> float:
    return float(f"{value:.{figures}g}")


def by_hand(working: Callable[[Round], float], figures: int = 4) -> list[float]:
    """What comes of `working` when it rounds each value that it writes down."""
    return [working(partial(rounded, figures=figures))]


def small(size: int) -> int:
    """A number that work or memory grows with. It may have come from an imported file."""
    if size > LARGEST_SIZE:
        raise ValueError("too large to have been drawn")
    return size
