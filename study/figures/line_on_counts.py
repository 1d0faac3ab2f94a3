"""A straight line and a Poisson log curve, fitted to the same claim counts."""

import numpy as np

import glm
from study.figures.counts import draw_counts
from study.figures.model import Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Panel, below_zero

SEED = 3
AVERAGE_COUNT = 5
SCORES = np.linspace(0, 10, 61)
X, Y = Axis("score", 0, 10), Axis("claims", -6, 25, step=5)


def draw(steepness: float) -> Picture:
    growth = np.exp(steepness * SCORES)
    counts = draw_counts(glm.family("poisson"), AVERAGE_COUNT * growth / growth.mean(), SEED)
    data = {"score": SCORES, "claims": counts}
    line = glm.fit("claims ~ score", data).fitted
    curve = glm.fit("claims ~ score", data, "poisson").fitted
    marks = [
        Dots(SCORES, counts, "ink", "counts"),
        Line(SCORES, line, "second dashed", "line"),
        Line(SCORES, curve, "first", "curve"),
        below_zero(X, Y, "negative"),
    ]
    values = {"line": line[0], "curve": curve[0], "negative": int((line < 0).sum())}
    return Picture([Panel(X, Y, marks)], values | {"n": len(SCORES)})


PLOT = Plot(draw, sliders=[Slider("steepness", 0, 0.5, 0.01, default=0.45)])
