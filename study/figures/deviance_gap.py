"""One observation's log-likelihood, and how far a fitted mean leaves it below its peak."""

import numpy as np

import glm
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Panel, level, uprights

MEAN, HEIGHT = Axis("mu", 0, 9, step=1), Axis("height", -8, 0)
GRID = 9 * np.linspace(0.01, 1, 100) ** 2  # closest near zero, where the curve is steepest


def draw(family: str, mu: float, variance: float, dispersion: float, **observed: float) -> Picture:
    distribution = glm.family(family)
    phi = {"gaussian": variance, "Gamma": dispersion}.get(family, 1.0)
    y = np.array(observed[f"{family.lower()}_y"])
    peak, height = distribution.log_likelihood(y, np.array([y, mu]), phi)
    marks = [
        level(MEAN, peak, "ink thin dotted"),
        Line(GRID, distribution.log_likelihood(y, GRID, phi), "first"),
        Dots(y, peak, "ink ring", "saturated"),
        Dots(mu, height, "ink large", "fitted"),
        uprights(mu, height, peak, "second thick", "gap"),
    ]
    deviance = float(distribution.unit_deviance(y, np.array(mu)))
    values = {"y": float(y), "gap": peak - height, "scaled": deviance / phi, "deviance": deviance}
    return Picture([Panel(MEAN, HEIGHT, marks)], values | {"phi": phi})


PLOT = Plot(
    draw,
    choices=[Choice("family", ["poisson", "gaussian", "Gamma"], default="poisson")],
    sliders=[
        Slider("mu", 1.5, 8, 0.1, default=7.2),
        Slider("poisson_y", 0, 6, 1, default=2, only="poisson"),
        Slider("gaussian_y", 2, 6, 0.1, default=2, only="gaussian"),
        Slider("variance", 3, 9, 0.1, default=4, only="gaussian"),
        Slider("gamma_y", 2, 6, 0.1, default=2, only="Gamma"),
        Slider("dispersion", 0.3, 1, 0.01, default=0.3, only="Gamma"),
    ],
)
