"""The flashcard drill, on its own page and beside a section."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course import Section, Text
from study.learner import drill as stored
from study.learner.deck import CardState, Deck, Queue, Wish
from study.learner.scheduling import GRADES, review
from study.web.context import course, now, transaction, wants_fragment
from study.web.deck import Shown, card_sections, show_card
from study.web.overview import Overview, load_overview, related_cards

blueprint = Blueprint("cards", __name__, url_prefix="/cards")

MORE_NEW = 10  # cards at a time, on request


@dataclass(frozen=True)
class Drill:
    query: dict[str, str]  # what the address says to drill; nothing is the day's plan
    deck: Deck
    wish: Wish
    just_suspended: str | None = None

    def url(self, endpoint: str = "site.cards.drill", **more: object) -> str:
        return url_for(endpoint, **(self.query | more))  # type: ignore[arg-type]

    @cached_property
    def queue(self) -> Queue:
        return self.deck.queue(self.wish)

    @cached_property
    def current(self) -> CardState | None:
        return next(iter(self.queue.cards), None)

    @property
    def shown(self) -> Shown | None:
        return show_card(self.current.card_id) if self.current else None

    @property
    def to_undo(self) -> CardState | None:
        return self.deck.last_answered(self.wish.only)

    @cached_property
    def sitting(self) -> stored.Sitting:
        only = self.wish.only
        among = {state.card_id for state in self.deck.states} if only is None else only
        with transaction() as records:
            return stored.load_sitting(records, among, self.deck.day)

    @property
    def to_reread(self) -> dict[str, Text]:
        """The passages of the cards that were missed today, with their titles."""
        missed = filter(None, map(course().cards.get, self.sitting.missed))
        return {card.passage: course().title_of(card.passage, g.lang) for card in missed}

    @property
    def more_new(self) -> int:
        """How many new cards to offer, once the queue is done."""
        return len(self.deck.queue(replace(self.wish, new=self.deck.new_taken + MORE_NEW)).new)

    @property
    def not_due(self) -> int:
        return len(self.deck.queue(replace(self.wish, early=True)).due)

    def returns(self, state: CardState) -> dict[int, int | str]:
        """For each grade, the days until the card would return, or how the exam bears on it."""
        deck, found = self.deck, dict[int, int | str]()
        for grade in GRADES:
            memory = review(state.memory, grade, deck.day)
            day = deck.day if memory.due_day == deck.day else deck.shown_on(memory)
            found[grade] = (day - deck.day).days
            if (exam := deck.plan.exam_day) and deck.day < exam <= day:
                found[grade] = "last pass" if deck.plan.awaits_pass(memory) else "after"
        return found


def load_drill(section: Section, overview: Overview) -> Drill:
    return _load({"section": section.id}, overview)


@blueprint.get("")
def drill() -> str:
    return _render(request.args.get("suspended"))


@blueprint.post("")
def answer() -> ResponseReturnValue:
    query, card_id, version = _query(), request.form["card"], request.form.get("version", type=int)
    grades: dict[str, int | None] = {str(grade): grade for grade in GRADES} | {"undo": None}
    if version is None or request.form["grade"] not in grades:
        abort(400)
    if _is_held(card_id):
        with transaction(write=True) as records:
            stored.record(records, card_id, version, grades[request.form["grade"]], now())
    return _render() if wants_fragment() else _back_to_drill(query)


@blueprint.post("/suspend")
def suspend() -> ResponseReturnValue:
    """Takes a card out of the drill, or with `suspended=0` puts it back."""
    query, card_id, wanted = _query(), request.form["card"], request.form["suspended"]
    back = request.form.get("next", "")
    if wanted not in ("0", "1") or (back and not re.fullmatch(rf"/{g.lang}/[^\r\n]*", back)):
        abort(400)
    if _is_held(card_id):
        with transaction(write=True) as records:
            stored.suspend(records, card_id, wanted == "1", now())
    just_suspended = {"suspended": card_id} if wanted == "1" else {}
    if back:
        return redirect(back, 303)
    if wants_fragment():
        return _render(just_suspended.get("suspended"))
    return _back_to_drill(query | just_suspended)


def _is_held(card_id: str) -> bool:
    """A card may have been deleted in another tab, or retired by an update. The drill moves on."""
    return card_id in course().cards or card_id in card_sections()


def _back_to_drill(query: dict[str, str]) -> ResponseReturnValue:
    return redirect(url_for(".drill", **query), 303)  # type: ignore[arg-type]


def _render(just_suspended: str | None = None) -> str:
    overview = load_overview()
    found = _load(_query(), overview)
    if any(state.card_id == just_suspended and state.suspended for state in found.deck.states):
        found = replace(found, just_suspended=just_suspended)
    template = "parts/drill.html" if wants_fragment() else "cards.html"
    return render_template(template, course=course(), overview=overview, drill=found)


def _query() -> dict[str, str]:
    known: dict[str, Container[str]] = {
        "section": course().sections,
        "chapter": [chapter.id for chapter in course().chapters],
        "passage": course().passages,
    }
    query = {name: request.args[name] for name in ("new", "all", "early") if name in request.args}
    if not all(re.fullmatch("[0-9]{1,6}", value) for value in query.values()):
        abort(400)
    if scope := next((scope for scope in known if scope in request.args), None):
        query[scope] = request.args[scope] if request.args[scope] in known[scope] else abort(404)
    return query


def _load(query: dict[str, str], overview: Overview) -> Drill:
    deck, only = overview.deck, _chosen_cards(query, overview)
    new = int(query["new"]) if "new" in query else None
    if "section" in query or "passage" in query:
        new = len(deck.states)  # asked for by name, so all of them
    return Drill(query, deck, Wish(only, new, anyway="all" in query, early="early" in query))


def _chosen_cards(query: dict[str, str], overview: Overview) -> set[str] | None:
    if "passage" in query:
        return set(related_cards(course(), query["passage"]))
    if "section" in query:
        sections = [course().sections[query["section"]]]
    elif "chapter" in query:
        sections = [s for s in course().sections.values() if s.chapter == query["chapter"]]
    else:
        return None
    return {state.card_id for section in sections for state in overview.cards_of(section)}
