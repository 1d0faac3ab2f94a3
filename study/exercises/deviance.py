"""Evaluating a deviance, and testing one model against a larger one."""

from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, fdtrc, fdtri

import glm
from study.exercises.model import Generator, Numbers, Question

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


def draw_zero_count(seed: int) -> Numbers:
    """Five years' claims y, one of them zero, and the means mu of a log-linear trend."""
    rng = np.random.default_rng(seed)
    year = np.arange(1, 6)
    while True:
        y = rng.poisson(rng.uniform(0.8, 1.6) * np.exp(0.3 * year))
        if np.count_nonzero(y) != 4:
            continue
        mu = glm.fit("y ~ year", {"y": y, "year": year}, family="poisson").fitted.round(2)
        if mu.min() > 0.8 and np.abs(y - mu).min() > 0.2:
            return {"y": y.tolist(), "mu": mu.tolist()}


def pose_zero_count(numbers: Numbers) -> Question:
    y, mu = np.array(numbers["y"]), np.array(numbers["mu"])
    d = glm.family("poisson").unit_deviance(y, mu)
    values = {"d": d, "log_terms": d / 2 + y - mu, "zero": int(y.argmin()), "deviance": d.sum()}
    return Question([], numbers | values)


def draw_claim_sizes(seed: int) -> Numbers:
    """Three claims of each of two kinds, with round averages. No amount is zero or repeated."""
    rng = np.random.default_rng(seed)
    shape = int(rng.integers(2, 6))
    means = np.repeat([[8.0], [20.0]], 3, axis=1)
    while True:
        y = 100 * np.sort(glm.family("Gamma").sample(rng, means, 1 / shape).round())
        distinct = len({0, *y.ravel(), *y.mean(axis=1)}) == y.size + 3
        if distinct and not (y.sum(axis=1) % 300).any():
            return {"y": y.astype(int).ravel().tolist(), "shape": shape}


def pose_claim_sizes(numbers: Numbers) -> Question:
    data = {"y": numbers["y"], "kind": ["glass"] * 3 + ["theft"] * 3}
    fit = glm.fit("y ~ kind", data, family="Gamma", dispersion=1 / numbers["shape"])
    return Question([], numbers | {"fit": fit, "d": fit.deviance_residuals**2})


def draw_three_factors(seed: int) -> Numbers:
    """The deviances without and with three factors. Seed 0 is the question of §10.3."""
    if seed == 0:
        return {"levels": [2, 2, 2], "deviances": [142.0, 128.5]}
    rng = np.random.default_rng(seed)
    significant = seed % 2 == 0
    while True:
        levels = dict(zip("ABC", rng.integers(2, 5, 3).tolist(), strict=True))
        effects = dict.fromkeys(levels, 0.04 * significant)
        fit = fit_frequency("A + B + C", draw_portfolio(rng, levels, effects, repeats=5))
        numbers = {
            "levels": list(levels.values()),
            "deviances": [round(fit.null_deviance, 1), round(fit.deviance, 1)],
        }
        if _three_factor_test(numbers).is_clearly(significant):
            return numbers


def _three_factor_test(numbers: Numbers) -> Significance:
    smaller, larger = numbers["deviances"]
    return chi_square_test(smaller - larger, sum(k - 1 for k in numbers["levels"]))


def pose_three_factors(numbers: Numbers) -> Question:
    test = _three_factor_test(numbers)
    too_many = next(df for df in count(1) if not chi_square_test(test.statistic, df).rejects)
    return Question([], numbers | {"test": test, "lost": chi_square_test(test.statistic, too_many)})


def draw_lapses(seed: int) -> Numbers:
    """The log-likelihoods of a logistic model on duration, without and with sales channel."""
    rng = np.random.default_rng(seed)
    significant = seed % 2 == 0
    channels, n = int(rng.integers(3, 6)), 100 * int(rng.integers(4, 10))
    binomial = glm.family("binomial")
    while True:
        duration, channel = rng.integers(1, 11, n), rng.integers(channels, size=n)
        eta = -0.6 - 0.12 * duration + rng.normal(0, 0.35 * significant, channels)[channel]
        lapsed = binomial.sample(rng, binomial.link().inverse(eta))
        data = {"y": lapsed, "x": duration, "channel": channel.astype(str)}
        fits = [glm.fit(model, data, family="binomial") for model in ("y ~ x", "y ~ x + channel")]
        logs = [round(log_likelihood(fit), 2) for fit in fits]
        numbers = {"n": n, "channels": channels, "log_likelihoods": logs}
        if _likelihood_ratio_test(numbers).is_clearly(significant):
            return numbers


def _likelihood_ratio_test(numbers: Numbers) -> Significance:
    smaller, larger = numbers["log_likelihoods"]
    return chi_square_test(2 * (larger - smaller), numbers["channels"] - 1)


def pose_lapses(numbers: Numbers) -> Question:
    return Question([], numbers | {"test": _likelihood_ratio_test(numbers)})


def draw_severity(seed: int) -> Numbers:
    """Gamma deviances without and with vehicle group. The residual df is one that tables list."""
    rng = np.random.default_rng(seed)
    significant = seed % 2 == 0
    groups = int(rng.integers(3, 6))
    n = groups + 1 + int(rng.choice([30, 40, 60, 120]))
    group = np.arange(n) % groups
    while True:
        age = rng.integers(0, 13, n)
        eta = 7.8 - 0.05 * age + rng.normal(0, 0.25 * significant, groups)[group]
        y = glm.family("Gamma").sample(rng, np.exp(eta), rng.uniform(0.2, 0.5))
        data = {"y": y, "age": age, "group": group.astype(str)}
        fits = [glm.fit(model, data, "Gamma", "log") for model in ("y ~ age", "y ~ age + group")]
        numbers = {
            "n": n,
            "groups": groups,
            "deviances": [round(fit.deviance, 2) for fit in fits],
            "pearson": round(float((fits[1].pearson_residuals ** 2).sum()), 2),
        }
        if _f_test(numbers)[0].is_clearly(significant):
            return numbers


def _f_test(numbers: Numbers) -> tuple[Significance, int, float]:
    """The test, with the larger model's residual df and its estimate of phi."""
    smaller, larger = numbers["deviances"]
    df, residual_df = numbers["groups"] - 1, numbers["n"] - numbers["groups"] - 1
    phi = numbers["pearson"] / residual_df
    F = (smaller - larger) / df / phi
    critical, p_value = fdtri(df, residual_df, 1 - LEVEL), fdtrc(df, residual_df, F)
    return Significance(F, df, float(critical), float(p_value)), residual_df, phi


def pose_severity(numbers: Numbers) -> Question:
    test, residual_df, phi = _f_test(numbers)
    return Question([], numbers | {"test": test, "residual_df": residual_df, "phi": phi})


GENERATORS = {
    "deviance-with-zero-count": Generator(draw_zero_count, pose_zero_count),
    "gamma-scaled-deviance": Generator(draw_claim_sizes, pose_claim_sizes),
    "three-factor-test": Generator(draw_three_factors, pose_three_factors),
    "lapse-likelihood-ratio": Generator(draw_lapses, pose_lapses),
    "severity-f-test": Generator(draw_severity, pose_severity),
}
