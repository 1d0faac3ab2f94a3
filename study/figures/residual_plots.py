"""The residuals of one Poisson model, fitted to counts that suit it and to two that do not."""

from math import ceil

import numpy as np
from scipy.special import ndtri

import glm
from glm.arrays import Floats
from study.figures.counts import draw_counts
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Panel, level

SEED = 6
N = 150
BEND = 0.8
X = np.log(np.linspace(0.1, 2.5, N))  # so that the fitted means are evenly spread
NORMAL_QUANTILES = ndtri((np.arange(N) + 0.5) / N)
QUANTILE = Axis("quantile", -3, 3)


def draw(truth: str, residual: str, average: float) -> Picture:
    fit = glm.fit("y ~ x", {"x": X, "y": simulate(truth, average)}, "poisson")
    residuals = fit.pearson_residuals if residual == "pearson" else fit.deviance_residuals
    reach = max(6, ceil(np.abs(residuals).max()))
    fitted = Axis("fitted", 0, max(2.4 * average, fit.fitted.max()))
    against_fitted = [
        level(fitted, 0, "second", "expected"),
        Line([fitted.low, fitted.high], [[-2], [2]], "ink thin dotted", "band"),
        Dots(fit.fitted, residuals, "first small"),
    ]
    ends = [QUANTILE.low, QUANTILE.high]
    against_normal = [
        Line(ends, ends, "second"),
        Dots(NORMAL_QUANTILES, np.sort(residuals), "first small"),
    ]
    panels = [
        Panel(fitted, Axis("residual", -reach, reach, step=2), against_fitted),
        Panel(QUANTILE, Axis("sorted", -reach, reach, step=2), against_normal),
    ]
    values = {
        "n": N,
        "outside": (np.abs(residuals) > 2).mean(),
        "dispersion": (fit.pearson_residuals**2).sum() / fit.df_residual,
    }
    return Picture(panels, values)


def simulate(truth: str, average: float) -> Floats:
    growth = np.exp(X - (BEND * X**2 if truth == "curved" else 0))
    # With this k the variance is five times the mean at the average count, whatever that is.
    wide = glm.family("negative.binomial", k=average / 4)
    family = wide if truth == "overdispersed" else glm.family("poisson")
    return draw_counts(family, average * growth / growth.mean(), SEED)


PLOT = Plot(
    draw,
    choices=[
        Choice("truth", ["right", "curved", "overdispersed"], default="right"),
        Choice("residual", ["pearson", "deviance"], default="deviance"),
    ],
    sliders=[Slider("average", 0.5, 40, 0.5, default=35)],
)
