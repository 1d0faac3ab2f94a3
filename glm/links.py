"""Link functions: eta = g(mu), the inverse, and the derivative g'(mu)."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from glm.arrays import Floats

EPSILON = float(np.finfo(float).eps)
SMALLEST_MEAN = 1e-100  # even its cube, in the inverse Gaussian's V, is above zero


@dataclass(frozen=True)
class Link:
    name: str
    g: Callable[[Floats], Floats] = field(repr=False)
    inverse: Callable[[Floats], Floats] = field(repr=False)
    derivative: Callable[[Floats], Floats] = field(repr=False)


def _probability(mu: Floats) -> Floats:
    """Keep mu from rounding to 0 or 1, where V(mu) is 0 and g'(mu) is infinite."""
    return np.minimum(np.maximum(mu, EPSILON), 1 - EPSILON)


PROBABILITY_LINKS = (
    Link(
        "logit",
        g=special.logit,
        inverse=lambda eta: _probability(special.expit(eta)),
        derivative=lambda mu: 1 / (mu * (1 - mu)),
    ),
    Link(
        "probit",
        g=special.ndtri,
        inverse=lambda eta: _probability(special.ndtr(eta)),
        derivative=lambda mu: np.sqrt(2 * np.pi) * np.exp(special.ndtri(mu) ** 2 / 2),
    ),
    Link(
        "cloglog",
        g=lambda mu: np.log(-np.log1p(-mu)),
        inverse=lambda eta: _probability(-np.expm1(-np.exp(eta))),
        derivative=lambda mu: -1 / ((1 - mu) * np.log1p(-mu)),
    ),
)

POWER_LINKS = (
    Link("identity", g=lambda mu: mu, inverse=lambda eta: eta, derivative=np.ones_like),
    Link(
        "log",
        g=np.log,
        inverse=lambda eta: np.exp(eta) + SMALLEST_MEAN,
        derivative=lambda mu: 1 / mu,
    ),
    Link(
        "inverse",
        g=lambda mu: 1 / mu,
        inverse=lambda eta: 1 / eta,
        derivative=lambda mu: -1 / mu**2,
    ),
    Link(
        "sqrt",
        g=np.sqrt,
        inverse=lambda eta: np.where(eta >= 0, eta**2, np.nan),  # no root is negative
        derivative=lambda mu: 1 / (2 * np.sqrt(mu)),
    ),
    Link(
        "1/mu^2",
        g=lambda mu: 1 / mu**2,
        inverse=lambda eta: 1 / np.sqrt(eta),
        derivative=lambda mu: -2 / mu**3,
    ),
)

# The last axis runs over the classes: all of them in mu, and those after the first in eta.
MULTINOMIAL_LOGIT = Link(
    "logit",
    g=lambda mu: np.log(mu[..., 1:] / mu[..., :1]),
    inverse=lambda eta: special.softmax(np.insert(eta, 0, 0, axis=-1), axis=-1),
    derivative=lambda mu: np.eye(mu.shape[-1] - 1) / mu[..., 1:, None] + 1 / mu[..., :1, None],
)

LINKS = {link.name: link for link in POWER_LINKS + PROBABILITY_LINKS}
