"""Accounts."""

from flask import Blueprint, abort

blueprint = Blueprint("accounts", __name__)


@blueprint.get("/account")
def account() -> str:
    abort(404)
