"""Browsing cards."""

from flask import Blueprint, abort

blueprint = Blueprint("browse", __name__)


@blueprint.get("/cards/browse")
def browse() -> str:
    abort(404)
