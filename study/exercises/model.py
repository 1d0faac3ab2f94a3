"""What a generator is: a seed gives numbers, and the numbers give a question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from study.marking.parts import Part
from study.typeset.charts import Panel

# Plain JSON. An attempt stores these, so it stays the same question if the drawing changes.
Numbers = dict[str, Any]


@dataclass(frozen=True)
class Dataset:
    """A question's data and the model that it fits, to open in the lab."""

    columns: Mapping[str, Sequence[str] | Sequence[float]]
    formula: str
    family: str
    link: str | None = None
    weights: str | None = None
    base_levels: Mapping[str, str] = field(default_factory=dict)  # where it is not R's choice


@dataclass(frozen=True)
class Question:
    parts: Sequence[Part]
    values: Mapping[str, object]  # all that the question's texts may quote
    plots: Sequence[Panel] = ()
    dataset: Dataset | None = None

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)


@dataclass(frozen=True)
class Generator:
    draw: Callable[[int], Numbers]
    pose: Callable[[Numbers], Question]
