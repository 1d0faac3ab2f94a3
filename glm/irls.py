"""Iteratively reweighted least squares.

The first attempt has R's start and R's stopping rule, so that it ends on R's digits. Only if that
fails does a careful one start from the null model and halve every step that raises the deviance.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glm.arrays import Floats, Ints, Mask, quietly
from glm.boundary import Boundary
from glm.design import INTERCEPT
from glm.families import Family, Poisson
from glm.least_squares import (
    LeastSquares,
    accurate_root,
    by_cholesky,
    least_squares,
    orthonormaliser,
)
from glm.links import Link
from glm.messages import GlmError, GlmWarning
from glm.model import Model
from glm.separation import Separation, find_separation

R_RULE, CAREFUL_RULE = (1e-8, 25), (1e-14, 500)  # the tolerance, and the most iterations
MAX_HALVINGS = 40
ILL_CONDITIONED = 1e6


class Likelihood:
    """A model under a family and a link, as a function of beta."""

    def __init__(self, model: Model, family: Family, link: Link) -> None:
        self.model, self.family, self.link = model, family, link
        self._deviance = family.deviance_function(model.y, model.w)

    def at(self, beta: Floats | None) -> "Point":
        """None stands for R's start, which is a mean for each row and no coefficients."""
        model = self.model
        if beta is None:  # the start of a cbind response uses its trials, and no further weights
            return self.at_means(
                self.family.start(model.y, model.trials if model.cbind else model.w)
            )
        return self.at_means(self.link.inverse(model.design.times(beta, model.offset)), beta)

    def at_means(self, mu: Floats, beta: Floats | None = None) -> "Point":
        support = self.family.support
        lowest, highest = mu[mu.argmin()], mu.max() if support.high < np.inf else -np.inf
        valid = support.low < lowest and highest < support.high
        deviance = self._deviance(mu) if valid else np.inf
        return Point(beta, mu, deviance if deviance < np.inf else np.inf, self)

    def working(self, mu: Floats) -> tuple[Floats, Floats]:
        """The working weights W = w / (V(mu) g'(mu)^2), and z - eta = (y - mu) g'(mu)."""
        y, w, V = self.model.y, self.model.w, self.family.V(mu)
        if self.link.name == self.family.canonical_link:  # g = theta, so g'(mu) = 1 / V(mu)
            return w * V, (y - mu) / V
        slope = self.link.derivative(mu)
        W = w / (V * slope) / slope
        return W, np.where(W > 0, (y - mu) * slope, 0)

    def regress(self, point: "Point", kept: Ints | None) -> tuple[Floats, LeastSquares]:
        """The working weights, and the change in beta that one step makes.

        Regressing z - eta, and not z itself, lets each step mend the last one's rounding.
        """
        design, mu = self.model.design, point.mu
        if point.coefficients is not None and self._observed_totals is not None:
            XWX = design.cross_products(mu)
            if solved := by_cholesky(design, XWX, self._observed_totals - XWX[0], kept):
                return mu, solved
        W, z = self.working(mu)
        if point.coefficients is None:
            z += point.eta - self.model.offset
        return W, least_squares(design, W, z, kept)

    @cached_property
    def _observed_totals(self) -> Floats | None:
        """X'y, for the commonest large model: unweighted Poisson-log with an intercept.

        There W = mu, so the score X'y - X'mu needs only this and the intercept's row of X'WX.
        """
        model = self.model
        poisson_log = isinstance(self.family, Poisson) and self.link.name == "log"
        if poisson_log and model.design.names[:1] == [INTERCEPT] and (model.w == 1).all():
            return model.design.totals(model.w, model.y)
        return None


