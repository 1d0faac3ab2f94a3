"""Reads and marks what is typed on a card. The grade stays the learner's, so nothing is stored."""

from flask import Blueprint, abort, render_template, request

from study.web.context import wants_fragment
from study.web.deck import show_card

blueprint = Blueprint("typed_cards", __name__)


@blueprint.post("/cards/check/<card_id>")
def check(card_id: str) -> str:
    card = show_card(card_id)
    if not card or not card.typed:
        abort(404)
    text = request.form.get("answer", "")
    marked = None if request.form.get("do") == "read" else card.typed.mark(text)
    template = "parts/typed_card.html" if wants_fragment() else "typed_card.html"
    return render_template(template, card=card, text=text, marked=marked)
