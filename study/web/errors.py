"""Every failure becomes a sentence in the learner's language."""

from flask import Flask, current_app, render_template
from werkzeug.exceptions import HTTPException, SecurityError

from study.learner import StorageError
from study.web.context import wants_fragment
from study.web.guards import REQUEST_LIMIT

INSUFFICIENT_STORAGE = 507


def install(app: Flask) -> None:
    app.register_error_handler(SecurityError, _unknown_host)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(StorageError, _not_saved)
    app.jinja_env.globals["REQUEST_LIMIT"] = REQUEST_LIMIT


def _unknown_host(_error: SecurityError) -> tuple[str, int]:
    return render_template("parts/error.html", status="host"), 400  # no links can be built


def _refused(error: HTTPException) -> tuple[str, int]:
    return _explain(error.code or 500)


def _not_saved(error: StorageError) -> tuple[str, int]:
    current_app.logger.error("%s", error)
    return _explain(INSUFFICIENT_STORAGE)


def _explain(status: int) -> tuple[str, int]:
    template = "parts/error.html" if wants_fragment() else "error.html"
    return render_template(template, status=status), status
