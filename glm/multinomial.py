"""The multinomial logit: eta_k = ln(mu_k / mu_1) for each class k after the first."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, xlogy

from glm.arrays import Floats, Ints, quietly
from glm.design import Design
from glm.irls import (
    MAX_HALVINGS,
    Iteration,
    Likelihood,
    Outcome,
    Point,
    Solution,
    has_settled,
    precision_warnings,
    with_aliased,
)
from glm.least_squares import invert, least_squares, orthonormaliser
from glm.messages import GlmError, GlmWarning
from glm.model import Model
from glm.result import Fit, Prediction
from glm.separation import Separation, find_separation
from glm.summary import multinomial_summary

TOLERANCE, ITERATIONS = 1e-11, 100


def _row_deviances(model: Model, mu: Floats) -> Floats:
    """-2 ln L, as nnet has it. With one class in each row, the saturated model's ln L is 0."""
    return np.asarray(-2 * model.w * xlogy(model.y, mu).sum(axis=1))


def _newton(likelihood: Likelihood) -> Outcome:
    """Newton's method, which under this canonical link is IRLS with a matrix of weights per row."""
    model, link = likelihood.model, likelihood.link
    _, kept, R, condition = columns = least_squares(model.design, model.w, model.w)
    # In orthonormal columns Q, with coefficients gamma, the information is well conditioned.
    to_beta = orthonormaliser(columns)
    Q = model.design.matrix() @ to_beta
    gamma = np.zeros((model.y.shape[1] - 1, len(kept)))
    mu = link.inverse(Q @ gamma.T)
    deviance = float(_row_deviances(model, mu).sum())
    iterations: list[Iteration] = []
    converged = False
    while not converged and len(iterations) < ITERATIONS:
        score = (model.w * (model.y - mu)[:, 1:].T) @ Q
        inverse_root = invert(_information_root(Q, _working_weights(likelihood, mu)))
        step = (inverse_root @ (score.ravel() @ inverse_root)).reshape(gamma.shape)
        before, previous = gamma, deviance
        for halvings in range(MAX_HALVINGS):
            gamma = before + step / 2**halvings
            mu = link.inverse(Q @ gamma.T)
            deviance = float(_row_deviances(model, mu).sum())
            converged = has_settled(previous, deviance, TOLERANCE) or deviance < 1e-7
            if deviance <= previous or converged:
                break
        coefficients = with_aliased(gamma @ to_beta.T, kept)
        iterations.append(_Step(coefficients, deviance, halvings, likelihood, before @ to_beta.T))
    untestable = np.zeros((len(gamma), model.design.p), bool)
    warnings = precision_warnings(model, kept, condition)
    if np.abs(Q @ step.T).max() > 0.1 and (separation := _separation(model, kept)):
        untestable = separation.columns.reshape(untestable.shape)
        warnings.append(separation.warning(model, round(deviance, 6)))
    elif not converged:
        warnings.append(GlmWarning("not_converged", iterations=len(iterations)))
    W = _working_weights(likelihood, mu)
    root = _information_root(Q, W) @ np.kron(np.eye(len(gamma)), R)
    solution = Solution(
        gamma @ to_beta.T, kept, root, W, mu, deviance, tuple(iterations), converged
    )
    return solution, warnings, untestable


def _working_weights(likelihood: Likelihood, mu: Floats) -> Floats:
    return likelihood.model.w[:, None, None] * likelihood.family.V(mu)


def _information_root(Q: Floats, W: Floats) -> Floats:
    """The upper Cholesky factor of the information, whose (k, m) block is Q' diag(W_km) Q."""
    classes = range(W.shape[1])
    information = np.block([[Q.T * W[:, k, m] @ Q for m in classes] for k in classes])
    # Under separation the information tends to zero in some direction; this keeps it invertible.
    ridge = 1e-14 * information.trace() + 1e-100
    return np.linalg.cholesky(information + ridge * np.eye(len(information))).T


