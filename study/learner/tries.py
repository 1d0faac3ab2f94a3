"""The marks that each part of an exercise earned, try by try, and the slips that were made."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select

from study.learner.database import Records
from study.learner.tables.work import tries
from study.marking.answers import MarkedPart
from study.marking.parts import Part


@dataclass(frozen=True)
class Try:
    part_id: str
    marks: int
    out_of: int
    slip: str | None = None
    self_marked: bool = False
    helped: bool = False  # its hint or the worked solution had been seen


def tries_among(
    parts: Iterable[Part], marked: Mapping[str, MarkedPart], helped: Container[str] = ()
) -> Iterator[Try]:
    """An answer that could not be read, or that is not finished, is not a try."""
    for part in parts:
        if (mark := marked.get(part.id)) and mark.is_a_try:
            by_self = mark.verdict == "self_marked"
            yield Try(part.id, mark.marks, part.marks, mark.slip, by_self, part.id in helped)


def record_tries(
    records: Records, exercise_id: str, seed: int, made: Iterable[Try], now: datetime
) -> None:
    if not (made := list(made)):
        return
    key = {"learner_id": records.learner_id, "exercise_id": exercise_id, "seed": seed}
    counts = select(tries.c.part_id, func.count()).filter_by(**key).group_by(tries.c.part_id)
    before = dict(records.connection.execute(counts).all())
    rows = [
        key | asdict(each) | {"number": before.get(each.part_id, 0) + 1, "made_at": now}
        for each in made
    ]
    records.connection.execute(tries.insert(), rows)
