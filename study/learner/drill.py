"""Flashcard progress as it is stored: the log of reviews, and each card's state."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from study.learner.database import Records
from study.learner.deck import CardState, Deck
from study.learner.planning import DAY
from study.learner.plans import load_plan
from study.learner.scheduling import AGAIN, Memory, study_day
from study.learner.tables.reviews import cards, reviews, suspensions

AnyRow = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Sitting:
    """The day's answers to some cards, less those undone."""

    cards: int
    missed: Sequence[str]  # the cards that were graded Again at least once
    last_card: str | None


def load_deck(records: Records, card_ids: Iterable[str], now: datetime) -> Deck:
    mine, execute = {"learner_id": records.learner_id}, records.connection.execute
    stored = {row.card_id: _state(row) for row in execute(select(cards).filter_by(**mine))}
    for row in execute(select(suspensions.c.card_id).filter_by(**mine, suspended=True)):
        state = stored.get(row.card_id) or CardState(row.card_id)
        stored[row.card_id] = replace(state, suspended=True)
    states = [stored.get(card_id) or CardState(card_id) for card_id in card_ids]
    return Deck(states, today(records, now), load_plan(records))


def load_sitting(records: Records, card_ids: Collection[str], day: date) -> Sitting:
    answers = _standing(_log(records, reviews.c.day == day))
    answers = sorted((row for row in answers if row.card_id in card_ids), key=lambda r: r.made_at)
    missed = dict.fromkeys(row.card_id for row in answers if row.grade == AGAIN)
    last_card = answers[-1].card_id if answers else None
    return Sitting(len({row.card_id for row in answers}), list(missed), last_card)


def today(records: Records, now: datetime) -> date:
    """The study day. A flight west does not take the learner back to a day already left."""
    day = study_day(now)
    begun = select(cards.c.card_id).filter_by(learner_id=records.learner_id, last_day=day + DAY)
    return day + DAY if records.connection.execute(begun.limit(1)).first() else day


def record(records: Records, card_id: str, version: int, grade: int | None, now: datetime) -> None:
    """Log a grade, or with None undo the last. A repeat or a stale tab changes nothing."""
    key = {"learner_id": records.learner_id, "card_id": card_id}
    execute = records.connection.execute
    row = execute(select(cards).filter_by(**key)).first()
    state = _state(row) if row else CardState(card_id)
    if version != state.version or (grade is None and not state.memory):
        return
    day = today(records, now)
    entry = {"version": version + 1, "grade": grade, "day": day, "made_at": now}
    execute(reviews.insert(), key | entry)
    if grade is None:
        state = _replay(_log(records, reviews.c.card_id == card_id))
    else:
        state = state.answered(grade, day, now)
    execute(cards.delete().filter_by(**key))
    execute(cards.insert(), _row(records, state))


def suspend(records: Records, card_id: str, suspended: bool, now: datetime) -> None:
    key = {"learner_id": records.learner_id, "card_id": card_id}
    records.connection.execute(suspensions.delete().filter_by(**key))
    records.connection.execute(
        suspensions.insert(), key | {"suspended": suspended, "updated_at": now}
    )


def rebuild_cards(records: Records) -> None:
    """Work out every card's state afresh from the log, as is needed once logs are merged."""
    logs = groupby(_log(records), key=lambda row: row.card_id)
    rows = [_row(records, _replay(list(log))) for _, log in logs]
    records.connection.execute(cards.delete().filter_by(learner_id=records.learner_id))
    if rows:
        records.connection.execute(cards.insert(), rows)


def _replay(log: Sequence[AnyRow]) -> CardState:
    state = CardState(log[-1].card_id)
    for row in _standing(log):
        state = state.answered(row.grade, row.day, row.made_at)
    return replace(state, version=log[-1].version)


def _state(row: AnyRow) -> CardState:
    memory = row.due_day and Memory(row.stability, row.difficulty, row.last_day, row.due_day)
    earlier = row.earlier_last_day, row.earlier_due_day
    return CardState(row.card_id, row.version, memory, row.reviewed_at, *earlier)


def _row(records: Records, state: CardState) -> dict[str, Any]:
    memory = asdict(state.memory) if state.memory else {}
    values = asdict(state) | memory | {"learner_id": records.learner_id}
    return {column.name: values.get(column.name) for column in cards.c}


def _log(records: Records, *which: ColumnElement[bool]) -> list[AnyRow]:
    """By card and version. Asked to sort, SQLite would pass over the index on the day."""
    query = select(reviews).filter_by(learner_id=records.learner_id).where(*which)
    return sorted(records.connection.execute(query), key=lambda row: (row.card_id, row.version))


def _standing(log: Iterable[AnyRow]) -> list[AnyRow]:
    """The reviews that no later entry undid."""
    standing = []
    for row in log:
        if row.grade is not None:
            standing.append(row)
        elif standing and standing[-1].card_id == row.card_id:
            standing.pop()
    return standing
