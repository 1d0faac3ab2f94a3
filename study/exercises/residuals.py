"""Pearson and deviance residuals on a calculator, and Pearson's test of fit."""

import numpy as np

import glm
from study.exercises.fitting import Significance, at_means, chi_square_test, fit_frequency
from study.exercises.model import Generator, Numbers, Question

AGES = (20, 30, 40, 50, 60, 70)
TREND_PARAMETERS = 2


def draw_counts(seed: int) -> Numbers:
    """Three cells: one with more claims than its fitted mean, one with fewer, one with none."""
    rng = np.random.default_rng(seed)
    while True:
        mu = rng.uniform([2, 7, 0.6], [6, 14, 1.8]).round(1)
        y = [*rng.poisson(mu[:2]).tolist(), 0]
        above, below, _ = at_means(y, mu.tolist()).pearson_residuals
        if 1 < above < 3.5 and -1.8 < below < -0.6:
            return {"y": y, "mu": mu.tolist()}


def pose_counts(numbers: Numbers) -> Question:
    fit = at_means(numbers["y"], numbers["mu"])
    return Question([], numbers | {"pearson": fit.pearson_residuals, "r": fit.deviance_residuals})


def draw_claim(seed: int) -> Numbers:
    """One gamma claim, well above its fitted mean for an even seed and well below for an odd."""
    rng = np.random.default_rng(seed)
    mu = 100 * int(rng.integers(12, 40))
    ratio = rng.uniform(0.3, 0.7) if seed % 2 else rng.uniform(1.7, 2.6)
    return {"y": 50 * round(mu * ratio / 50), "mu": mu, "phi": float(rng.choice([0.2, 0.25, 0.4]))}


def pose_claim(numbers: Numbers) -> Question:
    fit = at_means([numbers["y"]], [numbers["mu"]], "Gamma")
    values = {"pearson": fit.pearson_residuals[0], "r": fit.deviance_residuals[0]}
    return Question([], numbers | values)


def draw_age_bands(seed: int) -> Numbers:
    """Claims by age and the means of a log-linear trend. An even seed's are overdispersed."""
    rng = np.random.default_rng(seed)
    overdispersed = seed % 2 == 0
    while True:
        exposure = 50 * rng.integers(5, 16, len(AGES))
        log_rate = -1.9 - 0.015 * np.array(AGES) + rng.normal(0, 0.25 * overdispersed, len(AGES))
        claims = rng.poisson(exposure * np.exp(log_rate))
        fit = fit_frequency("age", {"N": claims, "E": exposure, "age": AGES})
        numbers = {"y": claims.tolist(), "mu": fit.fitted.round(1).tolist()}
        _, test = _pearson_test(numbers)
        if min(numbers["mu"]) > 10 and test.statistic < 25 and test.is_clearly(overdispersed):
            return numbers


def _pearson_test(numbers: Numbers) -> tuple[glm.Fit, Significance]:
    fit = at_means(numbers["y"], numbers["mu"])
    statistic = float((fit.pearson_residuals**2).sum())
    return fit, chi_square_test(statistic, len(AGES) - TREND_PARAMETERS)


def pose_age_bands(numbers: Numbers) -> Question:
    fit, test = _pearson_test(numbers)
    values = {"terms": fit.pearson_residuals**2, "test": test, "phi": test.statistic / test.df}
    return Question([], numbers | values | {"ages": AGES})


GENERATORS = {
    "count-residuals": Generator(draw_counts, pose_counts),
    "claim-size-residuals": Generator(draw_claim, pose_claim),
    "pearson-test-of-fit": Generator(draw_age_bands, pose_age_bands),
}
