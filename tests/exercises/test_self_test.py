from math import exp

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from study.exercises.self_test import GENERATORS
from study.marking import read_number
from study.marking.answers import mark_parts
from tests.exercises.posing import solved


def value_of(formula, **symbols):
    for name, value in symbols.items():
        formula = formula.replace(name, f"({value})")
    return read_number(formula).value


@pytest.mark.parametrize(
    ("family", "log_density"),
    [
        ("binomial", stats.binom(8, 0.4).logpmf(2)),
        ("poisson", stats.poisson(8 * 0.4).logpmf(2)),
        ("exponential", stats.gamma(8, scale=0.4 / 8).logpdf(0.25)),
    ],
)
def test_the_pieces_rebuild_the_distribution_of_an_average(family, log_density):
    parts = GENERATORS["average-in-family-form"].pose({"family": family}).parts
    pieces = {part.id: part.answer for part in parts}
    theta = value_of(pieces["theta"], mu=0.4)
    b, c = value_of(pieces["b"], theta=theta), value_of(pieces["c"], n=8, y=0.25)
    assert (0.25 * theta - b) / value_of(pieces["a"], n=8) + c == approx(log_density)
    assert value_of(pieces["mean"], theta=theta) == approx(0.4)


@pytest.mark.parametrize(
    ("family", "part", "typed"),
    [
        ("binomial", "theta", "logit(mu)"),
        ("binomial", "b", "ln(1+exp(theta))"),
        ("binomial", "c", "ln(n!/((ny)!(n-ny)!))"),
        ("binomial", "c", "log C(n, ny)"),
        ("poisson", "c", "log(n^(ny)/(ny)!)"),
        ("exponential", "b", "log(-1/theta)"),
        ("exponential", "c", "n ln n + (n-1) ln y - ln((n-1)!)"),
    ],
)
def test_other_ways_to_write_a_piece_are_right(family, part, typed):
    parts = GENERATORS["average-in-family-form"].pose({"family": family}).parts
    assert mark_parts(parts, {part: typed})[part].verdict == "right"


def test_an_offset_is_in_years():
    for _, answers, question in solved("explaining-an-offset"):
        values = question.values
        years = values["cover"] / {"years": 1, "months": 12}[values["unit"]]
        assert answers["expected"] == approx(
            years * exp(values["beta"][0]) * exp(values["beta"][1])
        )
        k = values["pieces"]
        assert answers["split"] == approx(k * exp(values["power"] * np.log(1 / k)))


def test_the_three_factors_of_the_section_are_significant_up_to_six_parameters():
    _, answers, question = next(solved("three-factor-test"))
    values = question.values
    found = [answers[part] for part in ("drop", "df", "critical", "decision")]
    assert found == approx([13.5, 3, 7.814728, "reject"])
    assert (values["lost"].df, values["lost"].critical) == approx((7, 14.06714))


def test_three_factors_come_out_both_ways_and_never_near_the_line():
    decisions = set()
    for _, answers, question in solved("three-factor-test"):
        values = question.values
        p_value = stats.chi2.sf(-np.diff(values["deviances"])[0], sum(values["levels"]) - 3)
        assert p_value < 0.02 if answers["decision"] == "reject" else p_value > 0.2
        decisions.add(answers["decision"])
    assert len(decisions) == 2


def test_the_inverse_link_fails_where_the_log_does_not():
    for _, answers, question in solved("link-for-claim-sizes"):
        values = question.values
        assert answers["inverse_mean"] < 0 < answers["log_mean"]
        assert np.dot(values["inverse"], [1, answers["pole"]]) == approx(0)


def test_the_normal_deviance_is_twice_a_gap_in_log_likelihood():
    for _, answers, question in solved("normal-deviance-as-squares"):
        values = question.values
        y, spread = values["y"], np.sqrt(values["variance"] / np.array(values["w"] or 1))
        gap = stats.norm.logpdf(y, y, spread) - stats.norm.logpdf(y, values["mu"], spread)
        assert answers["scaled_deviance"] == approx(2 * gap.sum())
        assert answers["deviance"] == approx(2 * gap.sum() * values["variance"])


def test_the_normal_deviance_follows_from_a_wrong_contribution():
    question = next(solved("normal-deviance-as-squares"))
    half = question.answers["deviance"] / 2
    assert question.verdicts(unscaled="(y_i - mu_i)^2/2", deviance=half) == ["wrong", "follows"]
