"""Each spelling marked right here gives, in R 4.2, what the expected call gives."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from study.exercises.r_cases import CASES, draw_frame
from study.exercises.r_modelling import GENERATORS
from study.marking import read_number
from study.marking.answers import mark_parts
from tests.exercises.posing import solved

INVERSES = {"log": np.exp, "logit": expit, "inverse": np.reciprocal}


def verdict(name, changes, part, typed):
    generator = GENERATORS[name]
    parts = generator.pose(generator.draw(0) | changes).parts
    marked = mark_parts(parts, {part: typed})[part]
    return marked.slip or marked.verdict


def test_the_fitted_equation_is_the_design_row_times_the_estimates():
    for _, answers, question in solved("fit-in-r"):
        values = question.values
        dummies = np.equal(values["code"], [2, 3])
        row = [1, 5, *dummies, *(5 * dummies)][: len(values["estimates"])]
        mean = INVERSES[values["frame"].link](np.dot(row, values["estimates"]))
        assert read_number(answers["equation"].replace(" x", "*5")).value == approx(mean)


def test_aic_and_the_test_agree_and_each_change_comes_out_both_ways():
    outcomes = set()
    for _, answers, question in solved("refine-in-r", 40):
        values = question.values
        assert answers["by_test"] == answers["by_aic"] == ["fit", "fit2"][np.argmin(values["aic"])]
        assert not 0.021 < values["p_value"] < 0.119
        assert ('"F"' in answers["compare"]) == (values["family"] == "Gamma")
        outcomes.add((values["change"], answers["by_test"]))
    assert len(outcomes) == 6


def test_each_plot_shows_its_own_pattern_and_no_other():
    for _, answers, question in solved("predict-and-check"):
        values = question.values
        x, r = np.array(values["fitted"]), np.array(values["residuals"])
        left = (r - np.polyval(np.polyfit(x, r, 2), x))[x.argsort()]
        bend, widening = 1 - left.var() / r.var(), left[-15:].std() / left[:15].std()
        assert bend > 0.4 if answers["diagnosis"] == "curved" else bend < 0.2
        if answers["diagnosis"] != "curved":
            assert widening > 2.5 if answers["diagnosis"] == "funnel" else widening < 1.6


@pytest.mark.parametrize(
    ("case", "typed", "expected"),
    [
        (
            "motor_counts",
            "m <- glm(claims~factor(zone)+age, poisson, data, offset=log(years))",
            "right",
        ),
        (
            "motor_counts",
            "glm(claims ~ age + zone + offset(log(years)), poisson, data)",
            "no_factor",
        ),
        ("motor_amounts", "glm(amount ~ age + as.factor(zone), Gamma(log), data)", "right"),
        ("motor_amounts", "glm(amount ~ age + factor(zone), 'Gamma', data)", "gamma_default"),
        ("home_amounts", "glm(amount ~ rooms + factor(zone), Gamma('inverse'), data)", "right"),
        ("deaths", "glm(deaths/lives ~ age + factor(job), binomial, data, weights=lives)", "right"),
        ("motor_counts", "glm(claims/years ~ age + factor(zone), poisson, data, years)", "right"),
        ("lapses", "glm(lapsed ~ term + factor(sale), data = data)", "no_family"),
    ],
)
def test_fitting_as_people_type_it(case, typed, expected):
    assert verdict("fit-in-r", {"case": case, "interacts": False}, "call", typed) == expected


@pytest.mark.parametrize(
    ("change", "part", "typed", "expected"),
    [
        ("square", "refit", "update(fit, ~ poly(age, 2) + factor(zone))", "right"),
        ("square", "refit", "update(fit, ~ . + age^2)", "no_identity"),
        ("interaction", "refit", "fit2 = update(fit, . ~ age * factor(zone))", "right"),
        ("factor", "refit", "update(fit, . ~ . - zone)", "term_misnamed"),
        ("factor", "compare", "anova(fit, fit2, test='F')", "right"),
        ("factor", "compare", "anova(fit2, fit, test='Chi')", "chi_square_for_f"),
    ],
)
def test_refining_as_people_type_it(change, part, typed, expected):
    changes = {"case": "motor_amounts", "change": change}
    assert verdict("refine-in-r", changes, part, typed) == expected


@pytest.mark.parametrize(
    ("case", "expected"), [("motor_amounts", "right"), ("home_amounts", "working_residuals")]
)
def test_working_residuals_are_pearsons_only_for_a_gamma_with_a_log_link(case, expected):
    changes = {"case": case, "kind": "pearson", "new": {"age": 5, "rooms": 5, "zone": 2}}
    typed = "plot(fitted(fit), fit$residuals)"
    assert verdict("predict-and-check", changes, "plot", typed) == expected


def test_a_gamma_with_the_inverse_link_is_fitted_from_rs_own_start():
    case, rng = CASES["home_amounts"], np.random.default_rng(0)
    for _ in range(300):
        data = draw_frame(rng, case, ["factor", "square"])
        assert not case.fit(f"{case.main_effects} + I(rooms^2)", data).warnings
