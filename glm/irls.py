"""Iteratively reweighted least squares.

The first attempt has R's start and R's stopping rule, so that it ends on R's digits. Only if that
fails does a careful one start from the null model and halve every step that raises the deviance.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from glm.arrays import Floats, Ints, Mask, quietly
from glm.boundary import Boundary
from glm.families import Family
from glm.least_squares import LeastSquares, least_squares
from glm.links import Link
from glm.messages import GlmError, GlmWarning
from glm.model import Model
from glm.separation import Separation, find_separation

R_TOLERANCE, R_ITERATIONS = 1e-8, 25
CAREFUL_TOLERANCE, CAREFUL_ITERATIONS = 1e-14, 500
MAX_HALVINGS = 40
ILL_CONDITIONED = 1e6


class Point(NamedTuple):
    beta: Floats | None  # None at R's start, which is a mean for each row and no coefficients
    mu: Floats
    deviance: float  # infinite if any mean is invalid
    likelihood: "Likelihood"

    @property
    def eta(self) -> Floats:
        return self.likelihood.eta(self.beta)


class Likelihood:
    """A model under a family and a link, as a function of beta."""

    def __init__(self, model: Model, family: Family, link: Link) -> None:
        self.model, self.family, self.link = model, family, link
        self._deviance = family.deviance_function(model.y, model.w)

    def _start(self) -> Floats:
        model = self.model  # the start of a cbind response uses its trials, and no further weights
        return self.family.start(model.y, model.trials if model.cbind else model.w)

    def eta(self, beta: Floats | None) -> Floats:
        if beta is None:
            return self.link.g(self._start())
        return self.model.design.times(beta, self.model.offset)

    def at(self, beta: Floats | None) -> Point:
        support = self.family.support
        mu = self._start() if beta is None else self.link.inverse(self.eta(beta))
        lowest, highest = mu[mu.argmin()], mu.max() if support.high < np.inf else -np.inf
        valid = support.low < lowest and highest < support.high
        deviance = self._deviance(mu) if valid else np.inf
        return Point(beta, mu, deviance if deviance < np.inf else np.inf, self)

    def working(self, mu: Floats) -> tuple[Floats, Floats]:
        """The working weights W = w / (V(mu) g'(mu)^2), and the score in eta, W (y - mu) g'(mu)."""
        y, w, V = self.model.y, self.model.w, self.family.V(mu)
        if self.link.name == self.family.canonical_link:  # g = theta, so g'(mu) = 1 / V(mu)
            return w * V, (y - mu) * w
        slope = self.link.derivative(mu)
        factor = w / (V * slope)
        return factor / slope, (y - mu) * factor


@dataclass(frozen=True)
class Iteration:
    """One step: regress the working response, less the offset, on X with the working weights."""

    coefficients: Floats  # after the step; NaN where aliased
    deviance: float  # after the step
    halvings: int
    _likelihood: Likelihood = field(repr=False)
    _before: Floats | None = field(repr=False)

    @property
    @quietly
    def working_response(self) -> Floats:
        """z = eta + (y - mu) g'(mu), at the means from which the step began."""
        point = self._likelihood.at(self._before)
        W, score = self._likelihood.working(point.mu)
        return point.eta + score / W

    @property
    @quietly
    def working_weights(self) -> Floats:
        """W = w / (V(mu) g'(mu)^2), at the means from which the step began."""
        return self._likelihood.working(self._likelihood.at(self._before).mu)[0]


class Solution(NamedTuple):
    beta: Floats  # 0 where aliased
    kept: Ints
    R: Floats  # R'R = X'WX
    W: Floats  # as in R, from before the last step
    mu: Floats
    deviance: float
    iterations: tuple[Iteration, ...]
    converged: bool
    warnings: list[GlmWarning]
    untestable: Mask  # the coefficients whose Wald tests mean nothing


class _Climb(NamedTuple):
    end: Point
    W: Floats
    last: LeastSquares
    condition: float  # at the first step, before any weight can have become extreme
    iterations: tuple[Iteration, ...]
    converged: bool
    drifting: bool


def irls(likelihood: Likelihood) -> Solution:
    model = likelihood.model
    warnings = []
    climb = _climb(likelihood, likelihood.at(None))
    separation = _separation(likelihood, climb) if climb else None
    boundary = Boundary(model, likelihood.family, likelihood.link)
    if not climb or not _trustworthy(climb, separation) or boundary.approached(climb.end.mu):
        warnings.append(GlmWarning("restarted" if climb else "needs_start"))
        climb = _climb(likelihood, likelihood.at(boundary.null_start()), boundary)
        if not climb:
            names = {"family": likelihood.family.name, "link": likelihood.link.name}
            raise GlmError("no_valid_start", **names)
        separation = _separation(likelihood, climb)
    end, W, last, condition, iterations, converged, _ = climb
    untestable = np.zeros(model.design.p, bool)
    if separation:
        untestable[last.kept] = separation.columns
        rest = ~separation.rows
        limit = model.w[rest] @ likelihood.family.unit_deviance(model.y[rest], end.mu[rest])
        names = np.array(model.design.names)[untestable].tolist()
        warnings.append(separation.warning(model, names, float(limit)))
    elif not converged:
        warnings.append(GlmWarning("not_converged", iterations=len(iterations)))
    if warnings and (reached := boundary.near(end.mu, 1e-7)).any():
        untestable[:] = True
        mean = float(model.y[reached.argmax()])
        warnings.append(GlmWarning("boundary", row=model.row_number(reached), mean=mean))
    warnings += precision_warnings(model, last.kept, condition)
    assert end.beta is not None
    return Solution(
        end.beta, last.kept, last.R, W, end.mu, end.deviance, iterations, converged, warnings,
        untestable,
    )  # fmt: skip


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
    design, offset = likelihood.model.design, likelihood.model.offset
    tolerance = CAREFUL_TOLERANCE if boundary else R_TOLERANCE
    iterations: list[Iteration] = []
    kept, condition = None, 0.0
    while True:
        beta, deviance = point.beta, point.deviance
        W, score = likelihood.working(point.mu)
        del point  # large data should never hold two steps' arrays at once
        # Regressing z - eta gives the change in beta, so each step mends the last one's rounding.
        if beta is None:
            score += (likelihood.eta(None) - offset) * W
            if not math.isfinite(score.sum()):  # the link is not defined at some starting mean
                return None
        try:
            if boundary:
                solved = boundary.step(likelihood.eta(beta), W, score, kept)
            else:
                solved = least_squares(design, W, score, kept)
        except GlmError:
            if not iterations:
                raise
            return None
        kept, condition = solved.kept, condition or solved.condition
        point, halvings = _advance(likelihood, beta, deviance, solved.coefficients, bool(boundary))
        if point.beta is None or point.deviance == np.inf:
            return None
        coefficients = with_aliased(point.beta, kept)
        iterations.append(Iteration(coefficients, point.deviance, halvings, likelihood, beta))
        converged = has_settled(deviance, point.deviance, tolerance)
        if converged or len(iterations) == (CAREFUL_ITERATIONS if boundary else R_ITERATIONS):
            break
        del W, score  # likewise
    if boundary:
        W, score = likelihood.working(point.mu)
        solved = least_squares(design, W, score, kept)
    if boundary or halvings or beta is None:
        drifting = True  # the quick proof needs a whole step from earlier coefficients
    else:
        drifting = _drifting(likelihood, solved.coefficients, np.divide(score, W, out=score))
    return _Climb(point, W, solved, condition, tuple(iterations), converged, drifting)


def _advance(
    likelihood: Likelihood, beta: Floats | None, deviance: float, step: Floats, careful: bool
) -> tuple[Point, int]:
    """Take the step, halved while it is invalid and, if careful, while half of it is better."""
    if beta is None:
        return likelihood.at(step), 0
    point = likelihood.at(beta + step)
    for halvings in range(MAX_HALVINGS):
        if point.deviance < np.inf and not careful:
            return point, halvings
        half = likelihood.at(beta + step / 2 ** (halvings + 1))
        if point.deviance <= min(deviance, half.deviance):
            return point, halvings
        point = half
    return likelihood.at(beta), MAX_HALVINGS


def _trustworthy(climb: _Climb, separation: Separation | None) -> bool:
    """R's rule also stops when the steps are stuck at a boundary or have overshot for good."""
    lowest = min(iteration.deviance for iteration in climb.iterations)
    at_lowest = has_settled(lowest, climb.end.deviance, 1e-6)
    return (climb.converged or bool(separation)) and at_lowest and not climb.iterations[-1].halvings


def _drifting(likelihood: Likelihood, step: Floats, residual: Floats) -> bool:
    """Whether the last step took some row with an infinite g(y) half way to its working response.

    If none, the regression's weighted residuals prove that the data are not separated: they are
    orthogonal to X, and on each such row they still point towards g(y).
    """
    y = likelihood.model.y[likelihood.model.design.times(step, 0.0) / residual > 0.5]
    return len(y) > 0 and bool(np.isinf(likelihood.link.g(y)).any())


def _separation(likelihood: Likelihood, climb: _Climb) -> Separation | None:
    if not climb.drifting:
        return None
    link, y = likelihood.link, likelihood.model.y
    ideal = link.g(np.maximum(y, 0) if link.name == "log" else y)  # a normal y may be negative
    pull = np.where(np.isinf(ideal), np.sign(ideal), 0)
    if not pull.any() or not len(climb.last.kept):
        return None
    return find_separation(lambda: likelihood.model.design.chunks(climb.last.kept), pull)
