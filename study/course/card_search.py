"""Finds cards by their words, in either language and any spelling."""

from collections.abc import Iterable
from functools import lru_cache

from study.course.cards import Card
from study.course.own_cards import MOST_OWN_CARDS, OwnCard
from study.course.search import LONGEST_QUERY
from study.course.spelling import WORD, plain, skeleton, without_prefixes


def search_cards(cards: Iterable[Card | OwnCard], query: str) -> list[Card | OwnCard]:
    """The cards that hold every word of the query, whole or begun. Signs alone match as typed."""
    query = query[:LONGEST_QUERY].strip()
    found = list(cards)
    words = dict.fromkeys(filter(None, map(plain, WORD.findall(query.replace("'s", "")))))
    if query and not words:
        return [card for card in found if query in _text(card)]
    indexed = [(card, _index(_text(card))) for card in found] if words else []
    for word in words:
        keys = [f" {word}", *(f" {form} " for form in _forms(word).split())]
        indexed = [each for each in indexed if any(map(each[1].__contains__, keys))]
    return [card for card, _ in indexed] if words else found


def _text(card: Card | OwnCard) -> str:
    if isinstance(card, OwnCard):
        return f"{card.front} {card.back}"
    return " ".join(text.markdown for side in (card.front, card.back) for text in side.values())


@lru_cache(maxsize=2 * MOST_OWN_CARDS)
def _index(text: str) -> str:
    """Every form of every word, each between spaces."""
    return f" {' '.join(map(_forms, set(WORD.findall(text))))} "


@lru_cache(maxsize=50_000)
def _forms(typed: str) -> str:
    word = plain(typed)
    forms = [word, *without_prefixes(word)]
    return " ".join({*forms, *(skeleton(form) for form in forms if len(form) > 3)})
