"""IRLS climbing the log-likelihood of a small Poisson model, from a chosen start."""

from functools import cache

import numpy as np

import glm
from glm.arrays import Floats
from study.figures.model import Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Panel, Tag

X, COUNTS = np.arange(-2.0, 3), np.array([2.0, 3, 6, 7, 12])
GRID = np.linspace(-2.3, 2.3, 47)
MOST_STEPS = 8
DEPTHS = np.array([1, 4, 9, 16, 25, 36, 49, 64, 81])  # of the contours, below the maximum
INTERCEPT, SLOPE = Axis("intercept", 0.5, 3.2, 0.5), Axis("slope", -0.7, 1.4, 0.5)
POISSON = glm.family("poisson")


def draw(steps: float, intercept: float, slope: float) -> Picture:
    path = climb(np.array([intercept, slope]), int(steps))
    beta, best = path[-1], _fit().coefficients
    surface = [
        Line(*contours(), "faint thin", "contours"),
        Line(path[:, 0], path[:, 1], "second"),
        Dots(best[0], best[1], "first ring", "maximum"),
        Dots(path[:, 0], path[:, 1], "second large", "steps"),
    ]
    # Later steps crowd too close to the maximum for their numbers to be read.
    tags = [
        Tag(point[0], point[1], number)
        for number, point in enumerate(path)
        if number == 0 or np.hypot(*(point - path[number - 1])) > 0.2
    ]
    curves = [
        Line(GRID, _means(best, GRID), "first dashed", "best"),
        Line(GRID, _means(beta, GRID), "second", "current"),
        Dots(X, COUNTS, "ink large square", "counts"),
    ]
    panels = [
        Panel(INTERCEPT, SLOPE, surface, tags),
        Panel(Axis("x", GRID[0], GRID[-1]), Axis("count", 0, 25), curves),
    ]
    values = {"beta": beta, "height": _log_likelihood(beta), "top": _log_likelihood(best)}
    return Picture(panels, values)


def climb(start: Floats, steps: int) -> Floats:
    """The coefficients at the start and after each step, a row for each."""
    path = [_fit().at(start)]
    for _ in range(steps):
        path.append(path[-1].step())
    return np.array([point.coefficients for point in path])


@cache
def contours() -> tuple[Floats, Floats]:
    """The intercepts and slopes round each contour.

    The surface is concave, so a ray from its top crosses each contour once: bisect along it.
    """
    best = _fit().coefficients
    angles = np.linspace(0, 2 * np.pi, 73)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    heights = _log_likelihood(best) - DEPTHS[:, None]
    reach = np.zeros((len(DEPTHS), len(rays), 1))
    for stride in 4 / 2 ** np.arange(24):
        reach[_log_likelihood(best + (reach + stride) * rays) > heights] += stride
    points = best + reach * rays
    return points[..., 0], points[..., 1]


@cache
def _fit() -> glm.Fit:
    return glm.fit("y ~ x", {"x": X, "y": COUNTS}, "poisson")


def _means(beta: Floats, x: Floats) -> Floats:
    return POISSON.link().inverse(beta[..., :1] + beta[..., 1:] * x)


def _log_likelihood(beta: Floats) -> Floats:
    return np.asarray(POISSON.log_likelihood(COUNTS, _means(beta, X)).sum(axis=-1))


PLOT = Plot(
    draw,
    sliders=[
        Slider("steps", 0, MOST_STEPS, 1, default=3),
        Slider("intercept", 1.2, 3, 0.05, default=2.9),
        Slider("slope", -0.4, 1.2, 0.05, default=-0.4),
    ],
)
