"""The parts of an exercise, and how a set of answers to them is marked."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from study.marking import (
    Reason,
    Tex,
    TypedNumber,
    Unreadable,
    compare_formulas,
    mark_number,
    read_number,
)
from study.marking.answer_box import split_working
from study.notation.parser import formula_readings
from study.notation.tex import to_tex
from study.notation.vocabulary import Vocabulary

# The value of each earlier part, by its id: the learner's own where they gave one.
Earlier = Mapping[str, float]
Verdict = Literal["right", "follows", "more_figures", "wrong", "unreadable"]


@dataclass(frozen=True)
class NumberPart:
    id: str
    marks: int
    answer: float
    # Ways to reach this answer from earlier ones. With the learner's values, they follow through.
    routes: Sequence[Callable[[Earlier], float]] = ()
    slips: Mapping[str, float] = field(default_factory=dict)
    # What sound working gives when it carries enough figures, and when it carries too few.
    also_right: Sequence[float] = ()
    rounded_early: Sequence[float] = ()
    tolerance: float = 0.0
    exact: bool = False


@dataclass(frozen=True)
class FormulaPart:
    id: str
    marks: int
    answer: str
    symbols: Mapping[str, str]  # those that the answer may use, each with its domain
    slips: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ChoicePart:
    id: str
    marks: int
    answer: str
    options: Sequence[str]
    routes: Sequence[Callable[[Earlier], str]] = ()


Part = NumberPart | FormulaPart | ChoicePart


@dataclass(frozen=True)
class MarkedPart:
    verdict: Verdict
    marks: int = 0
    slip: str | None = None
    reason: Reason | None = None


def formula_tex(text: str, symbols: Mapping[str, str]) -> Tex:
    """A typed formula as it is read, without its label. Raises `Unreadable`."""
    return to_tex(next(formula_readings(split_working(text)[-1], Vocabulary(tuple(symbols)))))


def symbols_of(parts: Sequence[Part]) -> dict[str, Tex]:
    domains = _domains(parts)
    return {name: formula_tex(name, domains) for name in domains}


def read_as(part: Part, text: str) -> Tex | None:
    """How a box's text is understood, to show back while it is typed."""
    try:
        if isinstance(part, FormulaPart):
            return formula_tex(text, part.symbols)
        return read_number(text).tex if isinstance(part, NumberPart) else None
    except Unreadable:
        return None


def mark_parts(parts: Sequence[Part], answers: Mapping[str, str]) -> dict[str, MarkedPart]:
    """A verdict for each part that has an answer; blank parts are left unmarked."""
    earlier = {part.id: part.answer for part in parts if isinstance(part, NumberPart)}
    marked: dict[str, MarkedPart] = {}
    slipped = False
    for part in parts:
        text = answers.get(part.id, "").strip()
        if isinstance(part, ChoicePart):
            if text in part.options:
                marked[part.id] = _mark_choice(part, text, earlier)
        elif text and isinstance(part, FormulaPart):
            marked[part.id] = _mark_formula(part, text, _domains(parts))
        elif text and isinstance(part, NumberPart):
            try:
                typed = read_number(text)
            except Unreadable as error:
                marked[part.id] = MarkedPart("unreadable", reason=error.reason)
                continue
            marked[part.id] = _mark_typed(part, typed, earlier, slipped)
            slipped = slipped or marked[part.id].verdict != "right"
            earlier[part.id] = typed.meant(part.answer).value
    return marked


def _domains(parts: Sequence[Part]) -> dict[str, str]:
    formulas = (part for part in parts if isinstance(part, FormulaPart))
    return {name: domain for part in formulas for name, domain in part.symbols.items()}


def _mark_choice(part: ChoicePart, choice: str, earlier: Earlier) -> MarkedPart:
    if choice == part.answer:
        return MarkedPart("right", part.marks)
    if any(route(earlier) == choice for route in part.routes):
        return MarkedPart("follows", part.marks)
    return MarkedPart("wrong")


def _mark_formula(part: FormulaPart, text: str, all_symbols: Mapping[str, str]) -> MarkedPart:
    comparison = compare_formulas(part.answer, text, part.symbols)
    if comparison.verdict == "equal":
        return MarkedPart("right", part.marks)
    if comparison.verdict == "unreadable":
        if compare_formulas(part.answer, text, all_symbols).verdict != "unreadable":
            allowed = {"symbols": Vocabulary(tuple(part.symbols)).tex}
            return MarkedPart("unreadable", reason=Reason("wrong_symbols", allowed))
        return MarkedPart("unreadable", reason=comparison.reason)
    for slip, formula in part.slips.items():
        if compare_formulas(formula, text, part.symbols).verdict == "equal":
            return MarkedPart("wrong", slip=slip)
    return MarkedPart("wrong", reason=comparison.reason)


def _mark_typed(
    part: NumberPart, typed: TypedNumber, earlier: Earlier, slipped: bool
) -> MarkedPart:
    def against(value: float) -> str:
        return mark_number(typed, value, part.tolerance, part.exact)

    direct = against(part.answer)
    followed = [against(value) for value in _followed(part, earlier)]
    if "right" in (direct, *map(against, part.also_right)):
        return MarkedPart("right", part.marks)
    if "right" in followed:
        return MarkedPart("follows" if slipped else "right", part.marks)
    known = [*part.slips.items(), *(("rounded_early", value) for value in part.rounded_early)]
    if slips := {slip for slip, value in known if against(value) == "right"}:
        return MarkedPart("wrong", slip=slips.pop() if len(slips) == 1 else None)
    return MarkedPart("more_figures" if "more_figures" in (direct, *followed) else "wrong")


def _followed(part: NumberPart, earlier: Earlier) -> Iterator[float]:
    for route in part.routes:
        try:
            value = route(earlier)
        except (ArithmeticError, ValueError):  # nothing follows from, say, a negative rate
            continue
        if math.isfinite(value):
            yield value
