import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import glm
from study.exercises.members import value_of
from tests.exercises.posing import solved

MEANS = {
    "log": np.exp,
    "identity": lambda eta: eta,
    "sqrt": np.square,
    "inverse": np.reciprocal,
    "logit": special.expit,
}


def log_likelihood(numbers, y, eta):
    """Without the Poisson's log y!."""
    y, mu = np.array(y), MEANS[numbers["link"]](eta)
    if numbers["family"] == "poisson":
        return (stats.poisson.logpmf(y, mu) + special.gammaln(y + 1)).sum()
    if numbers["family"] == "binomial":
        return stats.bernoulli.logpmf(y, mu).sum()
    return stats.expon.logpdf(y, scale=mu).sum()


def test_group_estimates_are_those_of_the_fit():
    for each in solved("group-means-by-hand"):
        numbers, answers = each.numbers, each.answers
        assert [answers["first"], answers["second"]] == approx(each.fit().coefficients, abs=1e-6)
        first, second = numbers["groups"]
        means = {"y_bar_1": np.mean(first), "y_bar_2": np.mean(second)}
        assert value_of(answers["estimator"], **means) == approx(answers["second"])
        expected = log_likelihood(numbers, first, 0.7)
        expected += log_likelihood(numbers, second, 0.4 + 0.7 * numbers["contrast"])
        at = {"alpha": 0.7, "beta": 0.4, "beta_0": 0.7, "beta_1": 0.4}
        assert value_of(answers["likelihood"], **at) == approx(expected)


@pytest.mark.filterwarnings("ignore::glm.GlmWarning")  # four points can need shorter steps
def test_the_equations_are_the_derivatives_of_the_likelihood():
    models, h = set(), 1e-6
    for each in solved("likelihood-equations", 60):
        numbers, answers = each.numbers, each.answers
        models.add((numbers["family"], numbers["link"]))
        at = {"alpha": 0.5, "beta": 0.1, "x": 3, "y": 1 if numbers["family"] == "binomial" else 4}
        below, here, above = (log_likelihood(numbers, at["y"], 0.8 + by) for by in (-h, 0, h))
        assert value_of(answers["term"], **at) == approx(here)
        assert value_of(answers["by_alpha"], **at) == approx((above - below) / (2 * h))
        assert value_of(answers["by_beta"], **at) == approx(3 * (above - below) / (2 * h))
        etas = (
            numbers["alpha"] + (numbers["beta"] + by) * np.array(numbers["x"]) for by in (-h, h)
        )
        below, above = (log_likelihood(numbers, numbers["y"], eta) for eta in etas)
        assert answers["score"] == approx((above - below) / (2 * h), rel=1e-5)
        assert each.fit().converged
    assert len(models) == 7


def test_a_proportional_mean_is_that_of_the_fit():
    for each in solved("proportional-mean"):
        numbers, answers = each.numbers, each.answers
        phi = numbers.get("sigma", 1) ** 2
        fit = glm.fit(
            "y ~ x - 1",
            each.question.dataset.columns,
            numbers["family"],
            "identity",
            dispersion=phi,
        )
        assert [answers["beta"], answers["se"]] == approx(
            [*fit.coefficients, *fit.standard_errors], rel=1e-4
        )
        rows = zip(numbers["x"], numbers["y"], strict=True)
        score = sum(value_of(answers["slope"], beta=answers["beta"], x=x, y=y) for x, y in rows)
        assert score == approx(0, abs=1e-8)


def test_a_derivative_follows_from_a_likelihood_with_mean_and_rate_swapped():
    cases = solved("likelihood-equations", 60)
    each = next(each for each in cases if each.numbers["link"] == "inverse")
    term, slope = "-ln(alpha+beta x) - y/(alpha+beta x)", "(y - alpha - beta x)/(alpha+beta x)^2"
    assert each.verdicts(term=term, by_alpha=slope) == ["wrong", "follows"]
    assert each.verdicts(term=each.answers["term"], by_alpha=slope) == ["right", "wrong"]


def test_a_known_standard_deviation_may_be_left_as_sigma():
    each = next(each for each in solved("proportional-mean") if "sigma" in each.numbers)
    assert each.verdicts(slope="(x y - beta x^2)/sigma^2") == ["right"]
    assert each.verdicts(slope="(x y - beta x^2)/sigma") == ["wrong"]


@pytest.mark.parametrize("mean", ["ybar_{}", "ybar{}", "y{}bar", "ȳ{}", "\\bar y_{}"])
def test_a_sample_mean_may_be_spelt_in_any_usual_way(mean):
    example = next(solved("group-means-by-hand"))
    assert example.verdicts(estimator=f"ln({mean.format(2)}/{mean.format(1)})") == ["right"]
