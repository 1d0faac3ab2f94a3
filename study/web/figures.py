"""A figure at the settings in the query: as a page, or as the picture alone for a script."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from flask import Blueprint, abort, g, render_template, request
from markupsafe import Markup

from study import typeset
from study.course import Text
from study.course.figures import Figure, readings
from study.course.filling import fill
from study.figures import PLOTS, Settings
from study.typeset.charts import Panel, chart, swatch
from study.web.context import course, wants_fragment

blueprint = Blueprint("figures", __name__)


@dataclass(frozen=True)
class Drawing:
    charts: list[tuple[Panel, Markup]]
    swatches: Mapping[str, Markup]
    values: Mapping[str, object]


@dataclass(frozen=True)
class Shown:
    figure: Figure
    settings: Settings
    drawing: Drawing

    def text(self, block: str) -> Text:
        return fill(self.figure.blocks[g.lang][block], {**self.settings, **self.drawing.values})

    @property
    def readings(self) -> list[tuple[str, Markup]]:
        """The values skip Markdown and MathJax, which would be slow and would flush the caches."""
        return [
            (label, typeset.sentence(re.sub(r"(?<!\w)-(?=\d)", "−", value), {}, g.lang))
            for label, value in readings(self.text("readout"))
        ]


def shown(figure: Figure, query: Mapping[str, str]) -> Shown:
    settings = figure.plot.settings(query)
    return Shown(figure, settings, _drawing(figure.id, **settings))


@blueprint.get("/figures/<figure_id>")
def figure(figure_id: str) -> str:
    found = course().figures.get(figure_id) or abort(404)
    return render_template(
        "parts/picture.html" if wants_fragment() else "figure.html",
        shown=shown(found, request.args),
        section=course().sections[found.section],
    )


@lru_cache(maxsize=256)
def _drawing(figure_id: str, **settings: float | str) -> Drawing:
    picture = PLOTS[figure_id].draw(**settings)
    return Drawing(
        [(panel, chart(panel)) for panel in picture.panels],
        {name: swatch(mark) for name, mark in picture.legend.items()},
        picture.values,
    )
