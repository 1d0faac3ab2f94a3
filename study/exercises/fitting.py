"""Fits and tests that several topics share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


def fit_frequency(terms: str, portfolio: Columns) -> glm.Fit:
    return glm.fit(f"N ~ {terms} + offset(log(E))", portfolio, family="poisson")


def log_likelihood(fit: glm.Fit) -> float:
    """For a family with no dispersion to estimate, where AIC counts the coefficients alone."""
    return fit.rank - fit.aic / 2
