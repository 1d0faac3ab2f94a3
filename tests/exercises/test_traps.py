from itertools import product
from math import exp, log

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit, logit

import glm
from study.exercises import GENERATORS
from study.marking.answers import mark_parts
from tests.exercises.posing import solved


def test_the_canonical_link_is_never_the_one_in_use():
    in_r = {"gaussian": "identity", "poisson": "log", "binomial": "logit", "Gamma": "inverse"}
    for _, answers, question in solved("trap-canonical-link"):
        values = question.values
        assert answers["canonical"] == in_r[values["family"]] != values["link"]


def test_the_relativity_is_a_ratio_of_rates():
    for _, answers, question in solved("trap-missing-offset"):
        values = question.values
        a, b = np.divide(values["N"], values["E"])
        expected = {"relativity": b / a, "offset": log(values["E"][1])}
        assert answers == approx(expected | {"expected": b * values["next"]})


def test_each_kind_of_dispersion_gets_its_own_test():
    outcomes = set()
    for _, answers, question in solved("trap-scaled-deviance"):
        values = question.values
        drop, given, df = -np.diff(values["deviances"])[0], values["given"], values["df"]
        statistic, law = {
            "shape_known": (drop * given, stats.chi2(df)),
            "variance_known": (drop / given, stats.chi2(df)),
            "scaled": (drop, stats.chi2(df)),
            "estimated": (drop / df / given, stats.f(df, values["residual_df"][1])),
        }[values["case"]]
        assert (answers["statistic"], answers["critical"]) == approx((statistic, law.isf(0.05)))
        assert (
            law.sf(statistic) < 0.02 if answers["decision"] == "reject" else law.sf(statistic) > 0.2
        )
        outcomes.add((answers["test"], answers["decision"]))
    assert len(outcomes) == 4


def test_degrees_of_freedom_are_those_of_fitted_models():
    larger = {"factor": "A + B", "factors": "A + B + C", "crossed": "A * B", "slopes": "x * A"}
    rng = np.random.default_rng(0)
    for _, answers, question in solved("trap-degrees-of-freedom"):
        values = question.values
        cells = np.array([*product(*map(range, values["levels"]))] * 2).astype(str)
        data = dict(zip("ABC", cells.T, strict=True))
        data |= {name: rng.random(len(cells)) for name in "xy"}
        small, large = (glm.fit(f"y ~ x + {t}", data).rank for t in ("A", larger[values["added"]]))
        assert (answers["df"], answers["left"]) == (large - small, values["n"] - large)


def test_each_piece_of_evidence_points_both_ways():
    outcomes = set()
    for _, answers, question in solved("trap-decision-direction"):
        values = question.values
        p_value = stats.chi2.sf(-np.diff(values["deviances"])[0], values["df"])
        assert p_value < 0.02 if answers["by_test"] == "model_b" else p_value > 0.2
        assert answers["by_aic"] == ["model_c", "model_d"][np.argmin(values["aic"])]
        assert (answers["fit"] == "poor_fit") == (values["p_value"] < 0.05)
        outcomes |= {answers[part] for part in ("by_test", "by_aic", "fit")}
    assert len(outcomes) == 6


def test_the_mean_is_the_predictor_with_the_link_undone():
    inverses = {"log": exp, "logit": expit, "inverse": lambda eta: 1 / eta}
    for _, answers, question in solved("trap-linear-predictor"):
        values = question.values
        eta = values["beta"][0] + values["beta"][1] * values["x"] + values["beta"][2] * values["z"]
        assert answers == approx({"mean": inverses[values["link"]](eta), "printed": eta})
        assert answers["mean"] > 0


def test_pearson_residuals_give_the_dispersion_and_deviance_residuals_the_shape():
    found = {}
    for _, answers, question in solved("trap-which-residual"):
        values = question.values
        assert answers.pop("phi") == approx(values["pearson"] / (values["n"] - values["p"]))
        found |= answers
    assert (len(found), found["qq_plot"], found["fit_test"]) == (8, "deviance", "pearson")


def test_a_coefficient_multiplies_the_mean_or_the_odds():
    for _, answers, question in solved("trap-exponentiated-coefficient"):
        values = question.values
        mean, beta = values["mean"], values["beta"]
        after = expit(logit(mean) + beta) if values["link"] == "logit" else mean * exp(beta)
        assert answers["after"] == approx(after)
        assert answers["several"] == approx(exp(values["slope"]) ** values["units"])


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("-1/mu", "right"), ("1/mu", "lost_sign"), ("ln mu", "used_for_canonical")],
)
def test_the_gammas_natural_parameter_keeps_its_sign(typed, verdict):
    generator = GENERATORS["trap-canonical-link"]
    marked = mark_parts(generator.pose(generator.draw(0)).parts, {"theta": typed})["theta"]
    assert (marked.slip or marked.verdict) == verdict


@pytest.mark.parametrize(
    ("case", "given", "verdict"), [("estimated", 0.4, "right"), ("shape_known", 3, "follows")]
)
def test_an_f_test_may_take_its_dispersion_from_the_deviance(case, given, verdict):
    numbers = {"case": case, "given": given, "deviances": [27.59, 22.6], "residual_df": [62, 60]}
    parts = GENERATORS["trap-scaled-deviance"].pose(numbers).parts
    typed = {"test": "f", "statistic": "(4.99/2)/(22.6/60)"}
    assert mark_parts(parts, typed)["statistic"].verdict == verdict
