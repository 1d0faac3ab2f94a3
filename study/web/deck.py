"""The cards that this learner has, the course's and their own, and each one as it is shown."""

from dataclasses import dataclass

from flask import g
from markupsafe import Markup

from study.course.cards import Form
from study.web.context import course
from study.web.language import prose


@dataclass(frozen=True)
class Shown:
    """A card of any form, typeset in the page's language."""

    id: str
    form: Form
    passage: str | None
    front: Markup
    back: Markup


def card_sections() -> dict[str, str | None]:
    """Each card's section by its id: the course's cards in order, then the learner's own."""
    return {card.id: card.section for card in course().cards.values()}


def show_card(card_id: str) -> Shown | None:
    """None if the learner has no such card."""
    if not (card := course().cards.get(card_id)):
        return None
    front, back = prose(card.question[g.lang]), prose(card.back[g.lang])
    return Shown(card.id, card.form, card.passage, front, back)
