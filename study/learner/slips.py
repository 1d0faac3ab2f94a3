"""The slips made in exercises and mock exams, and whether each has since been put right."""

from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Exists, Integer, Select, bindparam, exists, func, select

from study.learner.database import Records
from study.learner.tables.work import attempts, submissions, tries

_LEARNER = bindparam("learner", type_=Integer)
_SLIP = tries.c.exercise_id, tries.c.slip
_SLIPS = (
    select(*_SLIP, func.count(tries.c.seed.distinct()), func.max(tries.c.made_at))
    .where(tries.c.learner_id == _LEARNER, tries.c.slip.is_not(None))
    .group_by(*_SLIP)
)


class Slip(NamedTuple):
    exercise_id: str
    name: str
    times: int  # the sets of numbers on which it was made
    made_at: datetime  # the latest time


def load_slips(records: Records) -> list[Slip]:
    """The latest first."""
    rows = records.connection.execute(_SLIPS, {"learner": records.learner_id})
    slips = (Slip(*row) for row in rows)
    return sorted(slips, key=lambda slip: (slip.made_at, slip.exercise_id, slip.name), reverse=True)


def load_open_slips(records: Records) -> set[tuple[str, str]]:
    """The exercise and name of each slip that has not been put right on other numbers.

    It is put right by earning marks, unaided and with no slip, in the part where it was made.
    Some parts come only with some numbers, so full marks with no slip put every slip right.
    """
    rows = records.connection.execute(_open_slips(), {"learner": records.learner_id})
    return {(exercise_id, name) for exercise_id, name in rows}


@cache  # building it takes longer than running it
def _open_slips() -> Select[Any, Any]:
    part = tries.c.exercise_id, tries.c.part_id
    made = (
        select(*part, tries.c.slip, func.max(tries.c.made_at).label("made_at"))
        .where(tries.c.learner_id == _LEARNER, tries.c.slip.is_not(None))
        .group_by(*part, tries.c.slip)
        .subquery()
    )
    later = tries.alias()
    earned = exists().where(
        later.c.learner_id == _LEARNER,
        later.c.exercise_id == made.c.exercise_id,
        later.c.part_id == made.c.part_id,
        later.c.made_at >= made.c.made_at,
        later.c.marks > 0,
        ~later.c.helped,
        ~_slipped(later.c.exercise_id, later.c.seed).where(tries.c.part_id == later.c.part_id),
    )
    solved = exists().where(
        attempts.c.learner_id == _LEARNER,
        attempts.c.kind == "exercise",
        attempts.c.task_id == made.c.exercise_id,
        submissions.c.attempt_id == attempts.c.id,
        submissions.c.made_at >= made.c.made_at,
        submissions.c.marks == submissions.c.out_of,
        ~submissions.c.helped,
        ~_slipped(attempts.c.task_id, attempts.c.seed),
    )
    return select(made.c.exercise_id, made.c.slip).where(~earned, ~solved)


def _slipped(exercise_id: ColumnElement[str], seed: ColumnElement[int]) -> Exists:
    return exists().where(
        tries.c.learner_id == _LEARNER,
        tries.c.exercise_id == exercise_id,
        tries.c.seed == seed,
        tries.c.slip.is_not(None),
    )
