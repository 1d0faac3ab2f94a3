"""Which language a request is in."""

from typing import Any

from flask import Flask, Response, g, redirect, request
from werkzeug.wrappers import Response as Redirect

from study.files import LANGUAGES

COOKIE = "glm-study-language"  # named for the app, as every port on a host shares cookies


def install(app: Flask) -> None:
    app.add_url_rule("/", "root", _to_today)
    app.url_value_preprocessor(_choose_language)
    app.url_defaults(_keep_language)
    app.after_request(_remember_language)


def _to_today() -> Redirect:
    return redirect(f"/{g.lang}/")


def _choose_language(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    if values:
        values.pop("lang", None)
    # From the path itself, so that a page that is not found has a language too.
    wishes = request.path.split("/")[1], request.cookies.get(COOKIE)
    preferred = request.accept_languages.best_match(LANGUAGES, "en")
    g.lang = next((wish for wish in wishes if wish in LANGUAGES), preferred)
    g.questions = "en" if request.cookies.get("glm-study-questions") == "en" else g.lang


def _keep_language(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint.startswith("site."):
        values.setdefault("lang", g.lang)


def _remember_language(response: Response) -> Response:
    if request.blueprint and request.cookies.get(COOKIE) != g.lang:
        response.set_cookie(
            COOKIE, g.lang, 365 * 24 * 3600, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response
