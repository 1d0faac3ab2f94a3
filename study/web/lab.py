"""The lab."""

from flask import Blueprint, abort

blueprint = Blueprint("lab", __name__)


@blueprint.get("/lab")
def start() -> str:
    abort(404)


@blueprint.post("/lab/from-exercise/<exercise_id>/<int:seed>")
def from_exercise(exercise_id: str, seed: int) -> str:
    abort(404)
