"""Flashcard progress: the log of reviews, and the queue that follows from it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from study.learner.database import Records
from study.learner.scheduling import AGAIN, Memory, review, study_day
from study.learner.tables.reviews import cards, reviews


@dataclass(frozen=True)
class CardState:
    card_id: str
    version: int = 0  # an answer names the version it was given for, so it cannot count twice
    memory: Memory | None = None
    reviewed_at: datetime | None = None


@dataclass(frozen=True)
class Deck:
    """Some cards as they stand on one study day."""

    states: Sequence[CardState]
    day: date

    @property
    def new(self) -> list[CardState]:
        return [state for state in self.states if not state.memory]

    @property
    def due(self) -> list[CardState]:
        """Those seen longest ago come first, so a card just missed goes to the back."""
        due = [state for state in self.states if state.memory and state.memory.due_day <= self.day]
        return sorted(due, key=lambda state: state.reviewed_at or 0)

    @property
    def queue(self) -> list[CardState]:
        """Reviews, then new cards, then the cards missed today."""
        return sorted(
            self.due + self.new,
            key=lambda state: state.memory is not None and state.memory.last_day == self.day,
        )

    @property
    def days_to_next(self) -> int | None:
        days = [(state.memory.due_day - self.day).days for state in self.states if state.memory]
        return min((wait for wait in days if wait > 0), default=None)


@dataclass(frozen=True)
class Sitting:
    """The day's answers to some cards, less those undone."""

    answers: int
    missed: int
    last_card: str | None


def load_deck(records: Records, card_ids: Iterable[str], now: datetime) -> Deck:
    rows = records.connection.execute(select(cards).filter_by(learner_id=records.learner_id))
    stored = {
        row.card_id: CardState(
            row.card_id,
            row.version,
            row.due_day and Memory(row.stability, row.difficulty, row.last_day, row.due_day),
            row.reviewed_at,
        )
        for row in rows
    }
    return Deck([stored.get(card_id) or CardState(card_id) for card_id in card_ids], study_day(now))


def load_sitting(records: Records, card_ids: Collection[str], now: datetime) -> Sitting:
    today = _standing(_log(records, reviews.c.day == study_day(now)))
    today = sorted((row for row in today if row.card_id in card_ids), key=lambda row: row.made_at)
    missed = sum(row.grade == AGAIN for row in today)
    return Sitting(len(today), missed, today[-1].card_id if today else None)


def record(records: Records, card_id: str, version: int, grade: int | None, now: datetime) -> None:
    """Log a grade, or with None undo the last. A repeat or a stale tab changes nothing."""
    this_card = reviews.c.card_id == card_id
    log = _log(records, this_card)
    if version != len(log) or (grade is None and not _standing(log)):
        return
    key = {"learner_id": records.learner_id, "card_id": card_id}
    entry = key | {"version": version + 1}
    execute = records.connection.execute
    execute(reviews.insert(), entry | {"grade": grade, "day": study_day(now), "made_at": now})

    memory, state = None, {}
    for row in _standing(_log(records, this_card)):
        memory = review(memory, row.grade, row.day)
        state = asdict(memory) | {"reviewed_at": row.made_at}
    execute(cards.delete().filter_by(**key))
    execute(cards.insert(), entry | state)


def _log(records: Records, which: ColumnElement[bool]) -> Sequence[Row[*tuple[Any, ...]]]:
    query = select(reviews).filter_by(learner_id=records.learner_id).where(which)
    return records.connection.execute(query.order_by(reviews.c.card_id, reviews.c.version)).all()


def _standing(log: Iterable[Row[*tuple[Any, ...]]]) -> list[Row[*tuple[Any, ...]]]:
    """The reviews that no later entry undid."""
    standing = []
    for row in log:
        if row.grade is not None:
            standing.append(row)
        elif standing and standing[-1].card_id == row.card_id:
            standing.pop()
    return standing
