"""A script's lines, joined into chains of links."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from study.notation.lines import Line
from study.notation.tree import Builtin, Node, Number, derivative_order, names_in, walk

NOUGHT = Number(Decimal(0))
CONSTANT = "const"
HAT = "_hat"
# A derivative, and the likelihood by any of its names.
LIKELIHOOD = {"d", "l", "L", "l_i", "f_i"}

# A symbol, and the value that is put in for it.
Supposition = tuple[str, Node]


@dataclass(frozen=True, eq=False)
class Link:
    """Two neighbours in a chain. It belongs to the line that holds its right-hand side."""

    left: Node
    relation: str
    right: Node
    line: int
    # Its chain is working out the likelihood or its slope, and has not yet set it to zero.
    is_formula: bool = False
    supposing: Supposition | None = None

    @cached_property
    def names(self) -> set[str]:
        return names_in(self.left) | names_in(self.right)

    @cached_property
    def functions(self) -> set[str]:
        parts = (part for side in self.sides for part in walk(side))
        return {part.name for part in parts if isinstance(part, Builtin)}

    @cached_property
    def size(self) -> int:
        return len([*walk(self.left), *walk(self.right)])

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def is_equation(self) -> bool:
        return self.relation in ("=", "∝")

    @property
    def is_up_to_a_constant(self) -> bool:
        return self.relation == "∝" or (self.relation == "=" and CONSTANT in self.names)


Chain = list[Link]


def chains_of(
    lines: Sequence[Line | None], suppositions: Sequence[Supposition | None]
) -> list[Chain]:
    """Lines count from 1. None is an unreadable line, across which nothing is linked."""
    chains: list[Chain] = []
    open_ends: list[tuple[Chain, Node]] = []
    supposing = None
    for number, line in enumerate(lines, start=1):
        if line is None:
            open_ends.clear()
        sides = [side for side in line or () if not side.supposed]
        supposing = suppositions[number - 1] or supposing
        for side in sides:
            if side.relation and len(open_ends) > side.passes_over:
                chain, latest = open_ends.pop(-1 - side.passes_over)
                is_formula = _is_formula(chain, latest, side.node)
                case = supposing or (chain[-1].supposing if chain else None)
                chain.append(Link(latest, side.relation, side.node, number, is_formula, case))
            else:
                chains.append(chain := [])
            open_ends.append((chain, side.node))
        if sides:  # "At t = 0" reaches as far as the next statement's chain
            supposing = None
    return [chain for chain in chains if chain]


def _is_formula(chain: Chain, left: Node, right: Node) -> bool:
    if NOUGHT in (left, right):
        return False
    # A second derivative is often given at the maximum only, where its sign cannot hide.
    return (bool(chain) and chain[-1].is_formula) or any(
        derivative_order(side) < 2 and not LIKELIHOOD.isdisjoint(names_in(side))
        for side in (left, right)
    )


def links_of(chains: Sequence[Chain]) -> list[Link]:
    return sorted((link for chain in chains for link in chain), key=lambda link: link.line)
