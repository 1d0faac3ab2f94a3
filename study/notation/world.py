"""A world: one concrete case in which a task's givens hold by construction.

Base symbols have values and everything else is defined from them, so a derivative is a
difference between two nearby points. At 120 digits that is exact far beyond the tolerance.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from study.notation.arithmetic import ONE, ZERO, Real, close, divide, exact, real
from study.notation.evaluate import Point
from study.notation.indices import Index, Place, bind
from study.notation.limits import Work
from study.notation.tree import (
    RESPONSE,
    Call,
    Derivative,
    Integral,
    Node,
    Operator,
    Symbol,
    children,
    names_in,
)

STEP = ONE / 2**60
STEPS_PER_MOVE = 4
SHIFT = real(Decimal("0.3"))


class Undecidable(Exception):
    """The world does not say what this expression is worth."""


@dataclass(frozen=True)
class Definition:
    body: Node
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Support:
    """The response takes only these values, so integrals are exact sums."""

    values: tuple[Node, ...]
    density: Node

    @property
    def formulas(self) -> tuple[Node, ...]:
        return (self.density,)


@dataclass(frozen=True)
class Moments:
    """Independent responses, of which only the means and variances are known."""

    means: Mapping[str, Node]
    variances: Mapping[str, Node]

    @property
    def formulas(self) -> tuple[Node, ...]:
        return *self.means.values(), *self.variances.values()


@dataclass(frozen=True)
class World:
    definitions: Mapping[str, Definition]
    law: Support | Moments
    # The base symbol to move in order to differentiate with respect to a defined one.
    drivers: Mapping[str, str] = field(default_factory=dict)
    # What a knock-out makes wrong: "Var", or derivatives ("d1", "d2") that involve the response.
    shifted: frozenset[str] = frozenset()
    responses: frozenset[str] = frozenset([RESPONSE])
    indices: Mapping[str, Index] = field(default_factory=dict)
    # What a constant is free of.
    parameters: tuple[str, ...] = ()

    def at(self, values: Mapping[str, Real], work: Work) -> WorldPoint:
        return WorldPoint(self, values, work)

    def reach(self, node: Node) -> set[str]:
        """The names in the node, and those in the definitions of its symbols."""
        found: set[str] = set()
        waiting = names_in(node)
        while waiting:
            found.add(name := waiting.pop())
            if name in self.definitions and not self.definitions[name].parameters:
                waiting |= names_in(self.definitions[name].body) - found
        return found

    def inputs(self, node: Node) -> frozenset[str]:
        """The base symbols on which the node's value may depend."""
        inner = frozenset[str]().union(*map(self.inputs, children(node)))
        match node:
            case Symbol(name):
                return self.inputs_of(name) if name in self.definitions else frozenset([name])
            case Call(name):
                return inner | (self.inputs_of(name) - set(self.definitions[name].parameters))
            case Derivative(_, variables):
                return inner.union(*(self.inputs(Symbol(name)) for name in variables))
            case Integral():
                return inner - {RESPONSE}
            case Operator("E" | "Var"):
                return inner.union(*map(self.inputs, self.law.formulas)) - self.responses
            case _:
                return inner

    def inputs_of(self, name: str) -> frozenset[str]:
        if name not in self._inputs:
            self._inputs[name] = self.inputs(self.definitions[name].body)
        return self._inputs[name]

    @cached_property
    def _inputs(self) -> dict[str, frozenset[str]]:
        return {}


