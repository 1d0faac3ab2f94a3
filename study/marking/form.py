"""Tests of how an expression is written, for steps of algebra that no knock-out can tell apart."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from random import Random

from study.notation.arithmetic import Real, TooLarge, Undefined, real
from study.notation.evaluate import Point
from study.notation.indices import OBSERVATION, bind
from study.notation.limits import Work
from study.notation.tree import (
    RESPONSE,
    Builtin,
    Call,
    Constant,
    Derivative,
    Divisor,
    Negative,
    Node,
    Operator,
    Power,
    Product,
    Sum,
    Symbol,
    children,
    names_in,
    walk,
)

# An expression's terms, with brackets multiplied out and like terms not collected.
Bag = Sequence[float]


class FreePoint(Point):
    """Symbols, task functions, derivatives, E and Var are unrelated numbers, but for those kept."""

    def __init__(self, kept: Mapping[Node, Node], work: Work) -> None:
        super().__init__({}, work)
        self.kept = kept
        self._bags: dict[Node, Bag] = {}
        self._parts: dict[Node, Bag] = {}

    def quantity(self, node: Node) -> Real:
        self.work.spend(4)
        if node in self.kept:
            return self.value(self.kept[node])
        identity: object
        match node:
            case Symbol(name) | Operator(name):
                identity = name
            case Derivative(Call(name, (Symbol(x),), primes), variables) if set(variables) == {x}:
                return self.value(Call(name, (Symbol(x),), primes + len(variables)))
            case Call(name, _, primes):
                identity = name, primes
            case Derivative(_, variables):
                identity = sorted(variables)
            case _:
                identity = type(node).__name__
        return _arbitrary(f"{identity} {[f'{self._float(part):.9g}' for part in children(node)]}")

    def _float(self, node: Node) -> float:
        return float(self.value(node))

    def _bound(self, node: Node) -> Node:
        """One observation stands for all, so that its terms are among those of a sum."""
        return bind(node, {OBSERVATION: 1}, self.work)

    def number(self, node: Node) -> float:
        return self._float(self._bound(node))

    def parts(self, node: Node) -> Bag:
        """The value of everything written inside the node."""
        if node not in self._parts:
            inside = (each for part in walk(self._bound(node)) for each in _with_fractions(part))
            self._parts[node] = [self._float_or_nan(part) for part in inside]
        return self._parts[node]

    def _float_or_nan(self, node: Node) -> float:
        try:
            return self._float(node)
        except (Undefined, TooLarge):
            return math.nan

    def terms(self, node: Node) -> Bag:
        """Less zeros, and pairs that cancel."""
        if node not in self._bags:
            terms: list[float] = []
            for term in self._expanded(self._bound(node)):
                self.work.spend(1 + len(terms) // 8)
                opposite = next((other for other in terms if math.isclose(other, -term)), None)
                if opposite is not None:
                    terms.remove(opposite)
                elif term:
                    terms.append(term)
            self._bags[node] = sorted(terms)
        return self._bags[node]

    def have_same_terms(self, first: Node, second: Node) -> bool:
        ours, theirs = self.terms(first), self.terms(second)
        return len(ours) == len(theirs) and all(map(math.isclose, ours, theirs))

    def includes(self, node: Node, pattern: Node) -> bool:
        """Whether the pattern's terms, all times one factor, are among the node's."""
        terms, wanted = self.terms(node), self.terms(pattern)
        self.work.spend(len(terms) ** 2 // 8)
        factors = (term / first for term in terms for first in wanted[:1])
        return any(all(among(factor * each, terms) for each in wanted) for factor in factors)

    def is_multiple(self, node: Node, pattern: Node) -> bool:
        return len(self.terms(node)) == len(self.terms(pattern)) and self.includes(node, pattern)

    def _expanded(self, node: Node) -> list[float]:
        match node:
            case Sum(terms):
                return [value for term in terms for value in self._expanded(term)]
            case Negative(operand):
                return [-value for value in self._expanded(operand)]
            case Divisor(operand):
                divisor = self._float_or_nan(operand)
                return [1 / divisor if divisor else math.nan]
            case Product(factors):
                return self._multiplied_out(list(map(self._expanded, factors)))
            case Symbol() if node in self.kept:
                return self._expanded(self.kept[node])
        return [self._float_or_nan(node)]

    def _multiplied_out(self, factors: list[list[float]]) -> list[float]:
        values = [1.0]
        for factor in factors:
            # A bracket written twice is a square, and powers are left alone.
            choices = [sum(factor)] if factors.count(factor) > 1 else factor
            self.work.spend(len(values) * len(choices) + len(factors) // 8)
            values = [value * choice for value in values for choice in choices]
        return values


@lru_cache(maxsize=4096)
def _arbitrary(identity: str) -> Real:
    return real(Decimal(0.1 + 0.8 * Random(identity).random()))


def _with_fractions(node: Node) -> Iterator[Node]:
    """The node and, since a/b * c/d is read as one product, each fraction of a product."""
    if not isinstance(node, Divisor):
        yield node
    if isinstance(node, Product):
        for top, bottom in pairwise(node.factors):
            if isinstance(bottom, Divisor) and not isinstance(top, Divisor):
                yield Product((top, bottom))


def among(value: float, bag: Bag) -> bool:
    return any(math.isclose(value, each) for each in bag)


HoldsMean = Callable[[Node], bool]


def is_expanded(node: Node, holds_mean: HoldsMean) -> bool:
    """No logarithm hides a power or an exponential that holds the mean."""
    logarithms = (p for p in walk(node) if isinstance(p, Builtin) and p.name in ("log", "ln"))
    return not any(
        _is_variable_power(factor) and holds_mean(factor)
        for logarithm in logarithms
        for factor in _factors(logarithm.arguments[0])
    )


def mixes_in_a_power(node: Node, holds_mean: HoldsMean) -> bool:
    """A square such as (y - mu)^2 hides the term in which the response meets the mean."""
    bases = (part.base for part in walk(node) if isinstance(part, Power))
    return any(holds_mean(base) and RESPONSE in names_in(base) for base in bases)


def is_exponential(node: Node, holds_mean: HoldsMean) -> bool:
    """Every factor that holds the mean is an exponential."""
    return all(_is_exp(factor) or not holds_mean(factor) for factor in _factors(node))


def _factors(node: Node) -> list[Node]:
    if isinstance(node, Product | Divisor):
        return [factor for child in children(node) for factor in _factors(child)]
    return [node]


def _is_exp(node: Node) -> bool:
    match node:
        case Builtin("exp") | Power(Constant("e")):
            return True
    return False


def _is_variable_power(node: Node) -> bool:
    return _is_exp(node) or (isinstance(node, Power) and bool(names_in(node.exponent)))
