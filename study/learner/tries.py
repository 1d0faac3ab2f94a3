"""The marks that each part of an exercise earned, try by try, and the slips that were made."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select

from study.learner.database import Records
from study.learner.tables.work import tries


@dataclass(frozen=True)
class Try:
    part_id: str
    marks: int
    out_of: int
    slip: str | None = None
    self_marked: bool = False
    helped: bool = False  # the worked solution had been seen


def record_tries(
    records: Records, exercise_id: str, seed: int, made: Iterable[Try], now: datetime
) -> None:
    key = {"learner_id": records.learner_id, "exercise_id": exercise_id, "seed": seed}
    counts = select(tries.c.part_id, func.count()).filter_by(**key).group_by(tries.c.part_id)
    before = dict(records.connection.execute(counts).all())
    rows = [
        key | asdict(each) | {"number": before.get(each.part_id, 0) + 1, "made_at": now}
        for each in made
    ]
    if rows:
        records.connection.execute(tries.insert(), rows)
