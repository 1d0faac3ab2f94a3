"""Keeps the cards that a learner writes. Their reviews are logged by id, like any card's."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from study.course.cards import OWN_PREFIX
from study.course.own_cards import OwnCard
from study.learner.database import Records
from study.learner.tables.own_cards import own_cards

_CARD = [own_cards.c[name] for name in ("card_id", "section", "form", "front", "back")]


def load_own_sections(records: Records) -> dict[str, str | None]:
    """Each card's section by its id, oldest first."""
    return {row[0]: row[1] for row in _rows(records, _CARD[:2])}


def load_own_cards(records: Records) -> list[OwnCard]:
    return [OwnCard(*row) for row in _rows(records, _CARD)]


def load_own_card(records: Records, card_id: str) -> OwnCard | None:
    return next((OwnCard(*row) for row in _rows(records, _CARD, card_id=card_id)), None)


def save_own_card(records: Records, card: OwnCard, now: datetime, *, deleted: bool = False) -> None:
    key = {"learner_id": records.learner_id, "card_id": card.id}
    values = {"section": card.section, "form": card.form, "front": card.front, "back": card.back}
    state = {"deleted": deleted, "updated_at": now}
    execute = records.connection.execute
    if not execute(own_cards.update().filter_by(**key).values(**values, **state)).rowcount:
        execute(own_cards.insert().values(**key, **values, **state, made_at=now))


def delete_own_card(records: Records, card_id: str, now: datetime) -> None:
    if load_own_card(records, card_id):
        save_own_card(records, OwnCard(card_id), now, deleted=True)


def _rows(
    records: Records, columns: Sequence[ColumnElement[Any]], **which: str
) -> Sequence[Row[*tuple[Any, ...]]]:
    query = (
        select(*columns)
        .filter_by(learner_id=records.learner_id, deleted=False, **which)
        .where(own_cards.c.card_id.startswith(OWN_PREFIX))  # an import cannot shadow the course
        .order_by(own_cards.c.made_at, own_cards.c.card_id)
    )
    return records.connection.execute(query).all()
