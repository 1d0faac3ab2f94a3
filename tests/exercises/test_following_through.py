"""Answers as candidates work them: rounded on the way, or carried on from an earlier slip."""

from math import exp

import pytest

from study.exercises import GENERATORS
from study.exercises.members import derivative, second_derivative, value_of
from study.marking import compare_formulas
from study.marking.answers import mark_parts


def verdicts(exercise, numbers, **answers):
    generator = GENERATORS[exercise]
    parts = generator.pose(generator.draw(1) | numbers).parts
    marked = mark_parts(parts, {box: str(text) for box, text in answers.items()})
    return [each.slip or each.verdict for each in marked.values()]


@pytest.mark.parametrize(
    ("formula", "first", "second"),
    [
        ("-3 ln(θ)", "-3/theta", "3/theta^2"),
        (r"e^{2\theta}", "2 e^(2 theta)", "4 e^(2 theta)"),
        ("5theta", "5", "0"),
    ],
)
def test_a_typed_formula_is_differentiated(formula, first, second):
    symbols = {"theta": "positive"}
    assert compare_formulas(derivative(formula, "theta"), first, symbols).verdict == "equal"
    assert compare_formulas(second_derivative(formula, "theta"), second, symbols).verdict == "equal"


def test_nothing_follows_from_a_formula_in_another_symbol():
    found = verdicts("moments-from-b", {"family": "Gamma", "k": 3}, mean="1/mu", V="0")
    assert found == ["differentiated_in_mu", "wrong"]


def test_moments_follow_from_any_wrong_cumulant_function():
    typed = {"b": "-ln(1-e^theta)", "mean": "(1-p)/p", "V": "mu(1+mu)"}
    numbers = {"density": "geometric_trials"}
    assert verdicts("unfamiliar-density", numbers, **typed) == [
        "power_not_expanded",
        "follows",
        "follows",
    ]
    typed = {"b": "-2ln(-theta)", "mean": "-2/theta", "variance": "2mu^2"}
    numbers = {"density": "exponential", "family": "exponential"}
    assert verdicts("family-form", numbers, **typed) == ["wrong", "follows", "follows"]


def test_the_curvature_follows_from_a_wrong_loss():
    numbers = {"family": "poisson", "link": "log"}
    typed = {"J": "ln(eta) - y ln(ln(eta))", "curvature": "e^eta"}
    assert verdicts("convex-or-not", numbers, **typed) == ["link_for_inverse", "right"]
    typed = {"J": "e^eta + y eta^2", "curvature": "e^eta + 2y"}
    assert verdicts("convex-or-not", numbers, **typed) == ["wrong", "follows"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("0.111 mu^2", "right"), ("0.1111μ²", "right"), ("0.112 mu^2", "wrong")],
)
def test_a_constant_may_be_a_rounded_decimal(typed, verdict):
    assert verdicts("moments-from-b", {"family": "Gamma", "k": 9}, variance=typed) == [verdict]


def test_a_ratio_for_one_unit_may_be_rounded_and_then_raised_to_a_power():
    numbers = {"beta": [-2.1, 0.07, 0.69], "x": 9}
    assert verdicts("lapse-odds", numbers, x_odds_ratio=f"{1.073**9:.4g}") == ["right"]
    assert verdicts("lapse-odds", numbers, x_odds_ratio=f"{1.07**9:.4g}") == ["wrong"]
    numbers = {"beta": [-2.1, 0.3, 0.76, 0.027], "years": 20}
    assert verdicts("rebase-coefficients", numbers, older=f"{1.027**20:.4g}") == ["right"]


def test_probabilities_follow_from_a_wrong_mean_function():
    numbers = {"beta": [-2.7, 0.12], "x": [7, 12]}
    found = verdicts("sigmoid-lapse", numbers, sigmoid="e^eta", mu_0=exp(-1.86))
    assert found == ["odds_for_probability", "follows"]


def test_the_number_of_trials_may_be_left_as_a_symbol():
    rows = ["binomial", "gamma", "poisson", "inverse_gaussian"]
    numbers = {"rows": rows, "etas": [-1, -0.05, -1, -0.05], "n": 35, "solved": "binomial"}
    assert verdicts("link-table", numbers, inverse="n e^eta/(1+e^eta)") == ["right"]
    parts = GENERATORS["link-table"].pose(GENERATORS["link-table"].draw(1) | numbers).parts
    typed = {"inverse": "n e^eta", "mean_A": str(value_of("35 e^eta", eta=-1))}
    assert mark_parts(parts, typed)["means"].cells["mean_A"].verdict == "follows"


def test_a_count_of_coefficients_follows_from_the_formula_given():
    numbers = {"extension": "cells_and_slope", "B": 5}
    found = verdicts("build-a-model", numbers, formula="y ~ A + B + x", p=8)
    assert found == ["interaction_left_out", "follows"]


def test_the_canonical_link_follows_from_the_distribution_chosen():
    numbers = {"family": "Gamma", "link": "inverse"}
    found = verdicts("choose-family-and-link", numbers, distribution="poisson", link="log")
    assert found == ["poisson_for_amounts", "follows"]
