"""Tells a proxy or a monitor whether this process can serve."""

from flask import Flask, Response

from study.learner import StorageError
from study.learner.accounts import has_accounts
from study.web.context import services
from study.web.identity import public


def install(app: Flask) -> None:
    app.add_url_rule("/health", "health", _health)


@public
def _health() -> Response:
    try:
        with services().database.shared_transaction() as connection:
            has_accounts(connection)
    except StorageError:
        return Response("no database\n", 503, mimetype="text/plain")
    return Response("ok\n", mimetype="text/plain")
