"""Finds cards by their words, in either language and any spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache

from study.course.cards import Card
from study.course.own_cards import MOST_OWN_CARDS, OwnCard
from study.course.search import HYPHENATED, LONGEST_QUERY
from study.course.spelling import WORD, plain, skeleton, without_prefixes


def search_cards(cards: Iterable[Card | OwnCard], query: str) -> list[Card | OwnCard]:
    """The cards that hold every word of the query, whole or begun. A*B is first sought as it is."""
    query, cards = query[:LONGEST_QUERY].strip(), list(cards)
    if not query:
        return cards
    words = _words(query)
    if not words or re.search(r"[*:^+=(\\]", query):
        as_typed = [card for card in cards if query in _text(card)]
        if as_typed or not words:
            return as_typed
    found = _holding(cards, words)
    if HYPHENATED.search(query):
        ids = {card.id for card in found + _holding(cards, _words(HYPHENATED.sub(r"\1\2", query)))}
        return [card for card in cards if card.id in ids]
    return found


def _words(query: str) -> set[str]:
    return set(filter(None, map(plain, WORD.findall(re.sub(r"['’]s\b", "", query)))))


def _holding(cards: list[Card | OwnCard], words: set[str]) -> list[Card | OwnCard]:
    indexed = [(card, _index(_text(card))) for card in cards]
    for word in words:
        keys = [f" {word}", *(f" {form} " for form in _forms(word).split())]
        indexed = [each for each in indexed if any(map(each[1].__contains__, keys))]
    return [card for card, _ in indexed]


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
