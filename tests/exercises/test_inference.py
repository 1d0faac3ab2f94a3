"""Every quoted output and constant is what R 4.2 gives for the same data."""

import numpy as np
import pytest
from pytest import approx

from study.exercises import GENERATORS

SEEDS = range(12)
ANOVA_IN_R = """\
     Df Deviance Resid. Df Resid. Dev  Pr(>Chi)
NULL                     5     34.422
age   2   20.825         3     13.597 3.006e-05 ***
area  1   13.361         2      0.236 0.0002569 ***
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"""


def values_of(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


@pytest.mark.parametrize("seed", SEEDS)
def test_the_slopes_variance_is_one_over_the_weighted_spread_of_x(seed):
    values = values_of("errors-from-information", seed)
    x, mu = values["x"], values["mu"]
    centre = np.average(x, weights=mu)
    slope = 1 / (mu @ (x - centre) ** 2)
    assert values["covariance"].diagonal() == approx([1 / mu.sum() + centre**2 * slope, slope])


def test_wald_test_of_the_two_areas():
    values = values_of("wald-and-relativity", 0)
    assert values["z"] == approx(2.788, abs=5e-4)
    assert np.exp(values["interval"]) == approx([1.191, 2.721], abs=5e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_wald_has_the_closed_form_error_and_agrees_with_the_deviance(seed):
    rural, urban = GENERATORS["wald-and-relativity"].draw(seed)["N"]
    values = values_of("wald-and-relativity", seed)
    assert values["se"] == approx((1 / rural + 1 / urban) ** 0.5, abs=6e-5)
    lower, upper = values["interval"]
    assert values["significant"] == (lower * upper > 0) == (values["drop"] > 3.841)


def test_a_poisson_summary_is_read_as_printed():
    values = values_of("reading-summary", 0)
    assert list(values["estimates"].values()) == [-2.58946, -0.07126, 0.49667, 0.39175]
    assert list(values["statistics"].values()) == [-24.834, -0.554, 4.008, 3.6]
    assert values["deviances"] == [34.42185, 0.23575]


def test_a_gamma_summary_is_read_as_printed():
    numbers = {"claim": [4.1, 3.0, 3.6, 2.2, 2.5, 1.4, 2.3, 1.9, 1.1, 1.6]}
    values = GENERATORS["reading-gamma-summary"].pose(numbers).values
    assert values["estimates"] == {"(Intercept)": 0.19486, "age": 0.04992}
    assert values["dispersion"] == 0.04664966
    assert values["critical"] == approx(2.306004)


def test_anova_is_laid_out_as_in_r():
    output = values_of("reading-anova", 0)["output"]
    assert [line.rstrip() for line in output.splitlines()] == ANOVA_IN_R.splitlines()


def test_a_prediction_includes_the_offset():
    new = {"age": "Young", "area": "Urban", "years": 250}
    generator = GENERATORS["reading-predict"]
    values = generator.pose(generator.draw(0) | {"new": new}).values
    assert (values["eta"], values["se"]) == ("3.820419", "0.1021335")
    assert values["mean"] == approx(45.62333)


@pytest.mark.parametrize(
    ("name", "p_value"),
    [
        ("reading-anova", lambda values: values["area"].p_value),
        ("reading-gamma-summary", lambda values: values["model"].p_values[1]),
    ],
)
def test_both_conclusions_come_up_and_neither_is_borderline(name, p_value):
    p_values = np.array([p_value(values_of(name, seed)) for seed in SEEDS])
    assert p_values.min() < 0.05 < p_values.max()
    assert np.abs(p_values - 0.05).min() > 0.02
