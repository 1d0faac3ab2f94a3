"""Evaluating a deviance, and testing one model against a larger one."""

import numpy as np
from scipy.special import fdtrc, fdtri

import glm
from study.exercises.fitting import LEVEL, Significance, chi_square_test, log_likelihood
from study.exercises.model import Generator, Numbers, Question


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
    "lapse-likelihood-ratio": Generator(draw_lapses, pose_lapses),
    "severity-f-test": Generator(draw_severity, pose_severity),
}
