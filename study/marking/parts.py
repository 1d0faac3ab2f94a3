"""The kinds of part that an exercise can have. docs/exercises.md shows each in use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from study.marking.models import Columns

# The answer to each earlier part by its id, the learner's own where they gave one: a number, an
# option, or a formula in brackets. A route computes an answer from these, and so follows through.
Earlier = Mapping[str, Any]


@dataclass(frozen=True)
class Part:
    kind: ClassVar[str]
    id: str
    marks: int

    @property
    def boxes(self) -> list[str]:
        """The names under which its answer is typed and stored."""
        return [self.id]

    @property
    def own_answers(self) -> dict[str, str]:
        """What a candidate who is right might put in each box."""
        raise NotImplementedError


@dataclass(frozen=True)
class NumberPart(Part):
    kind = "number"
    answer: float
    routes: Sequence[Callable[[Earlier], float]] = ()
    slips: Mapping[str, float] = field(default_factory=dict)
    # What sound working gives when it carries enough figures, and when it carries too few.
    also_right: Sequence[float] = ()
    rounded_early: Sequence[float] = ()
    tolerance: float = 0.0  # absolute, for an answer that rounding can move more than most
    exact: bool = False  # a count, or degrees of freedom
    decimals: int | None = None  # asked for in place of three figures, as an AIC is

    @property
    def own_answers(self) -> dict[str, str]:
        return {self.id: self.written(self.answer)}

    def written(self, value: float) -> str:
        """A value as a careful candidate writes it: to four figures, unless more are needed."""
        if self.exact:
            return f"{value:.10g}"
        return f"{value:#.4g}" if self.decimals is None else f"{value:.{self.decimals}f}"


@dataclass(frozen=True)
class TablePart(Part):
    """Its marks are shared among its cells in proportion to theirs, and rounded down."""

    kind = "table"
    cells: Sequence[NumberPart]

    @property
    def boxes(self) -> list[str]:
        return [cell.id for cell in self.cells]

    @property
    def own_answers(self) -> dict[str, str]:
        return {cell.id: cell.written(cell.answer) for cell in self.cells}


@dataclass(frozen=True)
class TypedPart(Part):
    answer: str
    slips: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    also_right: Sequence[str] = field(default=(), kw_only=True)
    routes: Sequence[Callable[[Earlier], str]] = field(default=(), kw_only=True)

    @property
    def own_answers(self) -> dict[str, str]:
        return {self.id: self.answer}


@dataclass(frozen=True)
class FormulaPart(TypedPart):
    kind = "formula"
    symbols: Mapping[str, str]  # those that the answer may use, each with its domain


@dataclass(frozen=True)
class ModelPart(TypedPart):
    """A model formula, such as `N ~ Area * Age`."""

    kind = "model"
    columns: Columns


@dataclass(frozen=True)
class CallPart(TypedPart):
    """One call in R: of glm, or of what is then done with a fit."""

    kind = "call"
    columns: Columns
    fits: Mapping[str, str] = field(default_factory=dict)  # those made already, each by its call


@dataclass(frozen=True)
class ChoicePart(TypedPart):
    """Each slip is one of the options."""

    kind = "choice"
    options: Sequence[str]


@dataclass(frozen=True)
class ChoicesPart(Part):
    """Each option wrongly ticked or left costs a mark. Each slip is such an option."""

    kind = "choices"
    answer: Sequence[str]
    options: Sequence[str]
    slips: Mapping[str, str] = field(default_factory=dict)

    @property
    def own_answers(self) -> dict[str, str]:
        return {self.id: " ".join(self.answer)}


@dataclass(frozen=True)
class ExplainPart(Part):
    """Answered in words. The learner then ticks the marking points made, for a mark each."""

    kind = "explain"
    points: Sequence[str]

    @property
    def ticks(self) -> str:
        return f"{self.id}-points"

    @property
    def boxes(self) -> list[str]:
        return [self.id, self.ticks]

    @property
    def own_answers(self) -> dict[str, str]:
        return {self.id: "…", self.ticks: " ".join(self.points)}
