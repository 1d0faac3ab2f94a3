"""Claim frequency against age in two areas, under a log link, with and without an interaction."""

import numpy as np

import glm
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Line, Panel

INTERCEPT, AGE_SLOPE = -2.0, -0.02
AGE = Axis("age", 20, 70)
SCALES = {"link": Axis("eta", -4, -1), "response": Axis("mu", 0, 0.32, step=0.1)}
AGES = np.linspace(AGE.low, AGE.high, 26)
LOG = glm.LINKS["log"]


def draw(scale: str, interaction: float, area: float) -> Picture:
    years = AGES - AGE.low
    rural = INTERCEPT + AGE_SLOPE * years
    parallel = rural + area
    urban = parallel + interaction * years
    shown = LOG.inverse if scale == "response" else np.asarray
    marks = [
        Line(AGES, shown(rural), "first", "rural"),
        Line(AGES, shown(urban), "second dashed", "urban"),
        Line(AGES, shown(parallel), "ink thin dotted", "parallel"),
    ]
    relativities = LOG.inverse(urban) / LOG.inverse(rural)
    values = {
        "rural_slope": AGE_SLOPE,
        "urban_slope": AGE_SLOPE + interaction,
        "youngest": relativities[0],
        "oldest": relativities[-1],
    }
    return Picture([Panel(AGE, SCALES[scale], marks)], values)


PLOT = Plot(
    draw,
    choices=[Choice("scale", list(SCALES), default="link")],
    sliders=[
        Slider("interaction", -0.02, 0.02, 0.001, default=-0.012),
        Slider("area", 0, 0.8, 0.02, default=0.7),
    ],
)
