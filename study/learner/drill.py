"""Flashcard progress as it is stored: the log of reviews, and each card's state."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, select

from study.learner.database import Records
from study.learner.deck import CardState, Deck
from study.learner.planning import DAY
from study.learner.plans import load_plan
from study.learner.scheduling import AGAIN, Memory, study_day
from study.learner.tables.reviews import cards, reviews, suspensions

AnyRow = Row[*tuple[Any, ...]]

# These run for every card that is graded, and building a statement costs more than running it.
_STATE = ["card_id", "version", *Memory._fields, "reviewed_at"]
_STATE += ["earlier_last_day", "earlier_due_day"]
_MINE = cards.c.learner_id == bindparam("learner")
_THIS_CARD = cards.c.card_id == bindparam("card")
_STATES = select(*(cards.c[name] for name in _STATE)).where(_MINE)
_ONE_STATE = _STATES.where(_THIS_CARD)
_UPDATE_STATE = cards.update().where(_MINE, _THIS_CARD)
_ANY_ON_DAY = select(cards.c.card_id).where(_MINE, cards.c.last_day == bindparam("day")).limit(1)
_SUSPENDED = select(suspensions.c.card_id).where(
    suspensions.c.learner_id == bindparam("learner"), suspensions.c.suspended
)


@dataclass(frozen=True)
class Sitting:
    """The day's answers to some cards, less those undone."""

    cards: int
    missed: Sequence[str]  # the cards that were graded Again at least once


def load_deck(records: Records, card_ids: Iterable[str], now: datetime) -> Deck:
    mine, execute = {"learner": records.learner_id}, records.connection.execute
    stored = {row[0]: _state(row) for row in execute(_STATES, mine).all()}
    for (card_id,) in execute(_SUSPENDED, mine):
        stored[card_id] = (stored.get(card_id) or CardState(card_id))._replace(suspended=True)
    states = [stored.get(card_id) or CardState(card_id) for card_id in card_ids]
    last_days = {state.memory.last_day for state in stored.values() if state.memory}
    return Deck(states, _today(now, last_days.__contains__), load_plan(records))


def load_sitting(records: Records, card_ids: Collection[str], day: date) -> Sitting:
    answers = _standing(_log(records, reviews.c.day == day))
    answers = sorted((row for row in answers if row.card_id in card_ids), key=lambda r: r.made_at)
    missed = dict.fromkeys(row.card_id for row in answers if row.grade == AGAIN)
    return Sitting(len({row.card_id for row in answers}), list(missed))


def record(records: Records, card_id: str, version: int, grade: int | None, now: datetime) -> None:
    """Log a grade, or with None undo the last. A repeat or a stale tab changes nothing."""
    which, execute = {"learner": records.learner_id, "card": card_id}, records.connection.execute
    row = execute(_ONE_STATE, which).first()
    state = _state(row) if row else CardState(card_id)
    if version != state.version or (grade is None and not state.memory):
        return
    day = _today(now, lambda day: bool(execute(_ANY_ON_DAY, which | {"day": day}).first()))
    entry = {"card_id": card_id, "version": version + 1, "grade": grade, "day": day}
    execute(reviews.insert(), entry | {"learner_id": records.learner_id, "made_at": now})
    if grade is None:
        state = _replay(_log(records, reviews.c.card_id == card_id))
    else:
        state = state.answered(grade, day, now)
    if row:
        execute(_UPDATE_STATE, _row(records, state) | which)
    else:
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


def _today(now: datetime, was_studied: Callable[[date], bool]) -> date:
    """The study day. A flight west does not take the learner back to a day already left."""
    day = study_day(now)
    return day + DAY if was_studied(day + DAY) else day


def _replay(log: Sequence[AnyRow]) -> CardState:
    state = CardState(log[-1].card_id)
    for row in _standing(log):
        state = state.answered(row.grade, row.day, row.made_at)
    return state._replace(version=log[-1].version)


def _state(row: AnyRow) -> CardState:
    card_id, version, stability, difficulty, last_day, due_day, *rest = row
    memory = due_day and Memory(stability, difficulty, last_day, due_day)
    return CardState(card_id, version, memory, *rest)


def _row(records: Records, state: CardState) -> dict[str, Any]:
    memory = state.memory._asdict() if state.memory else {}
    values = state._asdict() | memory | {"learner_id": records.learner_id}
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
