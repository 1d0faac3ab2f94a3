"""The cards as a file for Anki."""

from io import BytesIO

from flask import Blueprint, Response, g, send_file

from study.learner.own_cards import load_own_cards
from study.web.context import course, now, transaction

blueprint = Blueprint("anki", __name__)


@blueprint.get("/cards/anki")
def deck() -> Response:
    from study.course.anki import anki_package  # genanki would slow every start

    with transaction() as records:
        own = load_own_cards(records)
    package = BytesIO(anki_package(course(), own, g.lang, now()))
    name = f"glm-study-{g.lang}.apkg"
    response = send_file(package, "application/octet-stream", True, name)
    response.headers["Cache-Control"] = "no-store"
    return response
