"""The slips made in exercises and mock exams, and whether each has since been put right."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, case, func, select

from study.learner.database import Records
from study.learner.tables.work import attempts, submissions, tries

_SLIP = tries.c.exercise_id, tries.c.slip
_SLIPS = (
    select(*_SLIP, func.count(tries.c.seed.distinct()), func.max(tries.c.made_at))
    .where(tries.c.learner_id == bindparam("learner"), tries.c.slip.is_not(None))
    .group_by(*_SLIP)
)


@dataclass(frozen=True)
class Slip:
    exercise_id: str
    name: str
    count: int  # the sets of numbers on which it was made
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
    mine, execute = tries.c.learner_id == records.learner_id, records.connection.execute
    part = tries.c.exercise_id, tries.c.part_id
    earned = case(((tries.c.marks > 0) & ~tries.c.helped, tries.c.made_at))
    by_seed = (
        select(*part, func.max(earned).label("at"))
        .where(mine)
        .group_by(*part, tries.c.seed)
        .having(func.count(tries.c.slip) == 0)
        .subquery()
    )
    which = by_seed.c.exercise_id, by_seed.c.part_id
    rows = execute(select(*which, func.max(by_seed.c.at)).group_by(*which))
    clean = {(exercise_id, part_id): at for exercise_id, part_id, at in rows}
    solved = _solved_without_a_slip(records)
    made = select(*part, tries.c.slip, func.max(tries.c.made_at))
    return {
        (exercise_id, name)
        for exercise_id, part_id, name, made_at in execute(
            made.where(mine, tries.c.slip.is_not(None)).group_by(*part, tries.c.slip)
        )
        if not any(
            at and at >= made_at
            for at in (clean.get((exercise_id, part_id)), solved.get(exercise_id))
        )
    }


def _solved_without_a_slip(records: Records) -> dict[str, datetime]:
    """When each exercise last was."""
    slipped = select(tries.c.slip).where(
        tries.c.learner_id == attempts.c.learner_id,
        tries.c.exercise_id == attempts.c.task_id,
        tries.c.seed == attempts.c.seed,
        tries.c.slip.is_not(None),
    )
    query = (
        select(attempts.c.task_id, func.max(submissions.c.made_at))
        .join_from(attempts, submissions, submissions.c.attempt_id == attempts.c.id)
        .where(attempts.c.learner_id == records.learner_id, attempts.c.kind == "exercise")
        .where(submissions.c.marks == submissions.c.out_of, ~submissions.c.helped)
        .where(~slipped.exists())
        .group_by(attempts.c.task_id)
    )
    return dict(records.connection.execute(query).all())
