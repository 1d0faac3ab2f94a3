"""Subscripts that stand for every observation or coefficient, and sums written out over them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from study.notation.limits import Work
from study.notation.tree import (
    Derivative,
    Node,
    Product,
    Sum,
    Symbol,
    Total,
    children,
    with_children,
)

OBSERVATION = "i"
SUBSCRIPT = re.compile(r"(?<=_)[ijk\d]+(?=$|')")

Place = Mapping[str, int]


@dataclass(frozen=True)
class Index:
    values: tuple[int, ...]
    # What the last value may be called in the limits of a sum.
    ends: tuple[str, ...]


@lru_cache(maxsize=1024)
def indices_of(name: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, "".join(SUBSCRIPT.findall(name))))


def free_indices(node: Node) -> frozenset[str]:
    inner = frozenset[str]().union(*map(free_indices, children(node)))
    match node:
        case Symbol(name):
            return indices_of(name)
        case Derivative(_, variables):
            return inner.union(*map(indices_of, variables))
        case Total(_, index):
            return inner - {index}
    return inner


def places(indices: Mapping[str, Index], among: frozenset[str]) -> Iterator[Place]:
    """Every way of giving values to these indices."""
    letters = [letter for letter in indices if letter in among]
    for values in product(*(indices[letter].values for letter in letters)):
        yield dict(zip(letters, values, strict=True))


def instance(name: str, place: Place) -> str:
    """x_ij at i = 2 and j = 1 is x_21."""
    for letter in indices_of(name):
        if letter in place:
            name = _with_value(name, letter, place[letter])
    return name


@lru_cache(maxsize=4096)
def _with_value(name: str, letter: str, value: int) -> str:
    return SUBSCRIPT.sub(lambda subscript: subscript[0].replace(letter, str(value)), name)


def bind(node: Node, place: Place, work: Work) -> Node:
    """The node at one place, with its sums and products written out."""
    work.spend(1)
    if isinstance(node, Symbol):
        return Symbol(instance(node.name, place))
    if isinstance(node, Total):
        parts = tuple(bind(node.operand, {**place, node.index: at}, work) for at in node.values)
        return Sum(parts) if node.name == "sum" else Product(parts)
    if isinstance(node, Derivative):
        node = replace(node, variables=tuple(instance(name, place) for name in node.variables))
    return with_children(node, [bind(child, place, work) for child in children(node)])
