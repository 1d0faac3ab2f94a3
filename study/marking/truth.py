"""Whether a link is true: it must hold at every one of a few seeded points of the world."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from study.marking.sampling import contrast, symbols_among, values_tex
from study.marking.script import Link
from study.marking.setting import Setting
from study.notation.arithmetic import Real, TooLarge, Undefined, close
from study.notation.limits import Work
from study.notation.reason import Reason, Tex
from study.notation.tex import to_tex
from study.notation.tree import Node, Quantity, children
from study.notation.world import Undecidable, World, WorldPoint

Status = Literal["true", "false", "unreadable", "unchecked"]

EQUATION_POINTS = 4
INEQUALITY_POINTS = 12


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
            for point in self.points if link.relation == "=" else self._more_points:
                if not holds(link, point):
                    # Round numbers can agree, or divide by zero, by chance. They only illustrate.
                    is_telling = _has_value(link, self.example) == _has_value(link, point)
                    shown = self.example if is_telling and not holds(link, self.example) else point
                    return Finding("false", self._counterexample(link, shown))
        except Undecidable:
            return Finding("unchecked", Reason("cannot_decide"))
        except TooLarge as error:
            return Finding("unreadable", error.reason)
        return TRUE

    def doubted(self, names: set[str]) -> list[str]:
        """The faulty definitions that these names rest on. Only a family task has any."""
        return []

    def _counterexample(self, link: Link, point: WorldPoint) -> Reason:
        for side in (link.left, link.right):
            if value_at(side, point) is None:
                return self.undefined(side, point)
        left, right = contrast(point.value(link.left), point.value(link.right))
        if at := self._circumstances(point, link.left, link.right):
            return Reason("false_link", {"at": at, **_sides(link), "left": left, "right": right})
        return Reason("false_everywhere", {"left": left, "right": right, **_sides(link)})

    def undefined(self, node: Node, point: WorldPoint) -> Reason:
        if at := self._circumstances(point, node):
            return Reason("side_undefined", {"formula": to_tex(node), "at": at})
        return Reason("no_value", {"formula": to_tex(node)})

    def _circumstances(self, point: WorldPoint, *sides: Node) -> Tex:
        """The values with which a learner can work both sides out by hand."""
        inputs = frozenset[str]().union(*map(self.world.inputs, sides))
        shown = symbols_among(point.values, inputs & set(self.setting.vocabulary.symbols))
        for quantity in (found for side in sides for found in _quantities(side)):
            if quantity not in sides and (value := value_at(quantity, point)) is not None:
                shown[quantity] = value
        return values_tex(shown)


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
    left, right = value_at(link.left, point), value_at(link.right, point)
    if left is None or right is None:
        return False
    if close(left, right):
        return "=" in link.relation
    return ("<" if left < right else ">") in link.relation
