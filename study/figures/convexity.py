"""Minus the log-likelihood of one exponential claim, under the canonical link and another."""

import numpy as np

import glm
from glm.arrays import Floats
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Panel, between, uprights

CLAIM = np.array(1.0)
EXPONENTIAL = glm.family("exponential")
MEANS = np.geomspace(0.15, 40, 101)
COEFFICIENTS = {
    "inverse": Axis("inverse", 0, 2.6, step=0.5),
    "identity": Axis("identity", 0, 21),
    "log": Axis("log", -1.5, 3.5),
}


def draw(link: str, first: float, second: float) -> Picture:
    means = np.array([first, second])
    canonical, canonical_gap = _chord("inverse", means, "canonical")
    other, other_gap = _chord(link, means, "other")
    return Picture([canonical, other], {"canonical": canonical_gap, "other": other_gap})


def _chord(name: str, means: Floats, title: str) -> tuple[Panel, float]:
    """The curve with a chord between two means, and the chord's height above it half way."""
    link = EXPONENTIAL.link(name)

    def loss(beta: Floats) -> Floats:
        return -EXPONENTIAL.log_likelihood(CLAIM, link.inverse(beta))

    betas, ends = link.g(MEANS), link.g(means)
    span = np.linspace(ends[0], ends[1], 61)
    curve, middle = loss(span), len(span) // 2
    chord = np.linspace(curve[0], curve[-1], len(span))
    marks = [
        Line(betas, loss(betas), "first"),
        Line(ends, loss(ends), "ink thin dashed", "chord"),
        uprights(span[middle], curve[middle], chord[middle], "ink thin dotted", "middle"),
        between(span, chord, np.maximum(curve, chord), "second strong", "above"),
        Dots(ends, loss(ends), "ink large"),
    ]
    panel = Panel(COEFFICIENTS[name], Axis(title, 0.8, 3.2, step=0.5), marks)
    return panel, float(chord[middle] - curve[middle])


PLOT = Plot(
    draw,
    choices=[Choice("link", ["identity", "log"], default="identity")],
    sliders=[
        Slider("first", 0.4, 4, 0.1, default=1),
        Slider("second", 0.4, 20, 0.1, default=18),
    ],
)
