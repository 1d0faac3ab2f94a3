"""The statistical tables."""

from flask import Blueprint, render_template

from study.course.filling import figures
from study.exercises import tables
from study.web.context import wants_fragment

blueprint = Blueprint("tables", __name__)


@blueprint.get("/tables")
def statistical_tables() -> str:
    template = "parts/tables.html" if wants_fragment() else "tables.html"
    return render_template(template, tables=tables, figures=figures)
