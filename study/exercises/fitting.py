"""Fits and tests that several topics share."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

import glm

LEVEL = 0.05

Columns = dict[str, Any]


class Significance(NamedTuple):
    statistic: float
    df: int
    critical: float
    p_value: float

    @property
    def rejects(self) -> bool:
        return self.p_value < LEVEL

    def is_clearly(self, significant: bool) -> bool:
        """Far enough from the line that AIC and the 2 x df rule give the same verdict."""
        return self.p_value < 0.015 if significant else 0.2 < self.p_value < 0.85


def chi_square_test(statistic: float, df: int) -> Significance:
    return Significance(statistic, df, float(chdtri(df, LEVEL)), float(chdtrc(df, statistic)))


def at_means(y: Sequence[float], mu: Sequence[float], family: str = "poisson") -> glm.Fit:
    """The fit whose means are given: a model that is all offset has nothing to estimate."""
    return glm.fit("y ~ offset(log(mu)) - 1", {"y": y, "mu": mu}, family=family, link="log")


def draw_portfolio(
    rng: np.random.Generator,
    levels: Mapping[str, int],
    effects: Mapping[str, float],
    repeats: int = 1,
) -> Columns:
    """Claims N and exposures E in every cell. `effects` holds each term's spread in log rate."""
    cells = np.array(list(product(*map(range, levels.values()))) * repeats)
    codes = dict(zip(levels, cells.T, strict=True))
    log_rate = np.full(len(cells), np.log(0.08))
    for term, spread in effects.items():
        factors = term.split(":")
        effect = rng.normal(0, spread, [levels[name] for name in factors])
        log_rate += effect[tuple(codes[name] for name in factors)]
    exposure = rng.integers(200, 900, len(cells))
    return {name: code.astype(str).tolist() for name, code in codes.items()} | {
        "E": exposure.tolist(),
        "N": rng.poisson(exposure * np.exp(log_rate)).tolist(),
    }


def fit_frequency(terms: str, portfolio: Columns) -> glm.Fit:
    return glm.fit(f"N ~ {terms} + offset(log(E))", portfolio, family="poisson")


def log_likelihood(fit: glm.Fit) -> float:
    """For a family with no dispersion to estimate, where AIC counts the coefficients alone."""
    return fit.rank - fit.aic / 2
