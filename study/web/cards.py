"""The flashcard drill, on its own page and beside a section."""

from dataclasses import dataclass

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course import Card, Section
from study.learner.drill import CardState, Deck, Sitting, load_sitting, record
from study.learner.scheduling import GRADES, intervals
from study.web.context import course, now, transaction, wants_fragment
from study.web.overview import Overview, load_overview

blueprint = Blueprint("cards", __name__, url_prefix="/cards")


@dataclass(frozen=True)
class Drill:
    section: Section | None  # None drills all that is in play
    cards: dict[str, Card]
    deck: Deck
    sitting: Sitting

    @property
    def current(self) -> CardState | None:
        return next(iter(self.deck.queue), None)

    @property
    def to_undo(self) -> CardState | None:
        return next((s for s in self.deck.states if s.card_id == self.sitting.last_card), None)

    def intervals(self, state: CardState) -> dict[int, int]:
        return intervals(state.memory, self.deck.day)


def load_drill(section: Section | None, overview: Overview) -> Drill:
    deck = overview.deck_of(section) if section else overview.deck_in_play
    with transaction() as records:
        sitting = load_sitting(records, {state.card_id for state in deck.states}, now())
    return Drill(section, course().cards, deck, sitting)


@blueprint.get("")
def drill() -> str:
    template = "parts/drill.html" if wants_fragment() else "cards.html"
    return render_template(template, drill=load_drill(_chosen_section(), load_overview()))


@blueprint.post("")
def answer() -> ResponseReturnValue:
    section, card_id = _chosen_section(), request.form["card"]
    version = request.form.get("version", type=int)
    grades: dict[str, int | None] = {str(grade): grade for grade in GRADES} | {"undo": None}
    if card_id not in course().cards or version is None or request.form["grade"] not in grades:
        abort(400)
    with transaction(write=True) as records:
        record(records, card_id, version, grades[request.form["grade"]], now())
    if wants_fragment():
        return drill()
    return redirect(url_for(".drill", section=section and section.id), 303)


def _chosen_section() -> Section | None:
    if "section" not in request.args:
        return None
    return course().sections.get(request.args["section"]) or abort(404)
