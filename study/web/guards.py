"""What a request must pass before its view runs, and the headers that protect the reply.

Cross-site requests are told by the headers that browsers add and pages cannot forge
(https://www.w3.org/TR/fetch-metadata/), so forms need no token that could expire.
"""

from collections.abc import Callable

from flask import Flask, Response, abort, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import SecurityError

from study.web import identity, interruption
from study.web.context import services
from study.web.identity import View

REQUEST_LIMIT = 256_000  # bytes

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        # Typeset maths is positioned by style attributes.
        "frame-ancestors 'none'; style-src 'self'; style-src-attr 'unsafe-inline'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def takes_up_to(size: int) -> Callable[[View], View]:
    """Lets one view take a larger request than the others, in bytes."""

    def allow(view: View) -> View:
        vars(view)["request_limit"] = size
        return view

    return allow


def request_limit(app: Flask, endpoint: str | None) -> int:
    return getattr(app.view_functions.get(endpoint or ""), "request_limit", REQUEST_LIMIT)


def install(app: Flask) -> None:
    @app.before_request
    def guard() -> ResponseReturnValue | None:
        g.learner_id = None
        limit = request_limit(app, request.endpoint)
        request.max_content_length = request.max_form_memory_size = limit
        _refuse_outsiders()
        if request.endpoint != "static":
            identity.identify()
        if (size := request.content_length or 0) > limit:
            abort(413)
        if _needs_learner() and (g.learner_id is None or identity.is_anothers_tab()):
            return interruption.ask_to_sign_in(keep_form=size <= REQUEST_LIMIT)
        return None

    app.after_request(_add_headers)


def _refuse_outsiders() -> None:
    sharing = services().sharing
    if not sharing.answers_to(request.host):  # Flask's TRUSTED_HOSTS cannot admit any number
        raise SecurityError
    if not sharing.accounts and request.remote_addr not in ("127.0.0.1", "::1"):
        abort(403)  # as after `flask run --host 0.0.0.0`
    if request.method not in ("GET", "HEAD", "OPTIONS") and _is_cross_site():
        abort(403)


def _is_cross_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")  # "same-site" would admit other local ports
    # Over plain HTTP to another computer, browsers send only this. With neither, it is no browser.
    origin = request.headers.get("Origin")
    return origin is not None and origin != f"{request.scheme}://{request.host}"


def _needs_learner() -> bool:
    return request.endpoint not in (None, "static", "root") and not identity.view_is_public()


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # Back must not show stale progress
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