@dataclass
class Point:
    """The model at some coefficients or means, from which IRLS can take a step. phi is left out."""

    coefficients: Floats | None  # 0 where aliased; None if only means were given
    mu: Floats
    deviance: float  # infinite if any mean is invalid
    _likelihood: Likelihood = field(repr=False)

    @property
    def eta(self) -> Floats:
        if self.coefficients is None:
            return self._likelihood.link.g(self.mu)
        return self._likelihood.model.design.times(self.coefficients, self._likelihood.model.offset)

    @property
    @quietly
    def working_weights(self) -> Floats:
        """W = w / (V(mu) g'(mu)^2)."""
        return self._likelihood.working(self.mu)[0]

    @property
    @quietly
    def working_residuals(self) -> Floats:
        """(y - mu) g'(mu)."""
        return self._likelihood.working(self.mu)[1]

    @property
    def working_response(self) -> Floats:
        """z = eta + (y - mu) g'(mu)."""
        return self.eta + self.working_residuals

    @property
    def score(self) -> Floats:
        """X'W(z - eta), the gradient of ln L in beta."""
        return self._likelihood.model.design.totals(self.working_weights, self.working_residuals)

    @property
    def information(self) -> Floats:
        """X'WX."""
        return self._likelihood.model.design.cross_products(self.working_weights)

    @quietly
    def step(self) -> "Point":
        """Regress z, less the offset, on X with weights W. The step is never halved."""
        model = self._likelihood.model
        if self.deviance == np.inf:
            raise GlmError("invalid_mean", family=self._likelihood.family.name)
        z = self.working_response - model.offset
        return self._likelihood.at(
            least_squares(model.design, self.working_weights, z).coefficients
        )


@dataclass(frozen=True)
class Iteration:
    """A step that the fit took. Its working values are those of the means from which it began."""

    coefficients: Floats  # after the step; NaN where aliased
    deviance: float  # after the step
    halvings: int
    _likelihood: Likelihood = field(repr=False)
    _before: Floats | None = field(repr=False)

    @property
    @quietly
    def working_response(self) -> Floats:
        return self._likelihood.at(self._before).working_response

    @property
    @quietly
    def working_weights(self) -> Floats:
        return self._likelihood.at(self._before).working_weights


class Solution(NamedTuple):
    beta: Floats  # 0 where aliased
    kept: Ints
    R: Floats  # R'R = X'WX
    W: Floats  # as in R, from before the last step
    mu: Floats
    deviance: float
    iterations: tuple[Iteration, ...]
    converged: bool


# With the warnings, and the coefficients whose Wald tests mean nothing.
Outcome = tuple[Solution, list[GlmWarning], Mask]


class _Climb(NamedTuple):
    solution: Solution
    condition: float  # at the first step, before any weight can have become extreme
    separation: Separation | None


def irls(likelihood: Likelihood) -> Outcome:
    model, family, link = likelihood.model, likelihood.family, likelihood.link
    warnings = []
    climb = _climb(likelihood, likelihood.at(None))
    boundary = Boundary(model, family, link)
    if not climb or not _trustworthy(climb) or boundary.approached(climb.solution.mu):
        warnings.append(GlmWarning("restarted" if climb else "needs_start"))
        climb = _climb(likelihood, likelihood.at(boundary.null_start()), boundary)
        if not climb:
            raise GlmError("no_valid_start", family=family.name, link=link.name)
    solution, condition, separation = climb
    untestable = np.zeros(model.design.p, bool)
    if separation:
        untestable, rest = separation.columns, ~separation.rows
        limit = model.w[rest] @ family.unit_deviance(model.y[rest], solution.mu[rest])
        warnings.append(separation.warning(model, float(limit)))
    elif not solution.converged:
        warnings.append(GlmWarning("not_converged", iterations=len(solution.iterations)))
    if warnings and (reached := boundary.near(solution.mu, 1e-7)).any():
        untestable[:] = True
        mean = float(model.y[reached.argmax()])
        warnings.append(GlmWarning("boundary", row=model.row_number(reached), mean=mean))
    warnings += precision_warnings(model, solution.kept, condition)
    return solution, warnings, untestable


def precision_warnings(model: Model, kept: Ints, condition: float) -> list[GlmWarning]:
    if condition > ILL_CONDITIONED:  # blame the columns only if the working weights are innocent
        condition = least_squares(model.design, model.w, model.w, kept).condition
    digits = round(np.log10(condition)) if condition > ILL_CONDITIONED else 0
    if digits >= 11:
        return [GlmWarning("precision_lost")]
    return [GlmWarning("ill_conditioned", digits=digits)] if digits else []


def has_settled(before: float, after: float, tolerance: float) -> bool:
    return abs(after - before) < tolerance * (abs(after) + 0.1)


