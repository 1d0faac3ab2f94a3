"""Work on derivations and exercises: the draft as typed, and each time it was checked."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import case, func, select

from study.learner.database import Records
from study.learner.tables.work import attempts, submissions

# What each box holds, by its name. A derivation has one: its lines, joined by newlines.
Answers = dict[str, str]


@dataclass(frozen=True)
class TaskKey:
    kind: Literal["derivation", "guided", "exercise"]
    task_id: str
    seed: int = 0


@dataclass(frozen=True)
class Attempt:
    numbers: dict[str, Any] = field(default_factory=dict)
    draft: Answers = field(default_factory=dict)
    checked: Answers = field(default_factory=dict)  # the latest submission
    hints: int = 0
    solution_seen: bool = False
    self_marked: bool = False  # the latest submission


@dataclass(frozen=True)
class Score:
    marks: int
    out_of: int
    self_marked: bool = False  # claimed against the model answer, not found by the checker


@dataclass(frozen=True)
class Standing:
    """How an attempt stands, for lists of tasks. It has no marks until it is checked."""

    key: TaskKey
    best_marks: int | None
    out_of: int | None
    checker_marks: int | None  # the best that was not self-marked

    @property
    def complete(self) -> bool:
        return self.best_marks is not None and self.best_marks == self.out_of


def load_attempt(records: Records, key: TaskKey) -> Attempt | None:
    row = records.connection.execute(select(attempts).filter_by(**_row_key(records, key))).first()
    if not row:
        return None
    _, checked, self_marked = _latest_submission(records, row.id)
    return Attempt(row.numbers, row.draft, checked, row.hints, row.solution_seen, self_marked)


def save_attempt(records: Records, key: TaskKey, attempt: Attempt, now: datetime) -> None:
    """Store the draft and the help taken. The numbers are stored once and never change."""
    row_key, execute = _row_key(records, key), records.connection.execute
    values = {
        "draft": attempt.draft,
        "hints": attempt.hints,
        "solution_seen": attempt.solution_seen,
        "updated_at": now,
    }
    if not execute(attempts.update().filter_by(**row_key).values(values)).rowcount:
        execute(attempts.insert(), row_key | values | {"numbers": attempt.numbers})


def submit(records: Records, key: TaskKey, score: Score, now: datetime) -> None:
    """Log the saved draft as checked. Checking the same answers again is not a further try."""
    row = records.connection.execute(select(attempts).filter_by(**_row_key(records, key))).one()
    count, checked, self_marked = _latest_submission(records, row.id)
    if row.draft != checked or (score.self_marked and not self_marked):
        records.connection.execute(
            submissions.insert().values(
                learner_id=records.learner_id,
                attempt_id=row.id,
                number=count + 1,
                answers=row.draft,
                **asdict(score),
                helped=row.hints > 0 or row.solution_seen or key.kind == "guided",
                made_at=now,
            )
        )


def load_standings(records: Records) -> list[Standing]:
    """Every attempt, the one last worked on first."""
    by_checker = case((~submissions.c.self_marked, submissions.c.marks))
    best = func.max(submissions.c.marks), func.max(submissions.c.out_of), func.max(by_checker)
    query = (
        select(attempts.c.kind, attempts.c.task_id, attempts.c.seed, *best)
        .select_from(attempts.outerjoin(submissions, submissions.c.attempt_id == attempts.c.id))
        .where(attempts.c.learner_id == records.learner_id)
        .group_by(attempts.c.id)
        .order_by(attempts.c.updated_at.desc())
    )
    return [
        Standing(TaskKey(kind, task_id, seed), *marks)
        for kind, task_id, seed, *marks in records.connection.execute(query)
    ]


def _row_key(records: Records, key: TaskKey) -> dict[str, Any]:
    return asdict(key) | {"learner_id": records.learner_id}


def _latest_submission(records: Records, attempt_id: int) -> tuple[int, Answers, bool]:
    query = select(submissions).filter_by(attempt_id=attempt_id)
    row = records.connection.execute(query.order_by(submissions.c.number.desc()).limit(1)).first()
    return (row.number, row.answers, row.self_marked) if row else (0, {}, False)
