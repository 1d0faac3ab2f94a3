"""Exponential families: f(y) = exp((y theta - b(theta)) / a(phi) + c(y, phi)).

The mean is mu = b'(theta) and the variance is a(phi) V(mu), where V(mu) = b''(theta).
Throughout a(phi) = phi / w: a response of prior weight w is the average of w observations.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln, logit, rel_entr, xlog1py, xlogy

from glm.arrays import Floats, Ints, Mask
from glm.links import LINKS, MULTINOMIAL_LOGIT, POWER_LINKS, Link
from glm.messages import GlmError

Scale = Floats | float  # one value for all rows, or one for each


@dataclass(frozen=True)
class Support:
    """The responses that a family accepts. Its means lie strictly between the same ends."""

    rule: str
    low: float = -np.inf
    high: float = np.inf
    closed: bool = True

    def excludes(self, y: Floats) -> Mask:
        return (y < self.low if self.closed else y <= self.low) | (y > self.high)


POSITIVE = Support("y > 0", low=0, closed=False)
NON_NEGATIVE = Support("y >= 0", low=0)


@dataclass(frozen=True)
class Family(ABC):
    name = ""
    support = Support("a finite y")
    default_link = "log"
    canonical_link: ClassVar[str | None] = None  # the link that is exactly theta(mu), if one is
    links: ClassVar[tuple[Link, ...]] = POWER_LINKS
    phi_is_one = False  # otherwise phi is estimated, and tests use t and F
    phi_in_aic = False  # whether the AIC estimates phi, and counts it as a parameter
    has_likelihood = True

    @abstractmethod
    def theta(self, mu: Floats) -> Floats:
        """The natural parameter."""

    @abstractmethod
    def b(self, theta: Floats) -> Floats:
        """The cumulant function."""

    def a(self, phi: float, w: Scale = 1.0) -> Scale:
        return phi / w

    @abstractmethod
    def V(self, mu: Floats) -> Floats:
        """The variance function."""

    @abstractmethod
    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        """d(y, mu), so that the deviance is the sum of w d. The scaled deviance is that / phi."""

    def deviance_function(self, y: Floats, w: Floats) -> Callable[[Floats], float]:
        """mu -> the sum of w d(y, mu). A family may prepare whatever depends on y alone."""
        return lambda mu: float(w @ self.unit_deviance(y, mu))

    def log_likelihood(self, y: Floats, mu: Floats, phi: float = 1.0, w: Scale = 1.0) -> Floats:
        """ln f(y) for each row, with every constant."""
        if not self.has_likelihood:
            raise GlmError("no_likelihood", family=self.name)
        return self._log_density(y, mu, self.a(phi, w))

    def sample(self, rng: Generator, mu: Floats, phi: float = 1.0, w: Scale = 1.0) -> Floats:
        """One response for each mean."""
        return np.asarray(self._draw(rng, mu, self.a(phi, w)), dtype=float)

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        raise GlmError("no_likelihood", family=self.name)

    @abstractmethod
    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any: ...

    def start(self, y: Floats, w: Floats) -> Floats:
        """The means from which IRLS starts: y itself, moved off the ends of the support."""
        return y

    def aic(self, y: Floats, mu: Floats, w: Floats, trials: Floats, p: int) -> float:
        """-2 ln L + 2p as R reports it, where a weight counts repeats of its row."""
        phi = float(w @ self.unit_deviance(y, mu) / w.sum()) if self.phi_in_aic else 1.0
        return float(-2 * w @ self.log_likelihood(y, mu, phi) + 2 * (p + self.phi_in_aic))

    def link(self, name: str | None = None) -> Link:
        choices = {link.name: link for link in self.links}
        if name is not None and name not in choices:
            raise GlmError("unknown_link", family=self.name, name=name, choices=list(choices))
        return choices[name or self.default_link]


class Gaussian(Family):
    """The normal distribution, with phi = sigma^2."""

    name = "gaussian"
    default_link = canonical_link = "identity"
    phi_in_aic = True

    def theta(self, mu: Floats) -> Floats:
        return mu

    def b(self, theta: Floats) -> Floats:
        return theta**2 / 2

    def V(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        return -((y - mu) ** 2 / a + np.log(2 * np.pi * a)) / 2

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        return rng.normal(mu, np.sqrt(a))

    def aic(self, y: Floats, mu: Floats, w: Floats, trials: Floats, p: int) -> float:
        phi = float(w @ self.unit_deviance(y, mu)) / len(y)
        return float(-2 * self.log_likelihood(y, mu, phi, w).sum() + 2 * (p + 1))


class Poisson(Family):
    name = "poisson"
    support = NON_NEGATIVE
    canonical_link = "log"
    phi_is_one = True

    def theta(self, mu: Floats) -> Floats:
        return np.log(mu)

    def b(self, theta: Floats) -> Floats:
        return np.exp(theta)

    def V(self, mu: Floats) -> Floats:
        return mu

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (rel_entr(y, mu) - (y - mu))  # rel_entr is y ln(y / mu), and 0 at y = 0

    def deviance_function(self, y: Floats, w: Floats) -> Callable[[Floats], float]:
        logs, total = _sum_of_logs(y, w), w.dot(y)
        return lambda mu: 2 * (logs(mu) - float(total - w.dot(mu)))

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        count, mean = y / a, mu / a
        return np.where(_is_whole(count), xlogy(count, mean) - mean - gammaln(count + 1), -np.inf)

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        return a * rng.poisson(mu / a)

    def start(self, y: Floats, w: Floats) -> Floats:
        return y + 0.1


class Binomial(Family):
    """y is the proportion of successes in n = w trials, so a(phi) = 1 / n."""

    name = "binomial"
    support = Support("0 <= y <= 1", low=0, high=1)
    default_link = canonical_link = "logit"
    links = tuple(LINKS.values())
    phi_is_one = True

    def theta(self, mu: Floats) -> Floats:
        return logit(mu)

    def b(self, theta: Floats) -> Floats:
        return np.logaddexp(0, theta)  # ln(1 + e^theta)

    def V(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (rel_entr(y, mu) + rel_entr(1 - y, 1 - mu))

    def deviance_function(self, y: Floats, w: Floats) -> Callable[[Floats], float]:
        successes, failures = _sum_of_logs(y, w), _sum_of_logs(1 - y, w)
        return lambda mu: 2 * (successes(mu) + failures(1 - mu))

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        return _binomial_log_probability(y / a, 1 / a, mu)

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        n = _whole_trials(self.name, a)
        return rng.binomial(n, mu) / n

    def start(self, y: Floats, w: Floats) -> Floats:
        return (w * y + 0.5) / (w + 1)

    def aic(self, y: Floats, mu: Floats, w: Floats, trials: Floats, p: int) -> float:
        n = trials if trials.max() > 1 else w
        log_probability = _binomial_log_probability(np.rint(n * y), np.rint(n), mu)
        return float(-2 * (w / n) @ log_probability + 2 * p)


class QuasiPoisson(Poisson):
    name = "quasipoisson"
    phi_is_one = False
    has_likelihood = False


class QuasiBinomial(Binomial):
    name = "quasibinomial"
    phi_is_one = False
    has_likelihood = False


class Gamma(Family):
    """The shape is alpha = 1 / a(phi). R's inverse link is +1 / mu, although theta is -1 / mu."""

    name = "Gamma"
    support = POSITIVE
    default_link = "inverse"
    phi_in_aic = True

    def theta(self, mu: Floats) -> Floats:
        return -1 / mu

    def b(self, theta: Floats) -> Floats:
        return -np.log(-theta)

    def V(self, mu: Floats) -> Floats:
        return mu**2

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * ((y - mu) / mu - np.log(y / mu))

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        alpha = 1 / a
        rate = alpha / mu
        return alpha * np.log(rate) + xlogy(alpha - 1, y) - rate * y - gammaln(alpha)

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        return rng.gamma(1 / a, a * mu)


