"""Where the learner has got to in the text."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import bindparam, select

from study.learner.database import Records
from study.learner.tables.reading import readings

# Built once, as every page of the course runs them.
_MINE = readings.c.learner_id == bindparam("learner")
_ALL = select(readings).where(_MINE).order_by(readings.c.updated_at)
_UPDATE = readings.update().where(_MINE, readings.c.section_id == bindparam("section"))


@dataclass(frozen=True)
class Reading:
    passage: str
    finished: bool


def load_readings(records: Records) -> dict[str, Reading]:
    """By section, from the one read longest ago to the latest."""
    rows = records.connection.execute(_ALL, {"learner": records.learner_id})
    return {row.section_id: Reading(row.passage, row.finished) for row in rows}


def save_reading(records: Records, section_id: str, reading: Reading, now: datetime) -> None:
    values, execute = asdict(reading) | {"updated_at": now}, records.connection.execute
    learner = records.learner_id
    if not execute(_UPDATE, values | {"learner": learner, "section": section_id}).rowcount:
        execute(readings.insert(), values | {"learner_id": learner, "section_id": section_id})
