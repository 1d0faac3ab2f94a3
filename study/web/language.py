"""Which language a request is in, and the template filters that word things in it."""

from collections.abc import Callable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from typing import Any

import polib
from flask import Flask, Response, g, redirect, request
from markupsafe import Markup
from werkzeug.wrappers import Response as Redirect

from study import typeset
from study.course import Text
from study.course.links import link_references
from study.course.terms import link_terms
from study.files import LANGUAGES, LOCALES
from study.marking import Reason, Tex
from study.typeset.charts import chart
from study.web.context import course

COOKIE = "glm-study-language"  # named for the app, as every port on a host shares cookies


def install(app: Flask) -> None:
    app.add_url_rule("/", "root", _to_today)
    app.url_value_preprocessor(_choose_language)
    app.url_defaults(_keep_language)
    app.after_request(_remember_language)
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message: _catalogue("interface", g.lang).gettext(message),
        lambda one, many, count: _catalogue("interface", g.lang).ngettext(one, many, count),
        newstyle=True,
    )
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.globals.update(in_language=in_language)
    app.jinja_env.filters.update(
        prose=prose, line=line, maths=maths, worded=worded, with_terms=with_terms, chart=chart
    )


def in_language(lang: str, caller: Callable[[], str]) -> str:
    """Words a `{% call %}` block in a question's language, which may not be the page's."""
    of_the_page, g.lang = g.lang, lang
    try:
        return caller()
    finally:
        g.lang = of_the_page


def prose(wording: Text | str, lang: str | None = None) -> Markup:
    return typeset.render(_linked(wording), lang or g.lang)


def line(wording: Text | str, lang: str | None = None) -> Markup:
    return typeset.render_line(_linked(wording), lang or g.lang)


def with_terms(text: Text) -> str:
    return link_terms(text.markdown, course(), g.lang)


def maths(tex: Tex) -> Markup:
    return typeset.typed_formula(typeset.Formula(tex))


def worded(reason: Reason) -> Markup:
    def shown(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(shown, value))
        return typeset.Formula(value) if isinstance(value, Tex) else value

    values = {name: shown(value) for name, value in reason.values.items()}
    return typeset.sentence(_catalogue("reasons", g.lang).gettext(reason.code), values, g.lang)


def _linked(wording: Text | str) -> str:
    markdown = wording.markdown if isinstance(wording, Text) else str(wording)
    return link_references(markdown, course(), g.lang)


@cache
def _catalogue(domain: str, lang: str) -> NullTranslations:
    """A folder's files, one for each subject, as one catalogue."""
    if (domain, lang) == ("interface", "en"):  # the templates are written in English
        return NullTranslations()
    whole, *others = (polib.pofile(str(path)) for path in (LOCALES / lang / domain).glob("*.po"))
    for other in others:
        whole.extend(other)
    return GNUTranslations(BytesIO(whole.to_binary()))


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
