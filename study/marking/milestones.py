"""Which steps a script has shown. Any two expressions in a true run of a chain form a claim."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from study.marking.form import FreePoint, among, is_expanded, is_exponential, mixes_in_a_power
from study.marking.script import Chain, Link
from study.marking.task import ClaimTest, DerivationTask, Milestone, Scheme
from study.marking.truth import STEPS_PER_COMPARISON, Judge, holds
from study.notation.arithmetic import ONE, ZERO, Real, TooLarge, Undefined, close
from study.notation.indices import OBSERVATION, free_indices, places
from study.notation.tree import (
    Divisor,
    Negative,
    Node,
    Product,
    Sum,
    Symbol,
    names_in,
)
from study.notation.world import Undecidable, WorldPoint

# Quoting the density, or the general form, rewrites nothing.
NOT_A_REWRITING = {"f", "l", "b"}


@dataclass(frozen=True)
class MarkedMilestone:
    milestone: Milestone
    earned: bool


class StepFinder:
    def __init__(
        self, task: DerivationTask, judge: Judge, sound: Sequence[Chain], words: str
    ) -> None:
        """`sound` holds the runs of true links, and `words` the script's prose."""
        self.task = task
        self.judge = judge
        self.sound = sound
        self.words = words
        self.point = judge.points[0]
        self.free = FreePoint(task.setting.kept, judge.work)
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

    def has_working(self) -> bool:
        """Whether more than the result is shown: a milestone, or two links that say something."""
        milestones = {each.id for scheme in self.task.schemes for each in scheme.milestones}
        if any(map(self._first_line, sorted(milestones - set(self.task.goal)))):
            return True
        runs = (run for run in self.sound if not self._is_goal(run[0]))
        links = (link for run in runs for link in run if not self._is_goal(link))
        return sum(not self.free.have_same_terms(*link.sides) for link in links) > 1

    def is_shown_on(self, line: int, step: str) -> bool:
        return any(self._shows(claim, step) for claim in self._claims if claim.line == line)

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
            claims = (claim for claim in self._claims if claim.line >= earliest)
            lines = (claim.line for claim in claims if self._shows(claim, step))
            self._lines[step, earliest] = next(lines, None)
        return self._lines[step, earliest]

    def _shows(self, claim: Link, step: str) -> bool:
        tests = (test for test in self.task.steps[step] if all(map(self._first_line, test.needs)))
        return any(self._passes(claim, test) for test in tests)

    def _is_goal(self, claim: Link) -> bool:
        tests = (test for step in self.task.goal for test in self.task.steps[step])
        return any(self._passes(claim, test) for test in tests)

    @cached_property
    def _claims(self) -> list[Link]:
        goals = [test for step in self.task.goal for test in self.task.steps[step] if test.states]
        claims: list[Link] = []
        for run in self.sound:
            # Arguing onwards from the goal proves nothing.
            opens_with_goal = any(self._passes(run[0], goal) for goal in goals)
            for end in range(1, 2 if opens_with_goal else len(run) + 1):
                self.judge.work.spend(end * end // 8 + end)
                claims += filter(None, (_spanning(run[start:end]) for start in range(end)))
        return sorted(claims, key=lambda claim: claim.line)

    def _passes(self, claim: Link, test: ClaimTest) -> bool:
        self.judge.work.spend(STEPS_PER_COMPARISON + claim.size)
        try:
            return all(self._conditions(claim, test))
        except (Undefined, Undecidable, TooLarge):
            return False

    def _conditions(self, claim: Link, test: ClaimTest) -> Iterator[bool]:
        """Cheapest first; the caller stops at the first that fails."""
        yield claim.is_equation != bool(test.compares)
        names = claim.names | claim.functions
        yield test.mentions <= names and test.without.isdisjoint(names)
        yield bool(re.search(test.words, self.words, re.IGNORECASE))
        yield from self._form_conditions(claim, test)
        yield from self._value_conditions(claim, test)

    def _form_conditions(self, claim: Link, test: ClaimTest) -> Iterator[bool]:
        free, sides = self.free, claim.sides
        both_ways = sides, sides[::-1]
        if test.role:
            head = Symbol(test.role)
            yield any(one == head and names_in(other) <= test.using for one, other in both_ways)
        elif test.using:
            yield sum(names_in(side) <= test.using for side in sides) == 1
        if test.rewrites:
            yield any(self._is_rewriting(*pair) for pair in both_ways)
        if test.states:
            yield any(all(map(free.have_same_terms, pair, test.states)) for pair in both_ways)
        for wanted in test.side:
            yield any(free.have_same_terms(side, wanted) for side in sides)
        for wanted in test.term:
            term = free.number(wanted)
            yield any(among(sign * term, free.terms(side)) for side in sides for sign in (1, -1))
        for wanted in test.terms:
            yield any(free.includes(side, wanted) for side in sides)
        for wanted in test.writes:
            yield any(among(free.number(wanted), free.parts(side)) for side in sides)
        for unwanted in test.unlike:
            yield not any(free.have_same_terms(side, unwanted) for side in sides)
        for unwanted in test.no_multiple_of:
            yield not any(free.is_multiple(side, unwanted) for side in sides)

    def _value_conditions(self, claim: Link, test: ClaimTest) -> Iterator[bool]:
        points = [self.point, *self.judge.special_points(claim)]
        point = next((each for each in points[:-1] if holds(claim, each)), points[-1])
        if test.special is not None:
            yield test.special == (point is not self.point)
        for wanted in test.finds:
            yield close(point.remembered(claim.right), point.remembered(wanted))
        gap = Sum((claim.left, Negative(claim.right)))
        for wanted in test.compares:
            yield any(close(abs(at.remembered(gap)), abs(at.remembered(wanted))) for at in points)
        for name in test.breaks:
            yield not self._survives(claim, name, point)
        for name in test.survives:
            yield self._survives(claim, name, point)

    def _survives(self, claim: Link, knockout: str, point: WorldPoint) -> bool:
        """In every entry of a matrix, since a knock-out may touch only one."""
        letters = (free_indices(claim.left) | free_indices(claim.right)) - {OBSERVATION}
        entries = places(point.world.indices, letters if len(letters) > 1 else frozenset())
        return all(holds(claim, self.judge.knocked_out(knockout, point, at)) for at in entries)

    def _is_rewriting(self, side: Node, other: Node) -> bool:
        """Whether the side is log f expanded, or f as an exponential."""
        if names_in(side) & NOT_A_REWRITING:
            return False
        mean = self.task.setting.world.parameters[0]

        def holds_mean(node: Node) -> bool:
            return mean in self.judge.world.inputs(node)

        def is_settled(remainder: Node, unit: Real) -> bool:
            """Nothing is left over, or only what is free of the mean and stands with f itself."""
            moved = self.point.moved({mean: self.judge.points[1].values[mean]})
            value = self.point.value(remainder)
            is_beside_f = bool(names_in(other) & {"f", "l"})
            is_nothing = all(close(at.value(remainder), unit) for at in self.judge.points)
            return is_nothing or (is_beside_f and close(value, moved.value(remainder)))

        if not is_expanded(side, holds_mean) or mixes_in_a_power(side, holds_mean):
            return False
        if is_settled(Sum((side, Negative(Symbol("l")))), ZERO):
            return True
        ratio = Product((side, Divisor(Symbol("f"))))
        return is_exponential(side, holds_mean) and is_settled(ratio, ONE)


def _spanning(links: Chain) -> Link | None:
    """What a stretch of a chain says about its two ends."""
    signs = {link.relation for link in links} - {"="}
    if "≠" in signs or len({sign[0] for sign in signs}) > 1:
        return None
    relation = min(signs, default="=")
    if relation == "=" and any(link.is_up_to_a_constant for link in links):
        relation = "∝"
    return replace(links[-1], left=links[0].left, relation=relation, is_formula=False)


def share_earned(marked: Sequence[MarkedMilestone]) -> Fraction:
    return Fraction(sum(each.earned for each in marked), len(marked))


def sound_runs(chains: Sequence[Chain], is_sound: Mapping[Link, bool]) -> list[Chain]:
    runs = (groupby(chain, is_sound.__getitem__) for chain in chains)
    return [list(run) for groups in runs for sound, run in groups if sound]
