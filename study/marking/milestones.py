"""Which steps a script has shown. Any two expressions in a true run of a chain form a claim."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from study.marking.form import FreePoint, is_expanded, is_exponential, same_terms
from study.marking.script import Chain, Link
from study.marking.task import ClaimTest, DerivationTask, Milestone, Scheme
from study.marking.truth import Judge, holds
from study.notation.arithmetic import ONE, ZERO, Real, TooLarge, Undefined, close
from study.notation.tree import (
    Divisor,
    Negative,
    Node,
    Product,
    Quantity,
    Sum,
    Symbol,
    names_in,
    walk,
)
from study.notation.world import Undecidable

# Quoting the density, or the general form, rewrites nothing.
NOT_A_REWRITING = {"f", "l", "b"}


@dataclass(frozen=True)
class MarkedMilestone:
    milestone: Milestone
    earned: bool


class StepFinder:
    def __init__(self, task: DerivationTask, judge: Judge, sound: Sequence[Chain]) -> None:
        """`sound` holds the runs of true equations."""
        self.task = task
        self.judge = judge
        self.sound = sound
        self.point = judge.points[0]
        self.free = FreePoint(task.setting.kept, judge.work)
        self.knockouts = {
            name: world.at(self.point.values, judge.work)
            for name, world in task.setting.knockouts.items()
        }
        self._terms: dict[Node, list[Real]] = {}
        self._lines: dict[tuple[str, int], int | None] = {}

    def best_scheme(self) -> tuple[MarkedMilestone, ...]:
        """The scheme with the largest share earned; the earlier one on a tie."""
        best: tuple[MarkedMilestone, ...] = ()
        for marked in map(self._mark, self.task.schemes):
            if not best or share_earned(marked) > share_earned(best):
                best = marked
            if share_earned(best) == 1:
                break
        return best

    def reaches_goal(self) -> bool:
        return all(self._first_line(step) for step in self.task.goal)

    def _mark(self, scheme: Scheme) -> tuple[MarkedMilestone, ...]:
        lines: dict[str, int] = {}
        for id, before in scheme.after.items():
            if all(step in lines for step in before):
                earliest = max((lines[step] for step in before), default=1)
                if line := self._first_line(id, earliest):
                    lines[id] = line
        return tuple(MarkedMilestone(each, each.id in lines) for each in scheme.milestones)

    def _first_line(self, step: str, earliest: int = 1) -> int | None:
        if (step, earliest) not in self._lines:
            tests = [
                test for test in self.task.steps[step] if all(map(self._first_line, test.needs))
            ]
            lines = (
                claim.line
                for claim in self._claims
                if claim.line >= earliest and any(self._passes(claim, test) for test in tests)
            )
            self._lines[step, earliest] = next(lines, None)
        return self._lines[step, earliest]

    @cached_property
    def _claims(self) -> list[Link]:
        goals = [test for step in self.task.goal for test in self.task.steps[step] if test.states]
        claims = []
        for run in self.sound:
            # Arguing onwards from the goal proves nothing.
            opens_with_goal = any(self._passes(run[0], goal) for goal in goals)
            for end, link in enumerate(run[:1] if opens_with_goal else run, start=1):
                self.judge.work.spend(end)
                claims += [Link(start.left, "=", link.right, link.line) for start in run[:end]]
        return sorted(claims, key=lambda claim: claim.line)

    def _passes(self, claim: Link, test: ClaimTest) -> bool:
        self.judge.work.spend(claim.size)
        try:
            return all(self._conditions(claim, test))
        except (Undefined, Undecidable, TooLarge):
            return False

    def _conditions(self, claim: Link, test: ClaimTest) -> Iterator[bool]:
        """Cheapest first; the caller stops at the first that fails."""
        sides = claim.left, claim.right
        both_ways = sides, sides[::-1]
        yield test.mentions <= claim.names
        if test.role:
            head = Symbol(test.role)
            yield any(one == head and names_in(other) <= test.using for one, other in both_ways)
        if test.rewrites:
            yield any(self._is_rewriting(*pair) for pair in both_ways)
        if test.side:
            yield any(self._same_form(side, test.side) for side in sides)
        if test.states:
            yield any(all(map(self._same_form, pair, test.states)) for pair in both_ways)
        if test.term:
            wanted = abs(self.free.value(test.term))
            yield any(close(abs(term), wanted) for side in sides for term in self._terms_of(side))
        if test.finds:
            yield close(self.point.remembered(claim.left), self.point.remembered(test.finds))
        if test.finds and test.using:
            yield sum(names_in(side) <= test.using for side in sides) == 1
        if test.writes:
            written = self.free.value(test.writes)
            parts = (part for side in sides for part in walk(side) if isinstance(part, Quantity))
            yield any(close(self.free.value(part), written) for part in parts)
        for name in test.breaks:
            yield not holds(claim, self.knockouts[name])
        for name in test.survives:
            yield holds(claim, self.knockouts[name])

    def _terms_of(self, node: Node) -> list[Real]:
        if node not in self._terms:
            self._terms[node] = self.free.terms(node)
        return self._terms[node]

    def _same_form(self, first: Node, second: Node) -> bool:
        return same_terms(self._terms_of(first), self._terms_of(second))

    def _is_rewriting(self, side: Node, other: Node) -> bool:
        """Whether the side is log f expanded, or f as an exponential."""
        family = self.task.setting.family
        if family is None or names_in(side) & NOT_A_REWRITING:
            return False

        def holds_mean(node: Node) -> bool:
            return family.mean in self.judge.world.inputs(node)

        def is_settled(remainder: Node, unit: Real) -> bool:
            """Nothing is left over, or only what is free of the mean and stands with f itself."""
            moved = self.point.moved({family.mean: self.judge.points[1].values[family.mean]})
            value = self.point.value(remainder)
            is_beside_f = bool(names_in(other) & {"f", "l"})
            return close(value, unit) or (is_beside_f and close(value, moved.value(remainder)))

        if not is_expanded(side, holds_mean):
            return False
        if is_settled(Sum((side, Negative(Symbol("l")))), ZERO):
            return True
        ratio = Product((side, Divisor(Symbol("f"))))
        return is_exponential(side, holds_mean) and is_settled(ratio, ONE)


def share_earned(marked: Sequence[MarkedMilestone]) -> Fraction:
    return Fraction(sum(each.earned for each in marked), len(marked))


def sound_runs(chains: Sequence[Chain], is_sound: Mapping[Link, bool]) -> list[Chain]:
    runs = (groupby(chain, is_sound.__getitem__) for chain in chains)
    return [list(run) for groups in runs for sound, run in groups if sound]