def _separation(model: Model, kept: Ints) -> Separation | None:
    """Each row pulls the eta of every class that it holds above that of every other class."""
    classes = np.eye(model.y.shape[1])
    rows, held, other = np.nonzero((model.y > 0)[:, :, None] & (classes == 0))
    X, contrasts = model.design.matrix(), (classes[held] - classes[other])[:, 1:]
    ones, sets = np.ones(len(X)), len(classes) - 1

    def rows_of(part: Ints) -> Floats:
        return (contrasts[part, :, None] * X[rows[part], None]).reshape(len(part), -1)

    def times(beta: Floats) -> Floats:
        return np.asarray(np.vecdot((X @ beta.reshape(sets, -1).T)[rows], contrasts))

    to_beta = np.kron(np.eye(sets), orthonormaliser(least_squares(model.design, ones, ones, kept)))
    found = find_separation(rows_of, times, to_beta, (model.y[rows, other] == 0).astype(float))
    return found and found._replace(rows=np.isin(np.arange(len(model.y)), rows[found.rows]))


class _Step(Iteration):
    """The working response is a vector for each row, and the working weight a matrix."""

    def _start(self) -> tuple[Floats, Floats]:
        assert self._before is not None
        eta = self._likelihood.model.design.matrix() @ self._before.T
        return eta, self._likelihood.link.inverse(eta)

    @property
    def working_response(self) -> Floats:
        eta, mu = self._start()
        slope, y = self._likelihood.link.derivative(mu), self._likelihood.model.y
        return eta + (slope @ (y - mu)[:, 1:, None])[:, :, 0]

    @property
    def working_weights(self) -> Floats:
        return _working_weights(self._likelihood, self._start()[1])


class MultinomialFit(Fit):
    """Coefficients have a row for each class after the first, and means a column for each class."""

    _solve = staticmethod(_newton)

    def summary(self) -> str:
        return multinomial_summary(self)

    def at(self, coefficients: ArrayLike | None = None, means: ArrayLike | None = None) -> Point:
        raise GlmError("unused_parameter", family=self.family.name, name="starting point")

    def _deviance_at(self, model: Model, mu: Floats) -> float:
        return float(_row_deviances(model, mu).sum())

    def _eta(self, design: Design, offset: Floats) -> Floats:
        return design.matrix() @ self._solution.beta.T

    @cached_property
    def aic(self) -> float:
        return self.deviance + 2 * self.rank

    @cached_property
    @quietly
    def pearson_residuals(self) -> Floats:
        """A column for each class. Their squares add up to Pearson's X^2."""
        return (self.model.y - self.fitted) * np.sqrt(self.model.w[:, None] / self.fitted)

    @cached_property
    def deviance_residuals(self) -> Floats:
        """The root of each row's share of the deviance, with no sign: classes have no order."""
        return np.sqrt(np.abs(_row_deviances(self.model, self.fitted)))

    @cached_property
    def leverage(self) -> Floats:
        """The trace of each row's block of the hat matrix."""
        variances = self._unscaled_variances(self.model.weighted.design)
        return np.asarray(np.linalg.trace(self._solution.W @ variances))

    @cached_property
    @quietly
    def cooks_distance(self) -> Floats:
        """The one-step change in beta on leaving a row out, measured by the information."""
        model, solution = self.model.weighted, self._solution
        variances = self._unscaled_variances(model.design)
        score = (model.w[:, None] * (model.y - solution.mu))[:, 1:, None]
        shift = np.linalg.pinv(np.eye(variances.shape[1]) - solution.W @ variances) @ score
        return (shift.mT @ variances @ shift).ravel() / self.rank

    def _unscaled_variances(self, design: Design) -> Floats:
        """The covariance matrix of each row's eta."""
        kept = self._solution.kept
        by_class = self._inverse_root.reshape(len(self.coefficients), len(kept), self.rank)
        roots = (np.swapaxes(X @ by_class, 0, 1) for _, X in design.chunks(kept))
        return np.concatenate([root @ root.mT for root in roots])

    def _predict(self, design: Design, offset: Floats, scale: str, level: float) -> Prediction:
        eta, covariance = self._eta(design, offset), self._unscaled_variances(design)
        z = self._quantile(level)
        if scale == "link":
            error = np.sqrt(covariance.diagonal(axis1=1, axis2=2))
            return Prediction(eta, error, eta - z * error, eta + z * error)
        mu = self.link.inverse(eta)
        gradient = mu[:, :, None] * (np.eye(mu.shape[1])[:, 1:] - mu[:, None, 1:])  # of mu in eta
        error = np.sqrt(np.sum(gradient @ covariance * gradient, axis=2))
        # Each interval is symmetric on that class's log-odds, so that it stays within 0 and 1.
        log_odds, half_width = logit(mu), z * error / (mu * (1 - mu))
        return Prediction(mu, error, expit(log_odds - half_width), expit(log_odds + half_width))
