"""How well each section is known, from its cards, exercises and derivations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from statistics import fmean

from sqlalchemy import bindparam, func, select, tuple_

from study.course import Exercise, Section
from study.learner.database import Records
from study.learner.deck import CardState
from study.learner.scheduling import recall
from study.learner.tables.work import attempts, submissions, tries
from study.marking.parts import ExplainPart

SETTLED = 7  # days of stability at which a card counts in full

_PART = tries.c.exercise_id, tries.c.self_marked, tries.c.part_id
_COUNTS = (
    tries.c.learner_id == bindparam("learner"),
    tries.c.self_marked | ((tries.c.number == 1) & ~tries.c.helped),
)
_LATEST = select(*_PART, func.max(tries.c.made_at)).where(*_COUNTS).group_by(*_PART)
_LATEST_FIRST_TRIES = (
    select(*_PART, tries.c.marks, tries.c.out_of)
    .where(*_COUNTS, tuple_(*_PART, tries.c.made_at).in_(_LATEST.correlate(None)))
    .order_by(tries.c.number)
)


@dataclass(frozen=True)
class Marks:
    earned: int = 0
    out_of: int = 0

    @property
    def share(self) -> float:
        return self.earned / self.out_of if self.out_of else 0.0


@dataclass(frozen=True)
class Evidence:
    """The marks that count, each by its task and by whether the learner gave them."""

    exercises: dict[tuple[str, bool], dict[str, Marks]]  # then by part
    derivations: dict[tuple[str, bool], Marks]

    def in_exercise(self, exercise: Exercise, self_marked: bool = False) -> Marks:
        """Over the parts that were tried, less any that have been retired."""
        parts, blocks = self.exercises.get((exercise.id, self_marked), {}), exercise.blocks["en"]
        return _total(marks for part, marks in parts.items() if f"part {part}" in blocks)

    def share_of(self, exercise: Exercise) -> float:
        """A part not yet tried counts as no marks."""
        tried = self.in_exercise(exercise)
        return tried.earned and tried.earned / max(tried.out_of, _marks_for_the_checker(exercise))


@dataclass(frozen=True)
class Mastery:
    """Each share is from 0 to 1, or None if the section has nothing of that kind."""

    section: Section
    cards: float | None
    exercises: float | None
    derivations: float | None
    self_marked: Marks  # no part of the shares
    marked: bool  # whether the checker has marked anything in it

    @property
    def overall(self) -> float:
        shares = self.cards, self.exercises, self.derivations
        return _mean(share for share in shares if share is not None) or 0.0


def mastery_of(
    section: Section, cards: Sequence[CardState], day: date, evidence: Evidence
) -> Mastery:
    def derivations(self_marked: bool) -> list[Marks]:
        return [evidence.derivations.get((t.id, self_marked), Marks()) for t in section.derivations]

    def exercises(self_marked: bool) -> list[Marks]:
        return [evidence.in_exercise(exercise, self_marked) for exercise in section.exercises]

    return Mastery(
        section,
        cards=_mean(_strength(card, day) for card in cards if not card.suspended),
        exercises=_mean(map(evidence.share_of, section.exercises)),
        derivations=_mean(marks.share for marks in derivations(False)),
        self_marked=_total(exercises(True) + derivations(True)),
        marked=_total(exercises(False) + derivations(False)).out_of > 0,
    )


def weakest_exercise(exercises: Sequence[Exercise], evidence: Evidence) -> Exercise:
    """The one in which most marks were lost, or else the one least done."""

    def rank(exercise: Exercise) -> tuple[int, float]:
        marks = evidence.in_exercise(exercise)
        return marks.earned - marks.out_of, evidence.share_of(exercise)

    return min(exercises, key=rank)


def load_evidence(records: Records) -> Evidence:
    return Evidence(_latest_first_tries(records), _best_derivations(records))


def _latest_first_tries(records: Records) -> dict[tuple[str, bool], dict[str, Marks]]:
    """For each part, the first unaided try on the latest numbers; or the latest self-marking."""
    found: dict[tuple[str, bool], dict[str, Marks]] = defaultdict(dict)
    rows = records.connection.execute(_LATEST_FIRST_TRIES, {"learner": records.learner_id})
    for exercise, by_self, part, marks, out_of in rows.all():
        found[exercise, by_self][part] = Marks(marks, out_of)
    return found


def _best_derivations(records: Records) -> dict[tuple[str, bool], Marks]:
    """A derivation is checked line by line, so its attempt is all that came before any help."""
    task = attempts.c.task_id, submissions.c.self_marked
    query = (
        select(*task, func.max(submissions.c.marks), func.max(submissions.c.out_of))
        .join_from(attempts, submissions, submissions.c.attempt_id == attempts.c.id)
        .where(attempts.c.learner_id == records.learner_id, attempts.c.kind == "derivation")
        .where(submissions.c.self_marked | ~submissions.c.helped)
        .group_by(*task)
    )
    rows = records.connection.execute(query)
    return {(task_id, self_marked): Marks(*marks) for task_id, self_marked, *marks in rows}


def _strength(card: CardState, day: date) -> float:
    """Recall alone would be 100% for any card seen today, even one that was missed."""
    return recall(card.memory, day) * min(card.memory.stability / SETTLED, 1) if card.memory else 0


@cache
def _marks_for_the_checker(exercise: Exercise) -> int:
    parts = exercise.pose(0).question.parts
    return sum(part.marks for part in parts if not isinstance(part, ExplainPart))


def _total(marks: Iterable[Marks]) -> Marks:
    all_marks = list(marks)
    return Marks(sum(each.earned for each in all_marks), sum(each.out_of for each in all_marks))


def _mean(shares: Iterable[float]) -> float | None:
    return fmean(all_shares) if (all_shares := list(shares)) else None
