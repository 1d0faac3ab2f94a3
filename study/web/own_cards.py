"""Adding, editing and deleting the learner's own cards."""

import re
from dataclasses import replace
from hashlib import sha256
from secrets import token_hex

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course.cards import FORMS, OWN_PREFIX, Form
from study.course.own_cards import LONGEST_SIDE, MOST_OWN_CARDS, OwnCard
from study.learner.own_cards import delete_own_card, load_own_card, load_own_sections, save_own_card
from study.marking import Reason
from study.web.context import course, now, transaction, wants_fragment
from study.web.deck import show

blueprint = Blueprint("own_cards", __name__, url_prefix="/cards/own")


@blueprint.get("/new")
def new() -> str:
    form = _form(request.args.get("form")) or "basic"
    return _editor(OwnCard(OWN_PREFIX, request.args.get("section"), form))


@blueprint.post("/new")
def add() -> ResponseReturnValue:
    card = _submitted(OWN_PREFIX)
    # The same form sent twice makes one card, and sent again with other text makes another.
    digest = sha256(repr((request.form["token"], card)).encode()).hexdigest()
    card = replace(card, id=OWN_PREFIX + digest[:20])
    return _save(card, url_for(".new", section=card.section, form=card.form, added=1))


@blueprint.get("/<card_id>")
def edit(card_id: str) -> str:
    with transaction() as records:
        card = load_own_card(records, card_id)
    return _editor(card or abort(404))


@blueprint.post("/<card_id>")
def update(card_id: str) -> ResponseReturnValue:
    """Also brings back a card that another tab deleted, or what was typed would be lost."""
    if not re.fullmatch(OWN_PREFIX + r"[\w-]{1,36}", card_id):
        abort(404)
    return _save(_submitted(card_id), _way_back())


@blueprint.post("/<card_id>/delete")
def delete(card_id: str) -> ResponseReturnValue:
    with transaction(write=True) as records:
        delete_own_card(records, card_id, now())
    return redirect(_way_back(), 303)


def _form(name: str | None) -> Form | None:
    return next((form for form in FORMS if form == name), None)


def _submitted(card_id: str) -> OwnCard:
    form = _form(request.form["form"])
    section = request.form.get("section") or None
    if not form or (section and section not in course().sections):
        abort(400)
    front, back = (request.form[side].replace("\r\n", "\n").strip() for side in ("front", "back"))
    return OwnCard(card_id, section, form, front, back)


def _save(card: OwnCard, onward: str) -> ResponseReturnValue:
    problems = card.problems()
    if request.form.get("do") == "preview":  # a side that is still empty is not yet a problem
        return _editor(card, {side: why for side, why in problems.items() if getattr(card, side)})
    if problems:
        return _editor(card, problems)
    with transaction(write=True) as records:
        held = load_own_sections(records)
        if has_room := card.id in held or len(held) < MOST_OWN_CARDS:
            save_own_card(records, card, now())
    if not has_room:
        return _editor(card, {"front": Reason("card_count", {"limit": MOST_OWN_CARDS})})
    if wants_fragment():
        return render_template("parts/card_preview.html", onward=onward)
    return redirect(onward, 303)


def _editor(card: OwnCard, problems: dict[str, Reason] | None = None) -> str:
    problems = problems or {}
    sound = replace(card, front="") if "front" in problems else card
    sound = replace(sound, back="") if "back" in problems else sound
    return render_template(
        "parts/card_preview.html" if wants_fragment() else "own_card.html",
        course=course(),
        card=card,
        is_new=request.endpoint in ("site.own_cards.new", "site.own_cards.add"),
        problems=problems,
        preview=show(sound) if sound.front or sound.back else None,
        token=token_hex(16),
        way_back=_way_back(),
        longest=LONGEST_SIDE,
    )


def _way_back() -> str:
    """The drill or the list that the learner came from, in this page's language."""
    came_from = re.fullmatch(
        r"/\w\w(/cards(?:/browse)?(?:[?#][!-~]*)?)", request.args.get("next", "")
    )
    return f"/{g.lang}{came_from[1]}" if came_from else url_for("site.browse.browse", state="own")
