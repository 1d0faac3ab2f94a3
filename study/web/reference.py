"""Looking things up: search, the glossary and the formula sheet."""

from functools import cache

from flask import Blueprint, abort, g, render_template, request

from study.course.search import LONGEST_QUERY, Index
from study.web.context import course, wants_fragment

blueprint = Blueprint("reference", __name__)

_index = cache(Index)


@blueprint.get("/search")
def search() -> str:
    query = request.args.get("q", "")
    return render_template(
        "parts/results.html" if wants_fragment() else "search.html",
        course=course(),
        query=query,
        longest=LONGEST_QUERY,
        results=_index(course()).search(query, g.lang) if len(query) <= LONGEST_QUERY else None,
    )


@blueprint.get("/glossary")
def glossary() -> str:
    return render_template("glossary.html", terms=course().glossary.values())


@blueprint.get("/glossary/<term_id>")
def term(term_id: str) -> str:
    return render_template("parts/term.html", term=course().glossary.get(term_id) or abort(404))


@blueprint.get("/formulas")
def formulas() -> str:
    return render_template("formulas.html", sheet=course().formula_sheet or abort(404))
