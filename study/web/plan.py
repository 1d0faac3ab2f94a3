"""The exam date and days off."""

from flask import Blueprint, abort

blueprint = Blueprint("plan", __name__)


@blueprint.get("/plan")
def plan() -> str:
    abort(404)
