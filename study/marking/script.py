"""A script's lines, joined into chains of links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from study.notation.lines import Line
from study.notation.tree import Node, names_in, walk


@dataclass(frozen=True, eq=False)
class Link:
    """Two neighbours in a chain. It belongs to the line that holds its right-hand side."""

    left: Node
    relation: str
    right: Node
    line: int

    @cached_property
    def names(self) -> set[str]:
        return names_in(self.left) | names_in(self.right)

    @cached_property
    def size(self) -> int:
        return len([*walk(self.left), *walk(self.right)])


Chain = list[Link]


def chains_of(lines: Sequence[Line | None]) -> list[Chain]:
    """Lines count from 1. None is an unreadable line, across which nothing is linked."""
    chains: list[Chain] = []
    open_ends: list[tuple[Chain, Node]] = []
    for number, line in enumerate(lines, start=1):
        if line is None:
            open_ends.clear()
        for side in line or ():
            if side.relation and len(open_ends) > side.passes_over:
                chain, latest = open_ends.pop(-1 - side.passes_over)
                chain.append(Link(latest, side.relation, side.node, number))
            else:
                chains.append(chain := [])
            open_ends.append((chain, side.node))
    return [chain for chain in chains if chain]


def links_of(chains: Sequence[Chain]) -> list[Link]:
    return sorted((link for chain in chains for link in chain), key=lambda link: link.line)
