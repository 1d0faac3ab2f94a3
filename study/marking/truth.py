"""Whether a link is true: it must hold at every one of a few seeded points of the world."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from study.marking.sampling import contrast, symbols_among, values_tex
from study.marking.script import CONSTANT, HAT, NOUGHT, Link
from study.marking.setting import Case, Setting, for_each
from study.notation.arithmetic import ZERO, Real, TooLarge, Undefined, close, divide, real
from study.notation.indices import Place, free_indices
from study.notation.limits import Work
from study.notation.reason import Reason, Tex
from study.notation.tex import to_tex
from study.notation.tree import Node, Quantity, Symbol, children, names_in
from study.notation.world import Undecidable, World, WorldPoint

Status = Literal["true", "false", "unreadable", "unchecked"]
SpecialCase = Literal["supposed", "maximum"]

EQUATION_POINTS = 4
INEQUALITY_POINTS = 24
MOST_VALUES_SHOWN = 9
STEPS_PER_COMPARISON = 4


@dataclass(frozen=True)
class Finding:
    status: Status
    reason: Reason | None = None


TRUE = Finding("true")


class Judge:
    def __init__(self, setting: Setting, world: World, seed: int, work: Work) -> None:
        self.setting = setting
        self.world = world
        self.seed = seed
        self.work = work
        self.points = self._points(EQUATION_POINTS)
        self._moved: dict[tuple[WorldPoint, object], WorldPoint] = {}

    def _points(self, count: int) -> list[WorldPoint]:
        return [self.world.at(row, self.work) for row in self.setting.samples(count, self.seed)]

    @cached_property
    def _more_points(self) -> list[WorldPoint]:
        return self._points(INEQUALITY_POINTS)

    @cached_property
    def example(self) -> WorldPoint:
        return self.world.at({**self.points[0].values, **self.setting.example}, self.work)

    def check(self, link: Link) -> Finding:
        try:
            failure = self._failure(link)
            if failure is None or self._holds_in_special_case(link):
                return TRUE
            example = self.example
            # What is solved from "= 0" is refuted where that holds, or the numbers would mislead.
            if "maximum" in self._special_cases(link):
                failure = self._failure(link, "maximum") or failure
                example = self._moved_to(example, link, "maximum")
            # Round numbers can agree, or divide by zero, by chance. They only illustrate.
            is_telling = _has_value(link, example) == _has_value(link, failure)
            shown = example if is_telling and not holds(link, example) else failure
            return Finding("false", self._counterexample(link, shown))
        except Undecidable:
            return Finding("unchecked", Reason("cannot_decide"))
        except TooLarge as error:
            return Finding("unreadable", error.reason)

    def _failure(self, link: Link, case: SpecialCase | None = None) -> WorldPoint | None:
        points = self.points if link.is_equation else self._more_points
        tried = (self._moved_to(point, link, case) if case else point for point in points)
        return next((point for point in tried if not holds(link, point)), None)

    def knocked_out(self, name: str, point: WorldPoint, place: Place) -> WorldPoint:
        key = point, (name, *place.items())
        if key not in self._moved:
            self._moved[key] = self.setting.knockouts[name].at({**point.values, **place}, self.work)
        return self._moved[key]

    # Special cases: at the maximum, and under the learner's own "put t = 0"

    def special_points(self, link: Link) -> Iterator[WorldPoint]:
        return (self._moved_to(self.points[0], link, case) for case in self._special_cases(link))

    def _special_cases(self, link: Link) -> Iterator[SpecialCase]:
        has_hat = any(HAT in name for name in link.names)
        # A value put in for the mean says nothing about its estimate.
        if link.supposing and (HAT in link.supposing[0] or not has_hat):
            yield "supposed"
        # A formula must hold everywhere: a score with the wrong sign is zero at the maximum too.
        if self.setting.maximum and (has_hat or not link.is_formula):
            yield "maximum"

    def _holds_in_special_case(self, link: Link) -> bool:
        cases = (case for case in self._special_cases(link) if not self._failure(link, case))
        return any(case == "maximum" or not self._is_emptied(link) for case in cases)

    def _is_emptied(self, link: Link) -> bool:
        """With mu = y put in, every multiple of the deviance is zero and so they all agree."""
        points = (self._moved_to(point, link, "supposed") for point in self.points)
        return NOUGHT not in link.sides and all(
            close(p.remembered(link.left), ZERO) for p in points
        )

    def _moved_to(self, point: WorldPoint, link: Link, case: SpecialCase) -> WorldPoint:
        supposing = link.supposing if case == "supposed" else None
        if (point, supposing) not in self._moved:
            steps: Case = self.setting.maximum
            if supposing:
                name, value = supposing
                steps = [for_each(name.replace(HAT, ""), value, self.setting.vocabulary)]
            moved = point
            for step in steps:
                try:
                    changes = {name: moved.value(formula) for name, formula in step.items()}
                except Undefined:
                    raise Undecidable from None
                moved = self.world.at({**moved.values, **changes}, self.work)
            self._moved[point, supposing] = moved
        return self._moved[point, supposing]

    def says(self, link: Link, sides: Sequence[Node]) -> bool:
        """Whether the link's sides are these, however they are written."""
        for pair in (sides, sides[::-1]):
            matched = [
                Link(own, "=", side, link.line) for own, side in zip(link.sides, pair, strict=True)
            ]
            verdicts = []
            for point in (self.example, *self.points[:2]):
                with suppress(Undecidable, TooLarge):
                    verdicts.append(all(holds(each, point) for each in matched))
            if verdicts and all(verdicts):
                return True
        return False

    def is_definition(self, link: Link) -> bool:
        """Only in a family task does a link define anything."""
        return False

    def doubted(self, names: set[str]) -> list[str]:
        """The faulty definitions that these names rest on. Only a family task has any."""
        return []

    def _counterexample(self, link: Link, point: WorldPoint) -> Reason:
        for side in (link.left, link.right):
            if value_at(side, point) is None:
                return self.undefined(side, point)
        if link.is_up_to_a_constant:
            return Reason("not_a_constant", _sides(link))
        left, right = contrast(*map(point.remembered, link.sides))
        values = {**_sides(link), "left": left, "right": right}
        if at := self._circumstances(point, *link.sides):
            return Reason("false_link", {"at": at, **values})
        if any(self.world.inputs(point.bound(side)) for side in link.sides):
            return Reason("false_in_a_case", values)
        return Reason("false_everywhere", values)

    def undefined(self, node: Node, point: WorldPoint) -> Reason:
        if at := self._circumstances(point, node):
            return Reason("side_undefined", {"formula": to_tex(node), "at": at})
        return Reason("no_value", {"formula": to_tex(node)})

    def _circumstances(self, point: WorldPoint, *sides: Node) -> tuple[Tex, ...]:
        """The values with which a learner can work both sides out by hand, if they are few."""
        letters = frozenset[str]().union(*map(free_indices, sides))
        place = symbols_among({letter: real(at) for letter, at in point.place.items()}, letters)
        sides = tuple(map(point.bound, sides))
        written = {
            quantity: value
            for side in sides
            for quantity in _quantities(side)
            if quantity not in sides and (value := value_at(quantity, point)) is not None
        }
        inputs = frozenset[str]().union(*map(self.world.inputs, sides))
        # The values behind a quantity are of no use if its formula is the author's secret.
        is_open = inputs <= self.setting.visible
        # An estimate that is defined as its parameter stands in for it.
        defined = self.world.definitions.items()
        restated = {each.body for name, each in defined if Symbol(name) in written}
        needed = {name for name in inputs if Symbol(name) not in restated}
        behind = symbols_among(point.values, needed) if is_open else {}
        few = (shown for shown in (behind | written, written) if len(shown) <= MOST_VALUES_SHOWN)
        shown = next(few, {})
        return values_tex(place | shown if shown else {}, self.setting.vocabulary)


