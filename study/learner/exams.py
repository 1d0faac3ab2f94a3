"""Mock exams: the paper, the answers as typed, and the clock."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import select

from study.learner.attempts import Answers
from study.learner.database import Records
from study.learner.tables.work import exams


@dataclass(frozen=True)
class Exam:
    seed: int
    language: str
    paper: list[list[dict[str, Any]]]
    answers: Answers
    out_of: int
    started_at: datetime
    finished_at: datetime | None = None
    marks: int | None = None  # found by the checker
    self_marks: int | None = None  # claimed against the marking points


_EXAMS = select(*(exams.c[field.name] for field in fields(Exam)))


def load_exams(records: Records) -> list[Exam]:
    """The latest first."""
    query = _EXAMS.filter_by(learner_id=records.learner_id).order_by(exams.c.started_at.desc())
    return [Exam(*row) for row in records.connection.execute(query)]


def load_exam(records: Records, seed: int) -> Exam | None:
    query = _EXAMS.filter_by(learner_id=records.learner_id, seed=seed)
    row = records.connection.execute(query).first()
    return Exam(*row) if row else None


def save_exam(records: Records, exam: Exam, now: datetime) -> None:
    key, execute = {"learner_id": records.learner_id, "seed": exam.seed}, records.connection.execute
    values = asdict(exam) | {"updated_at": now}
    if not execute(exams.update().filter_by(**key).values(values)).rowcount:
        execute(exams.insert(), key | values)
