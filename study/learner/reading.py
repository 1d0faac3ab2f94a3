"""Where the learner has got to in the text."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select

from study.learner.database import Records
from study.learner.tables.reading import readings


@dataclass(frozen=True)
class Reading:
    passage: str
    finished: bool


def load_readings(records: Records) -> dict[str, Reading]:
    """By section, from the one read longest ago to the latest."""
    query = select(readings).filter_by(learner_id=records.learner_id).order_by("updated_at")
    rows = records.connection.execute(query)
    return {row.section_id: Reading(row.passage, row.finished) for row in rows}


def save_reading(records: Records, section_id: str, reading: Reading, now: datetime) -> None:
    key = {"learner_id": records.learner_id, "section_id": section_id}
    records.connection.execute(readings.delete().filter_by(**key))
    records.connection.execute(readings.insert(), key | asdict(reading) | {"updated_at": now})
