"""Keeps other sites and other computers out. There is no sign-in, so these are the only locks.

Cross-site requests are told by the headers that browsers add and pages cannot forge
(https://www.w3.org/TR/fetch-metadata/), so forms need no token that could expire.
"""

from collections.abc import Callable
from typing import TypeVar

from flask import Flask, Response, abort, current_app, request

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


View = TypeVar("View")


def takes_up_to(size: int) -> Callable[[View], View]:
    """Lets one view take a larger request than the others, in bytes."""

    def allow(view: View) -> View:
        vars(view)["request_limit"] = size
        return view

    return allow


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_LIMIT
    # Else a site could point its own name at 127.0.0.1 and read our pages as its own.
    app.config["TRUSTED_HOSTS"] = ["localhost", "127.0.0.1"]
    app.before_request(_refuse_outsiders)
    app.after_request(_add_headers)


def _refuse_outsiders() -> None:
    if request.remote_addr not in ("127.0.0.1", "::1"):  # as after `flask run --host 0.0.0.0`
        abort(403)
    if request.method not in ("GET", "HEAD", "OPTIONS") and _is_cross_site():
        abort(403)
    view = current_app.view_functions.get(request.endpoint or "")
    request.max_content_length = limit = getattr(view, "request_limit", REQUEST_LIMIT)
    if (request.content_length or 0) > limit:
        abort(413)


def _is_cross_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")  # "same-site" would admit other local ports
    origin = request.headers.get("Origin")  # with neither header, the sender is not a browser
    return origin is not None and origin != f"{request.scheme}://{request.host}"


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # Back must not show stale progress
    return response