class WorldPoint(Point):
    def __init__(
        self, world: World, values: Mapping[str, Real], work: Work, origin: WorldPoint | None = None
    ) -> None:
        super().__init__(values, work)
        self.world = world
        self.origin: WorldPoint = origin or self
        # Shared by every point reached from the origin.
        self.known: dict[tuple[object, ...], Real] = origin.known if origin else {}
        self.asked: dict[Node, Real] = {}

    def remembered(self, node: Node) -> Real:
        """The value of a node as it was typed, which is likely to be asked about again."""
        if node not in self.asked:
            self.asked[node] = self.value(self.bound(node))
        return self.asked[node]

    def bound(self, node: Node) -> Node:
        return bind(node, self.place, self.work) if self.world.indices else node

    @property
    def place(self) -> Place:
        """A free index means every value; each point tries one."""
        return {letter: self.values[letter] for letter in self.world.indices}

    def moved(self, changes: Mapping[str, Real]) -> WorldPoint:
        self.work.spend(STEPS_PER_MOVE)
        return WorldPoint(self.world, {**self.values, **changes}, self.work, self.origin)

    def quantity(self, node: Node) -> Real:
        if isinstance(node, Symbol):
            return self._defined(node.name)
        if self is not self.origin:
            return self._quantity(node)
        # A script writes the same expectations and derivatives on line after line.
        if node not in self.asked:
            self.asked[node] = self._quantity(node)
        return self.asked[node]

    def _quantity(self, node: Node) -> Real:
        self.work.spend(2)
        match node:
            case Call(name, arguments, primes):
                parameters = self.world.definitions[name].parameters
                inside = self.moved(dict(zip(parameters, map(self.value, arguments), strict=True)))
                return inside._slope(lambda point: point._defined(name), parameters[:1] * primes)
            case Derivative(Derivative(operand, inner), outer):
                return self.quantity(Derivative(operand, inner + outer))
            case Derivative(operand, variables):
                slope = self._slope(lambda point: point.value(operand), variables)
                is_shifted = f"d{len(variables)}" in self.world.shifted
                if is_shifted and self.world.responses & self.world.reach(operand):
                    return slope + SHIFT
                return slope
            case Operator("fixed", operand):
                return self.origin.value(operand)
            case Operator("E", operand):
                return self._mean(lambda point: point.value(operand))
            case Operator("Var", operand):
                mean = self._mean(lambda point: point.value(operand))
                variance = self._mean(lambda point: (point.value(operand) - mean) ** 2)
                return variance + SHIFT if "Var" in self.world.shifted else variance
            case Integral(operand):
                return sum((point.value(operand) for point in self._support()), ZERO)
        raise TypeError(node)

    def _defined(self, name: str) -> Real:
        if name not in self.world.definitions:
            raise Undecidable
        key = name, *map(exact, map(self.values.get, self.world.inputs_of(name)))
        if key not in self.known:
            self.known[key] = self.value(self.world.definitions[name].body)
        return self.known[key]

    def _slope(self, measure: Measure, variables: tuple[str, ...]) -> Real:
        if not variables:
            return measure(self)
        inner, variable = variables[:-1], Symbol(variables[-1])
        driver = self.world.drivers.get(variable.name, variable.name)
        if driver not in self.values:
            raise Undecidable
        above, below = (self.moved({driver: self.values[driver] + step}) for step in (STEP, -STEP))
        rise = above._slope(measure, inner) - below._slope(measure, inner)
        return divide(rise, above.value(variable) - below.value(variable))

    def _support(self) -> list[WorldPoint]:
        law = self.world.law
        if not isinstance(law, Support):
            raise Undecidable
        return [self.moved({RESPONSE: self.value(node)}) for node in law.values]

    def _mean(self, measure: Measure) -> Real:
        law = self.world.law
        if isinstance(law, Moments):
            return self._mean_of_quadratic(measure, law)
        # Dividing by the total keeps E an average in a knock-out whose density is off.
        weighted = [(point.value(law.density), measure(point)) for point in self._support()]
        return sum(weight * value for weight, value in weighted) / sum(w for w, _ in weighted)

    def _mean_of_quadratic(self, measure: Measure, law: Moments) -> Real:
        """Two moments settle the mean of a quadratic in the responses, and of nothing else."""
        if not law.means:
            raise Undecidable
        means = {name: self.value(node) for name, node in law.means.items()}
        gaps = {name: mean / (7 + at) for at, (name, mean) in enumerate(means.items())}

        def lowered(steps: int, *names: str) -> Real:
            return measure(self.moved(means | {n: means[n] - steps * gaps[n] for n in names}))

        a, b, c, d = (lowered(steps, *means) for steps in range(4))
        if not close(a + 3 * c, 3 * b + d):
            raise Undecidable
        mean = a
        for name, gap in gaps.items():
            if len(gaps) > 1:
                b, c = lowered(1, name), lowered(2, name)
            mean += (a - 2 * b + c) / gap**2 * self.value(law.variances[name]) / 2
        return mean


Measure = Callable[[WorldPoint], Real]