class Exponential(Gamma):
    name = "exponential"
    phi_is_one = True
    phi_in_aic = False


class InverseGaussian(Family):
    name = "inverse.gaussian"
    support = POSITIVE
    default_link = "1/mu^2"
    phi_in_aic = True

    def theta(self, mu: Floats) -> Floats:
        return -1 / (2 * mu**2)

    def b(self, theta: Floats) -> Floats:
        return -np.sqrt(-2 * theta)

    def V(self, mu: Floats) -> Floats:
        return mu**3

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2 / (y * mu**2)

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        exponent: Floats = -self.unit_deviance(y, mu) / (2 * a)
        return exponent - np.log(2 * np.pi * a * self.V(y)) / 2

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        return rng.wald(mu, 1 / a)


@dataclass(frozen=True)
class Tweedie(Family):
    """V(mu) = mu^q. For 1 < q < 2 it is a Poisson number of gamma claims, added up."""

    power: float
    name = "tweedie"
    has_likelihood = False

    def __post_init__(self) -> None:
        if not 1 < self.power < np.inf or self.power == 2:
            rule = "a power above 1, other than 2 (for 1 use quasipoisson, and for 2 Gamma)"
            raise GlmError("bad_parameter", family=self.name, rule=rule)
        object.__setattr__(self, "support", NON_NEGATIVE if self.power < 2 else POSITIVE)

    def theta(self, mu: Floats) -> Floats:
        q = self.power
        return mu ** (1 - q) / (1 - q)

    def b(self, theta: Floats) -> Floats:
        q = self.power
        return ((1 - q) * theta) ** ((2 - q) / (1 - q)) / (2 - q)

    def V(self, mu: Floats) -> Floats:
        return mu**self.power

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        q = self.power
        saturated = y ** (2 - q) / ((1 - q) * (2 - q))
        return 2 * (saturated - y * self.theta(mu) + mu ** (2 - q) / (2 - q))

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        q = self.power
        if q > 2:
            raise GlmError("bad_parameter", family=self.name, rule="a power under 2 to sample")
        claims = rng.poisson(mu ** (2 - q) / (a * (2 - q)))
        return rng.gamma(claims * (2 - q) / (q - 1), a * (q - 1) * mu ** (q - 1))

    def start(self, y: Floats, w: Floats) -> Floats:
        return np.where(y == 0, 0.1, y)