def _sides(link: Link) -> dict[str, Tex]:
    return {"left_side": to_tex(link.left), "right_side": to_tex(link.right)}


def _quantities(node: Node) -> Iterator[Node]:
    if isinstance(node, Quantity):
        yield node
    else:
        for child in children(node):
            yield from _quantities(child)


def value_at(node: Node, point: WorldPoint) -> Real | None:
    try:
        return point.remembered(node)
    except Undefined:
        return None


def _has_value(link: Link, point: WorldPoint) -> bool:
    return value_at(link.left, point) is not None and value_at(link.right, point) is not None


def holds(link: Link, point: WorldPoint) -> bool:
    point.work.spend(STEPS_PER_COMPARISON + link.size // 4)
    left, right = value_at(link.left, point), value_at(link.right, point)
    if left is None or right is None:
        return False
    if link.is_up_to_a_constant:
        return _differ_by_a_constant(link, point)
    if close(left, right):
        return "=" in link.relation
    return link.relation == "≠" or ("<" if left < right else ">") in link.relation


def _differ_by_a_constant(link: Link, point: WorldPoint) -> bool:
    """Added or multiplied. It may hold any parameter that the formula beside it does not."""
    world = point.world
    if not world.parameters:
        raise Undecidable
    formula = link.left if CONSTANT in names_in(link.left) - names_in(link.right) else link.right
    own = world.inputs(point.bound(formula)).intersection(world.parameters) or world.parameters
    moved = point.moved({name: point.values[name] * 6 / 7 for name in own})
    try:
        (a, b), (c, d) = (map(each.remembered, link.sides) for each in (point, moved))
        return close(a - b, c - d) or (not close(a, ZERO) and close(divide(b, a), divide(d, c)))
    except Undefined:
        return False
