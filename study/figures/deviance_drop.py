"""The drop in deviance when a factor is added, over many portfolios, against its chi-square.

Claim sizes are exponential, so phi = 1 is known and the drop is already scaled.
"""

from functools import cache

import numpy as np
from scipy.special import chdtri

import glm
from glm.arrays import Floats
from study.figures.model import Picture, Plot, Slider
from study.typeset.charts import Axis, Line, Panel, bars, uprights

SEED = 4
PORTFOLIOS, MOST_ADDED, MOST_CLAIMS = 4000, 6, 40
SIGNIFICANCE = 0.05
DROP, BAR_WIDTH = Axis("drop", 0, 25), 0.5
GRID = DROP.high * np.linspace(0.01, 1, 100) ** 2  # closest near zero, where the curve is steepest
EXPONENTIAL = glm.family("exponential")


def draw(added: float, claims: float, effect: float) -> Picture:
    drops = simulate(int(added), int(claims), effect)
    critical = float(chdtri(added, SIGNIFICANCE))
    # The critical value is made an edge, so that no bar is partly significant.
    kept = np.linspace(0, critical, round(critical / BAR_WIDTH) + 1)
    rejected = np.arange(critical, DROP.high + BAR_WIDTH, BAR_WIDTH)

    def density(edges: Floats) -> Floats:
        return np.asarray(np.histogram(drops, edges)[0] / (PORTFOLIOS * np.diff(edges)))

    height = Axis("density", 0, {1: 1.2, 2: 0.5}.get(int(added), 0.3))
    # A chi-square on k degrees of freedom is the gamma with mean k and phi = 2 / k.
    chi_square = np.exp(glm.family("Gamma").log_likelihood(GRID, np.array(added), 2 / added))
    marks = [
        bars(kept, density(kept), "first bars", "kept"),
        bars(rejected, density(rejected), "second bars strong", "rejected"),
        Line(GRID, chi_square, "ink", "chi-square"),
        uprights(critical, 0, height.high, "ink thin dotted", "critical"),
    ]
    values = {
        "portfolios": PORTFOLIOS,
        "critical": critical,
        "average": drops.mean(),
        "rejected": (drops > critical).mean(),
        "unseen": (drops > DROP.high).mean(),
    }
    return Picture([Panel(DROP, height, marks)], values)


def simulate(added: int, claims: int, effect: float) -> Floats:
    """Each portfolio's drop, with `claims` in each level and the first level's mean x `effect`.

    The larger model fits each level's average and the smaller their average, so nothing iterates.
    """
    averages = unit_claims()[: added + 1, :claims].mean(axis=1)
    averages[0] *= effect
    return np.asarray(claims * EXPONENTIAL.unit_deviance(averages, averages.mean(0)).sum(axis=0))


@cache
def unit_claims() -> Floats:
    """Claims of mean 1, by level, claim and portfolio. Every setting uses the first of these."""
    means = np.ones((MOST_ADDED + 1, MOST_CLAIMS, PORTFOLIOS))
    return EXPONENTIAL.sample(np.random.default_rng(SEED), means)


PLOT = Plot(
    draw,
    sliders=[
        Slider("added", 1, MOST_ADDED, 1, default=3),
        Slider("claims", 1, MOST_CLAIMS, 1, default=25),
        Slider("effect", 1, 2, 0.02, default=1),
    ],
)
