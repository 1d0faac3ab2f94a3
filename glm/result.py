"""A fitted model. Whatever the fit itself did not need is computed when first asked for."""

import warnings
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from glm.arrays import Floats
from glm.columns import Data
from glm.design import Design
from glm.families import Binomial, Family
from glm.irls import Likelihood, Solution, irls, with_aliased
from glm.least_squares import invert, null_space, triangle
from glm.links import Link
from glm.messages import GlmError, GlmWarning
from glm.model import Model, Specification, new_rows


class Estimate(NamedTuple):
    value: Floats
    lower: Floats
    upper: Floats


class Prediction(NamedTuple):
    value: Floats
    standard_error: Floats
    lower: Floats
    upper: Floats


class Fit:
    def __init__(
        self,
        model: Model,
        specification: Specification,
        family: Family,
        link: Link,
        phi: float | None,
    ) -> None:
        self.model, self.specification, self.family, self.link = model, specification, family, link
        self._phi = 1.0 if phi is None and family.phi_is_one else phi
        self._likelihood = Likelihood(model.weighted, family, link)
        self._solution = solution = irls(self._likelihood)
        self.formula = specification.formula
        self.names = model.design.names
        self.coefficients = with_aliased(solution.beta, solution.kept)
        self.rank = len(solution.kept)
        self.df_residual = len(solution.mu) - self.rank
        self.df_null = len(solution.mu) - self.formula.intercept
        self.deviance = 0.0 if self.df_residual == 0 else max(solution.deviance, 0.0)
        self.iterations = solution.iterations
        self.warnings = solution.warnings

    @cached_property
    def dispersion(self) -> float:
        if self._phi is not None:
            return self._phi
        residual = self._likelihood.working(self._solution.mu)[1]
        return (
            float(self._solution.W @ residual**2) / self.df_residual if self.df_residual else np.nan
        )

    @cached_property
    def standard_errors(self) -> Floats:
        errors = np.full(len(self.names), np.nan)
        errors[self._solution.kept] = np.sqrt(
            self.dispersion * (invert(self._solution.R) ** 2).sum(axis=1)
        )
        return errors

    @cached_property
    def null_deviance(self) -> float:
        with np.errstate(all="ignore"):
            return irls(
                Likelihood(self.model.weighted.with_terms([]), self.family, self.link)
            ).deviance

    @cached_property
    def aic(self) -> float:
        m = self.model.weighted
        if not self.family.has_likelihood:
            return np.nan
        return self.family.aic(m.y, self._solution.mu, m.w, m.trials, self.rank)

    @cached_property
    def fitted(self) -> Floats:
        return self.link.inverse(self.model.design.times(self._solution.beta) + self.model.offset)

    @cached_property
    def pearson_residuals(self) -> Floats:
        return (self.model.y - self.fitted) * np.sqrt(self.model.w / self.family.V(self.fitted))

    @cached_property
    def deviance_residuals(self) -> Floats:
        d = self.model.w * self.family.unit_deviance(self.model.y, self.fitted)
        return (
            np.sign(self.model.y - self.fitted) * np.sqrt(np.maximum(d, 0)) * (self.df_residual > 0)
        )

    @cached_property
    def leverage(self) -> Floats:
        s = self._solution
        return s.W * ((self.model.weighted.design.matrix()[:, s.kept] @ invert(s.R)) ** 2).sum(
            axis=1
        )
