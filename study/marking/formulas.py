"""Comparing two formulas by their values at seeded points inside each symbol's domain."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from study.marking.answer_box import ambiguity, count_commas, is_label, split_working
from study.marking.sampling import Interval, Values, contrast, spread, symbols_among, values_tex
from study.notation.arithmetic import (
    ABSOLUTE_TOLERANCE,
    ZERO,
    Real,
    TooLarge,
    Undefined,
    close,
    real,
    to_decimal,
)
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.parser import formula_readings, read_formula
from study.notation.reason import Reason, Tex, Unreadable
from study.notation.source import Source
from study.notation.tex import to_tex
from study.notation.tree import Node, names_in
from study.notation.vocabulary import Vocabulary

# The everyday values of each domain, and then its far ends.
DOMAINS = {
    "positive": ([Interval(0.3, 3)], [Interval(0.02, 0.05), Interval(20, 40)]),
    "negative": ([Interval(-0.3, -3)], [Interval(-0.02, -0.05), Interval(-20, -40)]),
    "real": ([Interval(-3, -0.2), Interval(0.2, 3)], [Interval(-40, -20), Interval(20, 40)]),
    "unit": (
        [Interval(0.1, 0.5), Interval(0.5, 0.9)],
        [Interval(0.002, 0.02), Interval(0.98, 0.998)],
    ),
    "count": ([Interval(1, 12, whole=True)], [Interval(20, 40, whole=True)]),
}
EVERYDAY_POINTS = 24


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["equal", "different", "unreadable"]
    reason: Reason | None = None


def compare_formulas(expected: str, answer: str, symbols: Mapping[str, str]) -> Comparison:
    """`symbols` gives each name's domain: real, positive, negative, unit or count."""
    comparer = _Comparer(symbols)
    target = read_formula(expected, comparer.vocabulary)
    try:
        stretches = split_working(answer)
        if len(stretches) > 1 and is_label(stretches[0]):
            del stretches[0]
        final, working = comparer.read(stretches[-1], target), []
        for source in stretches[:-1]:
            with suppress(Unreadable):  # as in a(phi) = phi = 1, where phi is no symbol of ours
                working.append(comparer.read(source, target))
        if difference := comparer.difference(target, final):
            return Comparison("different", difference)
        if any(comparer.difference(target, step) for step in working):
            raise Unreadable("only_the_formula")
    except Unreadable as error:
        return Comparison("unreadable", error.reason)
    return Comparison("equal")


@lru_cache(maxsize=256)
def _points(domains: tuple[tuple[str, str], ...]) -> list[Values]:
    """Everyday points, then points with one symbol far out; two would cancel too many digits."""
    columns = {
        name: [_along(DOMAINS[domain][0], share) for share in spread(EVERYDAY_POINTS, name)]
        for name, domain in domains
    }
    everyday = [
        {name: column[row] for name, column in columns.items()}
        for row in range(EVERYDAY_POINTS if domains else 1)
    ]
    far_out = [
        {**point, name: end.at(share)}
        for name, domain in domains
        for end in DOMAINS[domain][1]
        for point, share in zip(everyday, spread(2, name), strict=False)
    ]
    return [*everyday, *far_out]


def _along(intervals: list[Interval], share: float) -> Real:
    index, within = divmod(share * len(intervals), 1)
    return intervals[int(index)].at(within)


class _NoTargetValue(ValueError):
    """The formula to compare with has no real value: at a pole, say, or where k > n."""


class _Comparer:
    def __init__(self, domains: Mapping[str, str]) -> None:
        self.domains = domains
        # The random variable Y and its value y are one symbol.
        capitals = {"Y" + name[1:]: name for name in domains if name.split("_")[0] == "y"}
        aliases = {typed: name for typed, name in capitals.items() if typed not in domains}
        self.vocabulary = Vocabulary(tuple(domains), aliases=aliases)
        self.work = Work()

    def read(self, source: Source, target: Node) -> Node:
        first, *others = formula_readings(source, self.vocabulary)
        for other in others:
            if count_commas(other) < count_commas(first):
                # A comma marks thousands, but nobody is marked wrong for meaning a decimal.
                if self.difference(target, first) and not self.difference(target, other):
                    raise Unreadable("comma_or_point")
            elif not self._is_same_reading(first, other):
                raise ambiguity(first, other)
        return first

    def _is_same_reading(self, first: Node, other: Node) -> bool:
        try:
            return self.difference(first, other) is None
        except _NoTargetValue:
            return False

    def difference(self, target: Node, answer: Node) -> Reason | None:
        """A counterexample, or None if the answer has the target's value wherever that has one."""
        names = names_in(target) | names_in(answer)
        compared = 0
        for values in _points(tuple((name, self.domains[name]) for name in sorted(names))):
            try:
                reason = self._difference_at(values, target, answer)
            except _NoTargetValue:
                continue
            except TooLarge:
                if compared < EVERYDAY_POINTS // 2:
                    raise
                continue
            if reason:
                return self._in_round_numbers(values, target, answer) or reason
            compared += 1
        if not compared:
            raise _NoTargetValue
        return None

    def _in_round_numbers(self, values: Values, target: Node, answer: Node) -> Reason | None:
        for figures in (1, 2):
            rounded = {name: real(to_decimal(value, figures)) for name, value in values.items()}
            if any(self.domains[name] == "unit" and rounded[name] == 1 for name in values):
                continue
            with suppress(_NoTargetValue, TooLarge):
                if reason := self._difference_at(rounded, target, answer):
                    return reason
        return None

    def _difference_at(self, values: Values, target: Node, answer: Node) -> Reason | None:
        point = Point(values, self.work)
        try:
            wanted = point.value(target)
        except (Undefined, TooLarge):
            raise _NoTargetValue from None
        try:
            found = point.value(answer)
        except Undefined:
            if not values:
                return Reason("no_value", {"formula": to_tex(answer)})
            return Reason("formula_undefined", {"at": self._at(values)})
        if close(wanted, found, ZERO if wanted and not values else ABSOLUTE_TOLERANCE):
            return None
        found_tex, wanted_tex = contrast(found, wanted)
        if not values:
            return Reason("number_differs", {"found": found_tex})
        return Reason(
            "formula_differs", {"at": self._at(values), "found": found_tex, "wanted": wanted_tex}
        )

    def _at(self, values: Values) -> tuple[Tex, ...]:
        return values_tex(symbols_among(values, set(values)), self.vocabulary)
