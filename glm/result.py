"""A fitted model. Whatever the fit itself did not need is computed when first asked for."""

import math
import warnings
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from glm.arrays import Floats, Mask, quietly
from glm.columns import Data, as_data
from glm.design import Design
from glm.families import Family, Gaussian
from glm.formula import Formula, Term
from glm.irls import Likelihood, Point, irls, with_aliased
from glm.least_squares import invert, triangle
from glm.links import Link
from glm.messages import GlmError, GlmWarning, check_option
from glm.model import Model, Specification, build_model, new_rows
from glm.summary import glm_summary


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
    """Arrays follow `names` or `rows`. An aliased coefficient is NaN in all of them."""

    @quietly
    def __init__(
        self,
        model: Model,
        specification: Specification,
        family: Family,
        link: Link,
        known_phi: float | None,
    ) -> None:
        self.model, self.specification, self.family, self.link = model, specification, family, link
        self.known_phi = known_phi
        self._likelihood = Likelihood(model.weighted, family, link)
        # `untestable` marks the coefficients with no valid Wald test. A warning says why.
        solution, self.warnings, self.untestable = self._solve(self._likelihood)
        self._solution = solution
        self.formula = specification.formula
        self.levels = specification.levels
        self.classes = specification.classes
        self.rows = model.rows
        self.names = model.design.names
        self.coefficients = with_aliased(solution.beta, solution.kept)
        self.iterations = solution.iterations
        self.converged = solution.converged
        self.rank = len(solution.R)
        equations = math.prod(solution.beta.shape[:-1])  # 1 but for a multinomial
        self.df_residual = len(solution.mu) * equations - self.rank
        self.df_null = (len(solution.mu) - self.formula.intercept) * equations
        self.deviance = self._without_round_off(solution.deviance)

    def __repr__(self) -> str:
        return f"<Fit {self.formula.text}, {self.family.name} with {self.link.name} link>"

    def summary(self) -> str:
        """What R's summary() prints, followed by any warnings."""
        return glm_summary(self)

    _solve = staticmethod(irls)

    def _without_round_off(self, deviance: float) -> float:
        return 0.0 if deviance < 0 or (self.df_residual == 0 and deviance < 1e-7) else deviance

    # Goodness of fit

    @cached_property
    @quietly
    def dispersion(self) -> float:
        """phi: as known, or else Pearson's X^2 / (n - p) with the last step's weights, as in R."""
        if self.known_phi is not None:
            return self.known_phi
        if self.df_residual == 0:
            return np.nan
        mu = self._solution.mu
        working_residuals = (self.model.weighted.y - mu) * self.link.derivative(mu)
        return float(self._solution.W @ working_residuals**2) / self.df_residual

    @property
    @quietly
    def scaled_deviance(self) -> float:
        return float(np.divide(self.deviance, self.dispersion))

    @cached_property
    def null_deviance(self) -> float:
        """Of the intercept and the offset. NaN or Inf if they alone give no valid means."""
        try:
            return self.deviance_with(())[0]
        except GlmError:
            return np.nan

    @quietly
    def deviance_with(self, terms: Collection[Term]) -> tuple[float, int]:
        """The deviance and the rank when only some of the terms are fitted."""
        if len(terms) == len(self.formula.terms):
            return self.deviance, self.rank
        model = self.model.weighted.with_terms(terms)
        classes = self.coefficients.shape[:-1]  # empty but for a multinomial
        if model.design.p == 0:
            eta = np.multiply.outer(model.offset, np.ones(classes))
            return self._deviance_at(model, self.link.inverse(eta)), 0
        if not terms and not model.offset.any():  # the intercept alone fits the mean of y
            mean = np.average(model.y, axis=0, weights=model.w)
            return self._deviance_at(model, mean), math.prod(classes)
        solution = self._solve(Likelihood(model, self.family, self.link))[0]
        return max(solution.deviance, 0.0), len(solution.R)

    def _deviance_at(self, model: Model, mu: Floats) -> float:
        deviance = float(model.w @ self.family.unit_deviance(model.y, mu))
        return 0.0 if deviance < 0 else deviance

    @cached_property
    @quietly
    def aic(self) -> float:
        """NaN for a family with no likelihood."""
        if not self.family.has_likelihood:
            return np.nan
        if self.deviance == 0 and self.family.phi_in_aic:
            return -np.inf
        if isinstance(self.family, Gaussian) and not self.model.w.all():
            return np.inf  # R reads a zero weight as an infinite variance
        model = self.model.weighted
        return self.family.aic(model.y, self._solution.mu, model.w, model.trials, self.rank)

    # The coefficients

    @cached_property
    def _inverse_root(self) -> Floats:
        """R^-1, so that (X'WX)^-1 is R^-1 times its transpose."""
        return invert(self._solution.R)

    def _square(self, of_kept: Floats) -> Floats:
        kept = ~np.isnan(self.coefficients.ravel())
        matrix = np.full((len(kept), len(kept)), np.nan)
        matrix[np.ix_(kept, kept)] = of_kept
        return matrix

    @property
    @quietly
    def information(self) -> Floats:
        """Fisher's information, X'WX / phi."""
        XWX = self._solution.R.T @ self._solution.R
        round_off = 1e-13 * np.sqrt(np.outer(XWX.diagonal(), XWX.diagonal()))
        return self._square(np.where(abs(XWX) < round_off, 0, XWX) / self.dispersion)

    @property
    def covariance(self) -> Floats:
        """The inverse of the information."""
        return self._square(self._inverse_root @ self._inverse_root.T * self.dispersion)

    @cached_property
    def standard_errors(self) -> Floats:
        errors, root = self.coefficients.copy(), self._inverse_root
        errors[np.isfinite(errors)] = np.sqrt(np.vecdot(root, root) * self.dispersion)
        return errors

    @property
    def _valid_errors(self) -> Floats:
        return np.where(self.untestable, np.nan, self.standard_errors)

    @property
    @quietly
    def wald_statistics(self) -> Floats:
        """Estimate / standard error: z when phi is known, and t on n - p df when estimated."""
        return self.coefficients / self._valid_errors

    @property
    def p_values(self) -> Floats:
        left = -np.abs(self.wald_statistics)
        return 2 * (special.ndtr(left) if self.known_phi else special.stdtr(self.df_residual, left))

    def _quantile(self, level: float) -> float:
        check_option("level", level, 0 < level < 1, "between 0 and 1")
        upper = (1 + level) / 2
        t = special.stdtrit(self.df_residual, upper)
        return float(special.ndtri(upper) if self.known_phi else t)

    def intervals(self, level: float = 0.95) -> Estimate:
        """Wald intervals, from the same distribution as the tests."""
        beta, half_width = self.coefficients, self._quantile(level) * self._valid_errors
        return Estimate(beta, beta - half_width, beta + half_width)

    def relativities(self, level: float = 0.95) -> Estimate:
        """exp(beta) under the log link: what each column multiplies the mean by."""
        return self._exponentiated("log", level)

    def odds_ratios(self, level: float = 0.95) -> Estimate:
        """exp(beta) under the logit link: what each column multiplies the odds by."""
        return self._exponentiated("logit", level)

    @quietly
    def _exponentiated(self, link: str, level: float) -> Estimate:
        if self.link.name != link:
            raise GlmError("wrong_link", needed=link, link=self.link.name)
        return Estimate(*map(np.exp, self.intervals(level)))

    # The rows

    def _eta(self, design: Design, offset: Floats) -> Floats:
        return design.times(self._solution.beta, offset)

    @cached_property
    def linear_predictor(self) -> Floats:
        return self._eta(self.model.design, self.model.offset)

    @cached_property
    @quietly
    def fitted(self) -> Floats:
        return self.link.inverse(self.linear_predictor)

    @cached_property
    @quietly
    def pearson_residuals(self) -> Floats:
        """(y - mu) / sqrt(V(mu) / w). As in R, residuals are not divided by sqrt(phi)."""
        y, w, mu = self.model.y, self.model.w, self.fitted
        return np.where(w > 0, (y - mu) * np.sqrt(w / self.family.V(mu)), 0)

    @cached_property
    @quietly
    def deviance_residuals(self) -> Floats:
        y, w, mu = self.model.y, self.model.w, self.fitted
        d = w * self.family.unit_deviance(y, mu)
        return np.where((w > 0) & (d > 0) & (self.df_residual > 0), np.sign(y - mu) * d**0.5, 0)

    @cached_property
    def leverage(self) -> Floats:
        """The hat values. As in R, rows of zero weight have none and are left out."""
        hat = self._solution.W * self._unscaled_variances(self.model.weighted.design)
        return np.where(hat > 1 - 1e-10, 1, hat)

    @cached_property
    @quietly
    def cooks_distance(self) -> Floats:
        """For the same rows as `leverage`, and NaN where that is 1."""
        h, r = self.leverage, self.pearson_residuals[self.model.w > 0]
        return np.where(h < 1, (r / (1 - h)) ** 2 * h / (self.dispersion * self.rank), np.nan)

    def _unscaled_variances(self, design: Design) -> Floats:
        """x' (X'WX)^-1 x for each row x."""
        roots = (X @ self._inverse_root for _, X in design.chunks(self._solution.kept))
        return np.concatenate([(root**2).sum(axis=1) for root in roots])

    # Other coefficients, other data and other formulas

    @quietly
    def at(self, coefficients: ArrayLike | None = None, means: ArrayLike | None = None) -> Point:
        """The model at these coefficients, or at these means of the rows that have weight."""
        one = (coefficients is None) != (means is None)
        check_option("The point", "both or neither", one, "either coefficients or means")
        given = np.array(coefficients if means is None else means, float)
        size = len(self.names if means is None else self._solution.mu)
        check_option("The point's shape", given.shape, given.shape == (size,), f"({size},)")
        if means is not None:
            return self._likelihood.at_means(given)
        return self._likelihood.at(np.where(np.isnan(given), 0, given))

    @quietly
    def predict(
        self, data: Data | None = None, scale: str = "response", level: float = 0.95
    ) -> Prediction:
        """The mean (or eta, on the "link" scale) for each row, with its confidence interval.

        A row with a missing value gives NaN. Without `data` the rows are those that were fitted.
        """
        check_option("scale", scale, scale in ("response", "link"), "response or link")
        if data is None:
            return self._predict(self.model.design, self.model.offset, scale, level)
        frame, design, offset = new_rows(self.specification, as_data(data))
        if (undetermined := self._undetermined(design)).any():
            row = int(frame.rows[undetermined.argmax()]) + 1
            warnings.warn(GlmWarning("not_estimable", row=row), stacklevel=3)
        parts = np.array(self._predict(design, offset, scale, level))
        spread = np.full((len(parts), frame.length, *parts.shape[2:]), np.nan)
        spread[:, frame.rows] = parts
        return Prediction(*spread)

    @quietly
    def determines(self, data: Data) -> bool:
        """Whether every prediction for these rows is the same whichever column is aliased."""
        return not self._undetermined(new_rows(self.specification, as_data(data))[1]).any()

    def _predict(self, design: Design, offset: Floats, scale: str, level: float) -> Prediction:
        eta = self._eta(design, offset)
        error = np.sqrt(self._unscaled_variances(design) * self.dispersion)
        ends = eta + np.outer([-1, 1], self._quantile(level) * error)
        if scale == "link":
            return Prediction(eta, error, *ends)
        mu = self.link.inverse(eta)
        slope, means = self.link.derivative(mu), self.link.inverse(ends)
        # The inverse and root links break at eta = 0, so an interval that crosses it stops there.
        broken = ~((means - mu) * slope * (ends - eta) >= 0) & np.isfinite(ends * mu)
        means = np.where(broken, self.link.inverse(0 * eta), means)
        return Prediction(mu, error / np.abs(slope), means.min(axis=0), means.max(axis=0))

    def _undetermined(self, design: Design) -> Mask:
        """The rows whose aliased columns are not the combination that they are in the fit."""
        kept = self._solution.kept
        aliased = np.setdiff1d(np.arange(design.p), kept)
        if not len(aliased):
            return np.zeros(design.n, bool)
        R = triangle(X for _, X in self.model.weighted.design.chunks(np.append(kept, aliased)))
        combination = invert(R[: len(kept), : len(kept)]) @ R[: len(kept), len(kept) :]
        X = design.matrix()
        gap = np.abs(X[:, kept] @ combination - X[:, aliased])
        return np.asarray((gap > 1e-7 * np.abs(R[:, len(kept) :]).max(axis=0)).any(axis=1))

    @quietly
    def refit(self, formula: Formula) -> Self:
        """Another formula, with the same rows, weights, family and link."""
        data, weights = self.specification.data, self.specification.weights
        model, specification = build_model(formula, data, weights, self.family, only=self.rows)
        if len(model.rows) < len(self.rows):
            raise GlmError("different_data")
        return type(self)(model, specification, self.family, self.link, self.known_phi)
