"""How much a learner has stored, to show what an import or a reset did."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, func, select

from study.learner.database import Records
from study.learner.tables.lab import lab_files
from study.learner.tables.own_cards import own_cards
from study.learner.tables.reading import readings
from study.learner.tables.reviews import reviews
from study.learner.tables.work import attempts, exams


@dataclass(frozen=True)
class Summary:
    sections: int
    reviews: int
    tasks: int
    exams: int
    own_cards: int
    lab_files: int


def load_summary(records: Records) -> Summary:
    def count(table: Table, *which: ColumnElement[bool]) -> int:
        query = select(func.count()).where(table.c.learner_id == records.learner_id, *which)
        return records.connection.execute(query).scalar_one()

    graded = select(2 * func.count(reviews.c.grade) - func.count())  # an undo takes one away
    return Summary(
        sections=count(readings, readings.c.finished),
        reviews=records.connection.scalar(graded.filter_by(learner_id=records.learner_id)) or 0,
        tasks=count(attempts),
        exams=count(exams),
        own_cards=count(own_cards, ~own_cards.c.deleted),
        lab_files=count(lab_files),
    )
