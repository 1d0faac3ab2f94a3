"""A family's distribution, its cumulant function and its variance function, at one mean."""

from typing import NamedTuple

import numpy as np

import glm
from glm.arrays import Floats
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Mark, Panel, between, uprights


class Axes(NamedTuple):
    y: Axis
    f: Axis
    theta: Axis
    b: Axis
    mu: Axis
    V: Axis


AXES = {
    "gaussian": Axes(
        Axis("y", -8, 8, 2), Axis("density", 0, 0.6, 0.2),
        Axis("theta", -4, 4, 2), Axis("b", -2, 8, 4),
        Axis("mu", -4, 4, 2), Axis("V", 0, 2, 1),
    ),
    "poisson": Axes(
        Axis("y", -0.5, 18.5, 2), Axis("probability", 0, 0.65, 0.2),
        Axis("theta", -1.5, 2.5, 1), Axis("b", 0, 10, 5),
        Axis("mu", 0, 10, 5), Axis("V", 0, 10, 5),
    ),
    "binomial": Axes(
        Axis("y", -0.05, 1.05, 0.2), Axis("probability", 0, 0.65, 0.2),
        Axis("theta", -4, 4, 2), Axis("b", -0.5, 4, 2),
        Axis("mu", 0, 1, 0.5), Axis("V", 0, 0.3, 0.1),
    ),
    "Gamma": Axes(
        Axis("y", 0, 18, 2), Axis("density", 0, 0.6, 0.2),
        Axis("theta", -0.8, 0, 0.4), Axis("b", 0, 3, 1),
        Axis("mu", 0, 10, 5), Axis("V", 0, 80, 40),
    ),
}  # fmt: skip


def draw(family: str, variance: float, trials: float, shape: float, **means: float) -> Picture:
    distribution, axes = glm.family(family), AXES[family]
    phi = {"gaussian": variance, "Gamma": 1 / shape}.get(family, 1.0)
    w = trials if family == "binomial" else 1.0
    mu = np.array(means[f"{family.lower()}_mean"])
    theta, V, a = distribution.theta(mu), distribution.V(mu), distribution.a(phi, w)
    b = distribution.b(theta)

    discrete = axes.f.name == "probability"
    y = np.arange(int(axes.y.high) * w + 1) / w if discrete else _inside(axes.y, 181)
    f = np.exp(distribution.log_likelihood(y, mu, phi, w))
    spread: list[Mark] = (
        [uprights(y, 0, f, "first"), Dots(y, f, "first")]
        if discrete
        else [between(y, 0, f, "first"), Line(y, f, "first")]
    )
    spread.append(uprights(mu, 0, axes.f.high, "ink thin dotted", "mean"))

    thetas, mus = _inside(axes.theta, 81), _inside(axes.mu, 41)
    ends = thetas[[0, -1]]
    cumulant = [
        Line(thetas, distribution.b(thetas), "first"),
        Line(ends, b + mu * (ends - theta), "second dashed", "tangent"),
        Dots(theta, b, "ink large"),
    ]
    variance_function = [Line(mus, distribution.V(mus), "first"), Dots(mu, V, "ink large")]
    panels = [
        Panel(axes.y, axes.f, spread),
        Panel(axes.theta, axes.b, cumulant),
        Panel(axes.mu, axes.V, variance_function),
    ]
    values = {"mu": mu, "theta": theta, "V": V, "a": a, "var": a * V}
    return Picture(panels, {name: float(value) for name, value in values.items()})


def _inside(axis: Axis, count: int) -> Floats:
    """Points along the axis that stop just short of its ends, where a logarithm may fail."""
    return np.linspace(axis.low + 1e-6, axis.high - 1e-6, count)


PLOT = Plot(
    draw,
    choices=[Choice("family", list(AXES), default="Gamma")],
    sliders=[
        Slider("gaussian_mean", -3, 3, 0.1, default=1.5, only="gaussian"),
        Slider("variance", 0.5, 4, 0.1, default=2, only="gaussian"),
        Slider("poisson_mean", 0.5, 8, 0.1, default=3, only="poisson"),
        Slider("binomial_mean", 0.1, 0.9, 0.01, default=0.3, only="binomial"),
        Slider("trials", 5, 20, 1, default=10, only="binomial"),
        Slider("gamma_mean", 2, 8, 0.1, default=4, only="Gamma"),
        Slider("shape", 1, 8, 0.1, default=5, only="Gamma"),
    ],
)
