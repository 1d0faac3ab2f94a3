"""The value of a tree at a point."""

from collections.abc import Mapping

from study.notation.arithmetic import (
    CONSTANTS,
    FUNCTIONS,
    ONE,
    POWER_COST,
    ZERO,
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


class Point:
    """Values for symbols. A subclass gives meaning to definitions, calculus, E and Var."""

    def __init__(self, values: Mapping[str, Real], work: Work) -> None:
        self.values = values
        self.work = work

    def value(self, node: Node) -> Real:
        """Raises `Undefined` where there is no real value, and `Unreadable` past a limit."""
        self.work.spend(1)
        match node:
            case Symbol(name) if name in self.values:
                return self.values[name]
            case Product(factors):
                result = ONE
                for factor in factors:
                    if isinstance(factor, Divisor):
                        result = divide(result, self.value(factor.operand))
                    else:
                        result *= self.value(factor)
                return result
            case Sum(terms):
                return sum(map(self.value, terms), ZERO)
            case Number(number):
                return real(number)
            case Negative(operand):
                return -self.value(operand)
            case Builtin(name, arguments):
                function, cost = FUNCTIONS[name]
                self.work.spend(cost)
                return function(*map(self.value, arguments))
            case Power(Constant("e"), exponent):
                return self.value(Builtin("exp", (exponent,)))
            case Power(base, exponent):
                self.work.spend(POWER_COST)
                return power(self.value(base), self.value(exponent))
            case Constant(name):
                return CONSTANTS[name]
            case _:
                return self.quantity(node)

    def quantity(self, node: Node) -> Real:
        """The value of a node that arithmetic alone does not settle."""
        raise TypeError(f"A plain point gives no value to {node}")
