"""Keeps the cards that a learner writes. Their reviews are logged by id, like any card's."""

from datetime import datetime

from sqlalchemy import bindparam, select

from study.course.cards import OWN_PREFIX
from study.course.own_cards import OwnCard
from study.learner.database import Records
from study.learner.tables.own_cards import own_cards

_CARDS = (
    select(*own_cards.c["card_id", "section", "form", "front", "back"])
    .where(own_cards.c.learner_id == bindparam("learner"), ~own_cards.c.deleted)
    .where(own_cards.c.card_id.startswith(OWN_PREFIX))  # an import cannot shadow the course
    .order_by(own_cards.c.made_at, own_cards.c.card_id)
)
_SECTIONS = _CARDS.with_only_columns(own_cards.c.card_id, own_cards.c.section)
_ONE_CARD = _CARDS.where(own_cards.c.card_id == bindparam("card"))


def load_own_sections(records: Records) -> dict[str, str | None]:
    """Each card's section by its id, oldest first."""
    rows = records.connection.execute(_SECTIONS, {"learner": records.learner_id})
    return {row[0]: row[1] for row in rows.all()}


def load_own_cards(records: Records) -> list[OwnCard]:
    rows = records.connection.execute(_CARDS, {"learner": records.learner_id})
    return [OwnCard(*row) for row in rows.all()]


def load_own_card(records: Records, card_id: str) -> OwnCard | None:
    which = {"learner": records.learner_id, "card": card_id}
    row = records.connection.execute(_ONE_CARD, which).first()
    return OwnCard(*row) if row else None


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
