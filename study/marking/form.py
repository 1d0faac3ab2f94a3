"""Tests of how an expression is written, for steps of algebra that no knock-out can tell apart."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from random import Random

from study.notation.arithmetic import ONE, ZERO, Real, close, divide, real, to_decimal
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.tree import (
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


class FreePoint(Point):
    """Symbols, task functions, derivatives, E and Var are unrelated numbers, but for those kept."""

    def __init__(self, kept: Mapping[str, Node], work: Work) -> None:
        super().__init__({}, work)
        self.kept = kept

    def quantity(self, node: Node) -> Real:
        self.work.spend(10)
        identity: object
        match node:
            case Symbol(name) if name in self.kept:
                return self.value(self.kept[name])
            case Derivative(Call(name, (Symbol(x),), primes), variables) if set(variables) == {x}:
                return self.value(Call(name, (Symbol(x),), primes + len(variables)))
            case Call(name, _, primes):
                identity = name, primes
            case Symbol(name) | Operator(name):
                identity = name
            case Derivative(_, variables):
                identity = sorted(variables)
            case _:
                identity = type(node).__name__
        inside = [to_decimal(self.value(child), 20) for child in children(node)]
        return real(Decimal(0.1 + 0.8 * Random(f"{identity} {inside}").random()))

    def terms(self, node: Node) -> list[Real]:
        """The terms with brackets multiplied out, less zeros and pairs that cancel."""
        terms: list[Real] = []
        for term in self._expanded(node):
            self.work.spend(len(terms))
            opposite = next((other for other in terms if close(other, -term)), None)
            if opposite is not None:
                terms.remove(opposite)
            elif not close(term, ZERO):
                terms.append(term)
        return sorted(terms)

    def _expanded(self, node: Node) -> list[Real]:
        match node:
            case Sum(terms):
                return [value for term in terms for value in self._expanded(term)]
            case Negative(operand):
                return [-value for value in self._expanded(operand)]
            case Divisor(operand):
                return [divide(ONE, self.value(operand))]
            case Product(factors):
                values = [ONE]
                for choices in map(self._expanded, factors):
                    self.work.spend(len(values) * len(choices))
                    values = [value * choice for value in values for choice in choices]
                return values
            case _:
                return [self.value(node)]


def same_terms(first: list[Real], second: list[Real]) -> bool:
    return len(first) == len(second) and all(map(close, first, second))


HoldsMean = Callable[[Node], bool]


def is_expanded(node: Node, holds_mean: HoldsMean) -> bool:
    """No logarithm hides a power or an exponential that holds the mean."""
    logarithms = (p for p in walk(node) if isinstance(p, Builtin) and p.name in ("log", "ln"))
    return not any(
        _is_variable_power(factor) and holds_mean(factor)
        for logarithm in logarithms
        for factor in _factors(logarithm.arguments[0])
    )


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
