"""Progress."""

from flask import Blueprint, abort

blueprint = Blueprint("progress", __name__)


@blueprint.get("/progress")
def progress() -> str:
    abort(404)
