"""Every card in a list, to search, filter and suspend."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil

from flask import Blueprint, abort, render_template, request

from study.course.card_search import search_cards
from study.course.cards import Card
from study.course.own_cards import OwnCard
from study.course.search import LONGEST_QUERY
from study.learner.deck import CardState, Deck
from study.learner.drill import load_deck
from study.learner.own_cards import load_own_cards
from study.web.context import course, now, transaction, wants_fragment
from study.web.deck import Shown, show

blueprint = Blueprint("browse", __name__)

PAGE_SIZE = 20
STATES = ("new", "due", "suspended", "own")
NO_SECTION = "none"

Listing = list[tuple[Card | OwnCard, CardState]]


@dataclass(frozen=True)
class Row:
    card: Shown
    suspended: bool
    due_day: date | None  # None while it is new


@blueprint.get("/cards/browse")
def browse() -> str:
    chosen = {name: request.args.get(name, "") for name in ("q", "section", "state")}
    section, state = chosen["section"], chosen["state"]
    if section not in ("", NO_SECTION, *course().sections) or state not in ("", *STATES):
        abort(404)
    with transaction() as records:
        cards: list[Card | OwnCard] = [*reversed(load_own_cards(records)), *course().cards.values()]
        cards = [card for card in cards if _section_of(card) == section] if section else cards
        cards = search_cards(cards, chosen["q"])
        deck = load_deck(records, [card.id for card in cards], now())
    listed = _by_state(cards, deck)
    pages = max(ceil(len(listed[state]) / PAGE_SIZE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return render_template(
        "parts/card_list.html" if wants_fragment() else "browse.html",
        course=course(),
        chosen={name: value for name, value in chosen.items() if value},
        counts={name: len(each) for name, each in listed.items()},
        rows=[
            Row(show(card), standing.suspended, _due_day(standing, deck))
            for card, standing in listed[state][(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        ],
        today=deck.day,
        page=page,
        pages=pages,
        longest_query=LONGEST_QUERY,
    )


def _section_of(card: Card | OwnCard) -> str:
    return card.section if card.section and card.section in course().sections else NO_SECTION


def _due_day(state: CardState, deck: Deck) -> date | None:
    return deck.shown_on(state.memory) if state.memory else None


def _by_state(cards: Sequence[Card | OwnCard], deck: Deck) -> dict[str, Listing]:
    """The cards under each filter, and all of them under no name."""
    listed: dict[str, Listing] = {name: [] for name in STATES}
    everything = list(zip(cards, deck.states, strict=True))
    for card, state in everything:
        if state.suspended:
            listed["suspended"].append((card, state))
        elif not (due_day := _due_day(state, deck)):
            listed["new"].append((card, state))
        elif due_day <= deck.day:
            listed["due"].append((card, state))
        if isinstance(card, OwnCard):
            listed["own"].append((card, state))
    return listed | {"": everything}
