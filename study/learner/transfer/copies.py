"""A learner's own copies of their progress, from before each import or reset, to go back to.

They are rows, not files, so that they work on either database and reach no other learner.
"""

import zlib
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from study.learner.database import Records
from study.learner.tables.copies import copies
from study.learner.transfer.rows import Progress
from study.learner.transfer.writing import write_export

MOST_KEPT = 10


@dataclass(frozen=True)
class Copy:
    number: int
    occasion: str
    made_at: datetime


def load_copies(records: Records) -> list[Copy]:
    """The latest first."""
    query = select(*copies.c["number", "occasion", "made_at"]).order_by(copies.c.number.desc())
    return [
        Copy(*row)
        for row in records.connection.execute(query.filter_by(learner_id=records.learner_id))
    ]


def keep_copy(records: Records, progress: Progress, occasion: str, now: datetime) -> None:
    number = 1 + max((copy.number for copy in load_copies(records)), default=0)
    mine, execute = {"learner_id": records.learner_id}, records.connection.execute
    content = zlib.compress(write_export(progress, now), level=1)
    row = {"number": number, "occasion": occasion, "content": content, "made_at": now}
    execute(copies.insert(), mine | row)
    execute(copies.delete().filter_by(**mine).where(copies.c.number <= number - MOST_KEPT))


def copy_as_export(records: Records, number: int) -> bytes | None:
    query = select(copies.c.content).filter_by(learner_id=records.learner_id, number=number)
    content = records.connection.scalar(query)
    return zlib.decompress(content) if content else None
