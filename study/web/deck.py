"""The cards that this learner has, the course's and their own, and each one as it is shown."""

from dataclasses import dataclass

from flask import g
from markupsafe import Markup

from study.course.cards import OWN_PREFIX, Card, Form
from study.course.own_cards import OwnCard, typeset_sides
from study.course.typed import TypedAnswer
from study.learner.own_cards import load_own_card, load_own_sections
from study.web.context import course, transaction
from study.web.wording import prose


@dataclass(frozen=True)
class Shown:
    """A card of any form, typeset in the page's language."""

    id: str
    form: Form
    passage: str | None
    front: Markup
    back: Markup
    remark: Markup  # what follows a cloze
    typed: TypedAnswer | None

    @property
    def is_own(self) -> bool:
        return self.id.startswith(OWN_PREFIX)


def card_sections() -> dict[str, str | None]:
    """Each card's section by its id: the course's cards in order, then the learner's own."""
    with transaction() as records:
        own = load_own_sections(records)
    sections = course().sections
    return {card.id: card.section for card in course().cards.values()} | {
        card_id: section if section in sections else None for card_id, section in own.items()
    }


def find_card(card_id: str) -> Card | OwnCard | None:
    if card := course().cards.get(card_id):
        return card
    with transaction() as records:
        return load_own_card(records, card_id)


def show_card(card_id: str) -> Shown | None:
    """None if the learner has no such card."""
    card = find_card(card_id)
    return show(card) if card else None


def show(card: Card | OwnCard) -> Shown:
    if isinstance(card, Card):
        passage: str | None = card.passage
        front, back, *remark = map(prose, card.sides(g.lang))
    else:
        passage = card.section if card.section in course().sections else None
        front, back, *remark = typeset_sides(card, g.lang)
    return Shown(card.id, card.form, passage, front, back, Markup().join(remark), card.typed)
