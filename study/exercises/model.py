"""What a generator is: a seed gives numbers, and the numbers give a question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from study.marking.parts import Part

# Plain JSON. An attempt stores these, so it stays the same question if the drawing changes.
Numbers = dict[str, Any]


@dataclass(frozen=True)
class Question:
    parts: Sequence[Part]  # none, if it is only a worked example
    values: Mapping[str, object]  # all that the question's texts may quote

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)


@dataclass(frozen=True)
class Generator:
    draw: Callable[[int], Numbers]
    pose: Callable[[Numbers], Question]
