"""Work on derivations and exercises: the draft as typed, and each time it was checked."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import bindparam, case, func, select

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


# Built once, since building a statement takes longer than running it and drafts are saved often.
_KEY = ("learner_id", "kind", "task_id", "seed")
_THIS_ATTEMPT = [attempts.c[name] == bindparam(f"its_{name}") for name in _KEY]
_UPDATE = attempts.update().where(*_THIS_ATTEMPT)
_WITH_LATEST_SUBMISSION = (
    select(attempts, submissions.c.number, submissions.c.answers, submissions.c.self_marked)
    .select_from(attempts.outerjoin(submissions, submissions.c.attempt_id == attempts.c.id))
    .where(*_THIS_ATTEMPT)
    .order_by(submissions.c.number.desc())
    .limit(1)
)


def load_attempt(records: Records, key: TaskKey) -> Attempt | None:
    if not (row := records.connection.execute(_WITH_LATEST_SUBMISSION, _its(records, key)).first()):
        return None
    checked, self_marked = row.answers or {}, bool(row.self_marked)
    return Attempt(row.numbers, row.draft, checked, row.hints, row.solution_seen, self_marked)


def save_attempt(records: Records, key: TaskKey, attempt: Attempt, now: datetime) -> None:
    """Store the draft and the help taken. The numbers are stored once and never change."""
    values = {
        "draft": attempt.draft,
        "hints": attempt.hints,
        "solution_seen": attempt.solution_seen,
        "updated_at": now,
    }
    if not records.connection.execute(_UPDATE, _its(records, key) | values).rowcount:
        values |= {"numbers": attempt.numbers}
        records.connection.execute(attempts.insert(), _row_key(records, key) | values)


def submit(records: Records, key: TaskKey, score: Score, now: datetime) -> bool:
    """Log the saved draft as checked. False if these answers already were: that is no new try."""
    row = records.connection.execute(_WITH_LATEST_SUBMISSION, _its(records, key)).one()
    if row.draft == (row.answers or {}) and (row.self_marked or not score.self_marked):
        return False
    values = {
        "learner_id": records.learner_id,
        "attempt_id": row.id,
        "number": (row.number or 0) + 1,
        "answers": row.draft,
        "helped": row.hints > 0 or row.solution_seen or key.kind == "guided",
        "made_at": now,
    }
    records.connection.execute(submissions.insert(), values | asdict(score))
    return True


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


def _its(records: Records, key: TaskKey) -> dict[str, Any]:
    return {f"its_{name}": value for name, value in _row_key(records, key).items()}
