"""The lab."""

from flask import Blueprint, abort

blueprint = Blueprint("lab", __name__)


@blueprint.get("/lab")
def start() -> str:
    abort(404)
