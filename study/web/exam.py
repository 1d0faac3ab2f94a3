"""Mock exams."""

from flask import Blueprint, abort

blueprint = Blueprint("exam", __name__)


@blueprint.get("/exam")
def start() -> str:
    abort(404)
