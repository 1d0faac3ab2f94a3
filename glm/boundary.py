"""Keeping the means valid under a link that does not: Poisson-identity or binomial-log, say."""

from functools import cached_property, lru_cache

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.families import Family
from glm.least_squares import LeastSquares, least_squares, non_negative_residual, orthonormaliser
from glm.links import Link
from glm.model import Model

MARGIN = 1e-10  # how close a row may come to the boundary, as a share of the null model's distance


@lru_cache
def _finite_ends(family: Family, link: Link) -> list[tuple[float, float]]:
    """(mu, eta) at each end of the range of the mean that a finite eta reaches."""
    low = 0 if link.name in ("sqrt", "1/mu^2") else family.support.low
    means = np.array([low, family.support.high], float)
    return [(mu, eta) for mu, eta in zip(means, link.g(means), strict=True) if np.isfinite(eta)]


class Boundary:
    """The finite ends of the range of eta.

    The deviance grows without limit towards an end, and so holds a row back, unless the row's y is
    itself at that end. Such rows are on the `edge`, and the maximum may put them on the boundary.
    """

    def __init__(self, model: Model, family: Family, link: Link) -> None:
        self.model, self.family, self.link = model, family, link
        self.ends = _finite_ends(family, link)

    @cached_property
    def null_mean(self) -> Floats:
        """The mean of y, or of a y moved into range if that is no valid mean."""
        y, w = self.model.y, self.model.w
        mean = np.average(y, weights=w, keepdims=True)
        support = self.family.support
        if support.low < mean[0] < support.high and np.isfinite(self.link.g(mean)[0]):
            return mean
        mean = np.average(self.family.start(np.abs(y), w), weights=w, keepdims=True)
        return mean if mean[0] else np.ones(1)

    def near(self, mu: Floats, share: float) -> Mask:
        """The rows whose mean has all but reached an end at which their y lies, or beyond."""
        rows = np.zeros(len(mu), bool)
        for end, _ in self.ends:
            if np.isfinite(end):
                rows |= self._edge(end) & (abs(mu - end) < share * abs(self.null_mean - end))
        return rows

    def approached(self, mu: Floats) -> bool:
        """Whether IRLS, which only creeps towards the boundary, may have stopped on its way."""
        return bool(self.ends and self.near(mu, 1e-4).any())

    def _edge(self, end: float) -> Mask:
        return self.model.y <= end if self.null_mean[0] > end else self.model.y >= end

    def null_start(self) -> Floats:
        """The coefficients nearest to the null model that keep every row well inside."""
        model = self.model
        solved = least_squares(model.design, model.w, self.link.g(self.null_mean) - model.offset)
        return self._inside(solved, model.offset, margin=1e-3).coefficients

    def step(self, eta: Floats, W: Floats, residuals: Floats, kept: Ints | None) -> LeastSquares:
        """The IRLS step, bent to run along the boundary where it would cross it."""
        if self.ends:  # other weights change the route, but the score still decides where it ends
            curvature = self._curvature(self.link.inverse(eta), W)
            W, residuals = curvature, np.where(W > 0, residuals * W / curvature, 0)
        return self._inside(least_squares(self.model.design, W, residuals, kept), eta, MARGIN)

    def _curvature(self, mu: Floats, W: Floats) -> Floats:
        """Near the boundary the expected curvature W can be far from the likelihood's own.

        An edge row's grows without limit and would freeze the row wherever it is, so it is capped.
        Another row's can be too small and make the steps zigzag, so it is raised to the observed.
        """
        V, slope = self.family.V, self.link.derivative
        cap = self.model.w / (V(self.null_mean) * slope(self.null_mean) ** 2)
        h = 1e-5 * np.minimum(mu, self.family.support.high - mu)
        log_change = np.log(V(mu + h) * slope(mu + h) / (V(mu) * slope(mu))) / h
        observed = W * (1 + (self.model.y - mu) * log_change)
        return np.where(self.near(self.model.y, 1), np.minimum(W, cap), np.fmax(W, observed))

    def _inside(self, solved: LeastSquares, eta: Floats, margin: float) -> LeastSquares:
        """The least-squares solution under the constraint that eta + X beta stays in range."""
        design, null_eta = self.model.design, self.link.g(self.null_mean)
        proposed = design.times(solved.coefficients, eta)
        # Distances are in units of the null model's, which also gives each the right sign.
        units = [null_eta - end for _, end in self.ends]
        shortfalls = [margin - (proposed - end) / (null_eta - end) for _, end in self.ends]
        need = np.max(shortfalls, initial=0)
        if not len(solved.kept) or not 0 < need < np.inf:
            return solved
        # With u = R (change in beta), find the shortest u for which A u >= shortfall.
        to_beta = orthonormaliser(solved)
        system = np.empty((len(units), design.n, len(solved.kept) + 1))  # rows of [A, shortfall]
        for rows, X in design.chunks():
            system[:, rows, :-1] = X @ to_beta / np.array(units)[:, None]
        A = system[:, :, :-1]
        reach = max(A.max(), -A.min())
        A /= reach
        system[:, :, -1] = np.array(shortfalls) / need
        target = np.eye(system.shape[2])[-1]
        rest = non_negative_residual(system.reshape(-1, len(target)).T, target)
        bend = to_beta @ rest[:-1] / rest[-1] * need / reach
        return solved._replace(coefficients=solved.coefficients - bend)
