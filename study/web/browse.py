"""Every card in a list, to search, filter and suspend."""

from collections.abc import Sequence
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
from study.web.deck import show

blueprint = Blueprint("browse", __name__)

PAGE_SIZE = 20
STATES = ("", "new", "due", "later", "suspended", "own")  # with no name, every card
NO_SECTION = "none"


@blueprint.get("/cards/browse")
def browse() -> str:
    chosen = {name: request.args.get(name, "") for name in ("q", "section", "state")}
    section, state, sections = chosen["section"], chosen["state"], course().sections
    if section not in ("", NO_SECTION, *sections) or state not in STATES:
        abort(404)
    with transaction() as records:
        cards: list[Card | OwnCard] = [*reversed(load_own_cards(records)), *course().cards.values()]
        if section == NO_SECTION:
            cards = [card for card in cards if card.section not in sections]
        elif section:
            cards = [card for card in cards if card.section == section]
        cards = search_cards(cards, chosen["q"])
        deck = load_deck(records, [card.id for card in cards], now())
    listed = _by_state(cards, deck)

    pages = max(ceil(len(listed[state]) / PAGE_SIZE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    shown = listed[state][(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return render_template(
        "parts/card_list.html" if wants_fragment() else "browse.html",
        course=course(),
        chosen={name: value for name, value in chosen.items() if value},
        counts={name: len(each) for name, each in listed.items()},
        rows=[(show(cards[at]), deck.states[at], _state_of(deck.states[at], deck)) for at in shown],
        deck=deck,
        page=page,
        pages=pages,
        longest_query=LONGEST_QUERY,
    )


def _state_of(state: CardState, deck: Deck) -> str:
    if state.suspended:
        return "suspended"
    if not state.memory:
        return "new"
    return "due" if deck.shown_on(state.memory) <= deck.day else "later"


def _by_state(cards: Sequence[Card | OwnCard], deck: Deck) -> dict[str, list[int]]:
    """The places of the cards that each filter lets through."""
    listed: dict[str, list[int]] = {name: [] for name in STATES}
    for at, state in enumerate(deck.states):
        listed[""].append(at)
        listed[_state_of(state, deck)].append(at)
        if isinstance(cards[at], OwnCard):
            listed["own"].append(at)
    return listed
