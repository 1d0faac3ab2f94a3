"""The value of a tree at a point."""

from collections.abc import Mapping
from decimal import Decimal
from functools import reduce
from operator import add

from study.notation.arithmetic import (
    CONSTANTS,
    FUNCTIONS,
    POWER_COST,
    SQUARE_COST,
    Real,
    divide,
    power,
    real,
)
from study.notation.limits import Work
from study.notation.tree import (
    Builtin,
    Constant,
    Divisor,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
)

E, TWO = Constant("e"), Number(Decimal(2))


class Point:
    """Values for symbols. A subclass gives meaning to definitions, calculus, E and Var."""

    def __init__(self, values: Mapping[str, Real], work: Work) -> None:
        self.values = values
        self.work = work

    def value(self, node: Node) -> Real:
        """Raises `Undefined` where there is no real value, and `Unreadable` past a limit."""
        self.work.spend(1)
        # This is the innermost loop, where isinstance is several times faster than match.
        if isinstance(node, Symbol):
            return self.values[node.name] if node.name in self.values else self.quantity(node)
        if isinstance(node, Product):
            result = self.value(node.factors[0])
            for factor in node.factors[1:]:
                if isinstance(factor, Divisor):
                    result = divide(result, self.value(factor.operand))
                else:
                    result *= self.value(factor)
            return result
        if isinstance(node, Sum):
            return reduce(add, map(self.value, node.terms))
        if isinstance(node, Number):
            return real(node.value)
        if isinstance(node, Negative):
            return -self.value(node.operand)
        if isinstance(node, Builtin):
            function, cost = FUNCTIONS[node.name]
            self.work.spend(cost)
            return function(*map(self.value, node.arguments))
        if isinstance(node, Power):
            return self._power(node.base, node.exponent)
        return CONSTANTS[node.name] if isinstance(node, Constant) else self.quantity(node)

    def _power(self, base: Node, exponent: Node) -> Real:
        if base == E:
            return self.value(Builtin("exp", (exponent,)))
        self.work.spend(SQUARE_COST if exponent == TWO else POWER_COST)
        return power(self.value(base), self.value(exponent))

    def quantity(self, node: Node) -> Real:
        """The value of a node that arithmetic alone does not settle."""
        raise TypeError(f"A plain point gives no value to {node}")
