"""The tree that every piece of typed maths is read into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

# The random variable that E, Var and integrals range over.
RESPONSE = "y"


@dataclass(frozen=True)
class Number:
    value: Decimal
    # Shown as typed, because 1,234 may have been meant either way.
    with_comma: str = field(default="", compare=False)


@dataclass(frozen=True)
class Constant:
    name: str


@dataclass(frozen=True)
class Symbol:
    name: str
    # The bracket of f(y; mu) is shown, but means nothing.
    label: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Sum:
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Negative:
    operand: Node


@dataclass(frozen=True)
class Product:
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Divisor:
    """A factor that its product is divided by."""

    operand: Node


@dataclass(frozen=True)
class Power:
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Builtin:
    """A standard function, such as log."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Call:
    """One of a task's own functions, such as b, or a derivative of it, such as b''."""

    name: str
    arguments: tuple[Node, ...]
    primes: int = 0


@dataclass(frozen=True)
class Derivative:
    operand: Node
    variables: tuple[str, ...]
    primed: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Operator:
    """E or Var of the operand, or `fixed`, which only a task's author may write."""

    name: str
    operand: Node


@dataclass(frozen=True)
class Integral:
    """The integral, or sum, over all values of the response."""

    operand: Node


@dataclass(frozen=True)
class Total:
    """The `sum` or `prod` of the operand over some values of an index."""

    name: str
    index: str
    values: tuple[int, ...]
    operand: Node
    is_partial: bool = False


# What a question gives meaning to, as against plain arithmetic.
Quantity = Symbol | Call | Derivative | Operator | Integral | Total
Node = Quantity | Number | Constant | Sum | Negative | Product | Divisor | Power | Builtin


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, (Symbol, Number, Constant)):
        return ()
    if isinstance(node, Product):
        return node.factors
    if isinstance(node, Sum):
        return node.terms
    if isinstance(node, (Builtin, Call)):
        return node.arguments
    return (node.base, node.exponent) if isinstance(node, Power) else (node.operand,)


def with_children(node: Node, parts: Sequence[Node]) -> Node:
    if isinstance(node, (Symbol, Number, Constant)):
        return node
    if isinstance(node, (Product, Sum)):
        return type(node)(tuple(parts))
    if isinstance(node, (Negative, Divisor, Power)):
        return type(node)(*parts)
    if isinstance(node, (Builtin, Call)):
        return replace(node, arguments=tuple(parts))
    return replace(node, operand=parts[0])


def walk(node: Node) -> Iterator[Node]:
    """The node and everything inside it, from left to right."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(children(node)))


def names_in(node: Node) -> set[str]:
    """The symbols, task functions and operators used; `d` and `int` stand for calculus."""
    names: set[str] = set()
    for part in walk(node):
        if isinstance(part, (Symbol, Call, Operator)):
            names.add(part.name)
        elif isinstance(part, Derivative):
            names.update(("d", *part.variables))
        elif isinstance(part, Integral):
            names.add("int")
    return names


def derivative_order(node: Node) -> int:
    """How deeply derivatives are nested."""
    inner = max(map(derivative_order, children(node)), default=0)
    match node:
        case Derivative(_, variables):
            return inner + len(variables)
        case Call(_, _, primes):
            return inner + primes
        case _:
            return inner
