"""A section: its text, with its cards and tasks beside it."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course import Embed, Section
from study.learner.reading import Reading, load_readings, save_reading
from study.web.cards import load_drill
from study.web.context import course, now, transaction
from study.web.exercises import posed
from study.web.figures import shown
from study.web.overview import load_overview

blueprint = Blueprint("reading", __name__, url_prefix="/read/<chapter_id>/<section_id>")


@blueprint.get("")
@blueprint.get("/both", endpoint="both", defaults={"template": "both.html"})
def section(chapter_id: str, section_id: str, template: str = "section.html") -> str:
    found = _find(chapter_id, section_id)
    overview = load_overview()
    previous, following = course().neighbours(found)
    embeds = [block for block in found.body["en"] if isinstance(block, Embed)]
    examples = [course().exercises[embed.id] for embed in embeds if embed.kind == "example"]
    figures = [course().figures[embed.id] for embed in embeds if embed.kind == "figure"]
    return render_template(
        template,
        course=course(),
        section=found,
        previous=previous,
        following=following,
        examples={example.id: posed(example, seed=0) for example in examples},
        figures={figure.id: shown(figure, query={}) for figure in figures},
        overview=overview,
        drill=load_drill(found, overview),
    )


@blueprint.post("/place")
def save_place(chapter_id: str, section_id: str) -> ResponseReturnValue:
    found, passage = _find(chapter_id, section_id), request.form["passage"]
    if passage not in course().passages or course().section_of(passage) is not found:
        abort(400)
    with transaction(write=True) as records:
        before = load_readings(records).get(found.id)
        save_reading(records, found.id, Reading(passage, bool(before and before.finished)), now())
    return "", 204


@blueprint.post("/finish")
def finish(chapter_id: str, section_id: str) -> ResponseReturnValue:
    found = _find(chapter_id, section_id)
    with transaction(write=True) as records:
        save_reading(records, found.id, Reading(found.id, finished=True), now())
    return redirect(url_for("site.home.today"), 303)


def _find(chapter_id: str, section_id: str) -> Section:
    found = course().sections.get(section_id)
    if not found or found.chapter != chapter_id:
        abort(404)
    return found
