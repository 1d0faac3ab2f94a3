"""The catalogues and template filters that word things in a language."""

from collections.abc import Callable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

import polib
from flask import Flask, g
from markupsafe import Markup

from study import typeset
from study.course import Text
from study.course.links import link_references
from study.course.terms import link_terms
from study.files import LOCALES
from study.marking import Reason, Tex
from study.typeset.charts import chart
from study.web.context import course


def install(app: Flask) -> None:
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