def with_aliased(beta: Floats, kept: Ints) -> Floats:
    """The coefficients as they are reported: NaN where aliased."""
    if len(kept) == beta.shape[-1]:
        return beta.copy()
    return np.where(np.isin(np.arange(beta.shape[-1]), kept), beta, np.nan)


def _climb(likelihood: Likelihood, point: Point, boundary: Boundary | None = None) -> _Climb | None:
    """Iterate from `point`: carefully if given a boundary. None if no valid step is found."""
    if point.deviance == np.inf:
        return None
    tolerance, limit = CAREFUL_RULE if boundary else R_RULE
    iterations: list[Iteration] = []
    kept, condition, converged = None, 0.0, False
    while not converged and len(iterations) < limit:
        before = point
        try:
            if boundary:
                solved = boundary.step(before.eta, *likelihood.working(before.mu), kept)
            else:
                W, solved = likelihood.regress(before, kept)
        except GlmError:
            # The link may be undefined at R's start, as the log is at a normal y of 0.
            if not iterations and np.isfinite(before.eta).all():
                raise
            return None
        kept, condition = solved.kept, condition or solved.condition
        point, halvings = _advance(likelihood, before, solved.coefficients, bool(boundary))
        if point.coefficients is None or point.deviance == np.inf:
            return None
        beta, deviance = point.coefficients, point.deviance
        record = with_aliased(beta, kept), deviance, halvings, likelihood, before.coefficients
        iterations.append(Iteration(*record))
        converged = has_settled(before.deviance, deviance, tolerance)
    if boundary:
        W, solved = likelihood.regress(point, kept)
    # The quick proof needs a whole step from earlier coefficients.
    whole = not (boundary or halvings or before.coefficients is None)
    suspect = not whole or _drifting(likelihood, before, solved.coefficients)
    separation = _separation(likelihood, solved.kept) if suspect else None
    R, steps = accurate_root(likelihood.model.design, W, solved), tuple(iterations)
    solution = Solution(beta, solved.kept, R, W, point.mu, deviance, steps, converged)
    return _Climb(solution, condition, separation)


def _advance(
    likelihood: Likelihood, start: Point, step: Floats, careful: bool
) -> tuple[Point, int]:
    """Take the step, halved while it is invalid and, if careful, while half of it is better."""
    if (beta := start.coefficients) is None:
        return likelihood.at(step), 0
    point = likelihood.at(beta + step)
    for halvings in range(MAX_HALVINGS):
        if point.deviance < np.inf and not careful:
            return point, halvings
        half = likelihood.at(beta + step / 2 ** (halvings + 1))
        if point.deviance <= min(start.deviance, half.deviance):
            return point, halvings
        point = half
    return start, MAX_HALVINGS


def _trustworthy(climb: _Climb) -> bool:
    """R's rule also stops when the steps are stuck at a boundary or have overshot for good."""
    end = climb.solution
    at_lowest = has_settled(min(step.deviance for step in end.iterations), end.deviance, 1e-6)
    finished = end.converged or bool(climb.separation)
    return finished and at_lowest and not end.iterations[-1].halvings


def _drifting(likelihood: Likelihood, start: Point, step: Floats) -> bool:
    """Whether the last step took some row with an infinite g(y) half way to its working response.

    If none, the regression's weighted residuals prove that the data are not separated: they are
    orthogonal to X, and on each such row they still point towards g(y).
    """
    residuals = likelihood.working(start.mu)[1]
    y = likelihood.model.y[likelihood.model.design.times(step, 0.0) / residuals > 0.5]
    return len(y) > 0 and bool(np.isinf(likelihood.link.g(y)).any())


def _separation(likelihood: Likelihood, kept: Ints) -> Separation | None:
    link, y, design = likelihood.link, likelihood.model.y, likelihood.model.design
    ideal = link.g(np.maximum(y, 0) if link.name == "log" else y)  # a normal y may be negative
    pull = np.where(np.isinf(ideal), np.sign(ideal), 0)
    if not pull.any() or not len(kept):
        return None
    ones = np.ones(design.n)
    to_beta = orthonormaliser(least_squares(design, ones, ones, kept))
    return find_separation(design.matrix, lambda beta: design.times(beta, 0.0), to_beta, pull)
