"""Export, import and backups."""

from flask import Blueprint, abort

blueprint = Blueprint("data", __name__)


@blueprint.get("/data")
def data() -> str:
    abort(404)