@dataclass(frozen=True)
class NegativeBinomial(Family):
    """Counts 0, 1, ... with k known. R estimates a phi for it, although the distribution's is 1."""

    k: float
    name = "negative.binomial"
    support = NON_NEGATIVE

    def __post_init__(self) -> None:
        if not 0 < self.k < np.inf:
            raise GlmError("bad_parameter", family=self.name, rule="a k above 0")

    def theta(self, mu: Floats) -> Floats:
        return np.log(mu / (mu + self.k))

    def b(self, theta: Floats) -> Floats:
        return -self.k * np.log(-np.expm1(theta))  # -k ln(1 - e^theta)

    def V(self, mu: Floats) -> Floats:
        return mu + mu**2 / self.k

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (rel_entr(y, mu) - rel_entr(y + self.k, mu + self.k))

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        count, k = y / a, self.k / a
        ways = gammaln(count + k) - gammaln(k) - gammaln(count + 1)
        p = mu / (mu + self.k)
        return ways + xlogy(count, p) + xlog1py(k, -p)

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        return a * rng.negative_binomial(self.k / a, self.k / (mu + self.k))

    def start(self, y: Floats, w: Floats) -> Floats:
        return np.where(y == 0, 1 / 6, y)


class Multinomial(Family):
    """y holds the share of each class in n = w trials, along its last axis. The first is the base.

    theta has an entry for each class after the first, and V is their covariance matrix.
    """

    name = "multinomial"
    support = Binomial.support
    default_link = "logit"
    links = (MULTINOMIAL_LOGIT,)
    phi_is_one = True

    def theta(self, mu: Floats) -> Floats:
        return MULTINOMIAL_LOGIT.g(mu)

    def b(self, theta: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce(theta, axis=-1, initial=0))  # ln(1 + sum of e^theta)

    def V(self, mu: Floats) -> Floats:
        same = np.eye(mu.shape[-1], dtype=bool)
        rest = mu @ ~same  # 1 - mu, which stays accurate as mu nears 1
        return mu[..., 1:, None] * np.where(same[1:, 1:], rest[..., 1:, None], -mu[..., None, 1:])

    def unit_deviance(self, y: Floats, mu: Floats) -> Floats:
        return np.asarray(2 * rel_entr(y, mu).sum(axis=-1))

    def _log_density(self, y: Floats, mu: Floats, a: Scale) -> Floats:
        counts = y / np.expand_dims(a, -1)
        by_class = xlogy(counts, mu) - gammaln(counts + 1)
        return np.asarray(gammaln(1 / a + 1) + by_class.sum(axis=-1))

    def _draw(self, rng: Generator, mu: Floats, a: Scale) -> Any:
        n = _whole_trials(self.name, a)
        return rng.multinomial(n, mu) / np.expand_dims(n, -1)


def _sum_of_logs(y: Floats, w: Floats) -> Callable[[Floats], float]:
    """mu -> the sum of w y ln(y / mu). Logarithms are slow, and rows with y = 0 need none."""
    rows = (y > 0).nonzero()[0]
    positive = y.take(rows)
    weighted = w.take(rows) * positive
    return lambda mu: float(weighted.dot(np.log(positive / mu.take(rows))))


def _whole_trials(name: str, a: Scale) -> Ints:
    if not _is_whole(1 / a).all():
        raise GlmError("bad_parameter", family=name, rule="a whole number w / phi to sample")
    return np.asarray(np.rint(1 / a), dtype=int)


def _is_whole(count: Scale) -> Mask:
    return np.asarray(np.abs(count - np.rint(count)) <= 1e-7 * np.maximum(1, count))


def _binomial_log_probability(successes: Floats, n: Scale, mu: Floats) -> Floats:
    ways = gammaln(n + 1) - gammaln(successes + 1) - gammaln(n - successes + 1)
    return ways + xlogy(successes, mu) + xlog1py(n - successes, -mu)


_PLAIN = (Gaussian, Poisson, Binomial, Gamma, Exponential, InverseGaussian)
_BY_NAME = {kind.name: kind() for kind in (*_PLAIN, QuasiPoisson, QuasiBinomial, Multinomial)}
FAMILY_NAMES = (*_BY_NAME, Tweedie.name, NegativeBinomial.name)


def family(name: str, power: float | None = None, k: float | None = None) -> Family:
    """The exponential family that R calls `name`."""
    if name not in FAMILY_NAMES:
        raise GlmError("unknown_family", name=name, choices=list(FAMILY_NAMES))
    if power is not None and name != Tweedie.name:
        raise GlmError("unused_parameter", family=name, name="power")
    if k is not None and name != NegativeBinomial.name:
        raise GlmError("unused_parameter", family=name, name="k")
    if name == Tweedie.name:
        return Tweedie(np.nan if power is None else power)
    if name == NegativeBinomial.name:
        return NegativeBinomial(np.nan if k is None else k)
    return _BY_NAME[name]
