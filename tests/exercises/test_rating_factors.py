import numpy as np
import pytest
from pytest import approx
from scipy import stats

from study.exercises.rating_factors import GENERATORS
from study.marking.answers import mark_parts
from tests.exercises.posing import solved


def likelihood_ratio(counts, means):
    return 2 * (stats.poisson.logpmf(counts, counts) - stats.poisson.logpmf(counts, means)).sum()


def test_three_areas_agree_with_the_closed_form():
    for _, answers, question in solved("three-area-frequency"):
        values = question.values
        N, E, base = np.array(values["N"]), np.array(values["E"]), values["base"]
        rates, deviance = N / E, likelihood_ratio(N, E * N.sum() / E.sum())
        first, second = np.delete(rates, base) / rates[base]
        decision = "reject" if stats.chi2.sf(deviance, 2) < 0.05 else "retain"
        assert answers == approx(
            {"relativity_0": first, "relativity_1": second}
            | {"beta_0": np.log(rates[base]), "beta": np.log(second), "null_deviance": deviance}
            | {"df": 2, "critical": 5.991465, "decision": decision}
        )


def test_two_factors_agree_with_balancing_the_margins_in_turn():
    for _, answers, question in solved("area-and-age-frequency"):
        values = question.values
        N, E = (np.reshape(values[name], (2, 2)) for name in "NE")
        by_area = mu = E * (N.sum(axis=1) / E.sum(axis=1))[:, None]
        for axis in (0, 1) * 50:
            mu = mu * N.sum(axis, keepdims=True) / mu.sum(axis, keepdims=True)
        deviance = likelihood_ratio(N, mu)
        drop = likelihood_ratio(N, by_area) - deviance
        assert [answers[f"mu_{cell}"] for cell in range(4)] == approx(mu.ravel(), abs=0.03)
        assert (answers["deviance"], answers["drop"]) == approx((deviance, drop), abs=0.006)
        assert (answers["decision"] == "reject") == (drop > 3.841)
        assert (answers["interaction"] == "reject") == (deviance > 3.841)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("three-area-frequency", "decision"),
        ("area-and-age-frequency", "decision"),
        ("area-and-age-frequency", "interaction"),
    ],
)
def test_each_test_comes_out_both_ways(name, part):
    assert {each.answers[part] for each in solved(name)} == {"reject", "retain"}


def test_splitting_by_age_keeps_the_two_area_portfolio():
    _, _, question = next(solved("area-and-age-frequency"))
    values = question.values
    totals = np.reshape([values["N"], values["E"]], (4, 2)).sum(axis=1)
    assert totals.tolist() == [30, 90, 600, 1000]
    assert values["area_relativity"] == approx(1.8)


def test_a_wrong_count_of_degrees_of_freedom_costs_once():
    generator = GENERATORS["three-area-frequency"]
    marked = mark_parts(generator.pose(generator.draw(0)).parts, {"df": "1", "critical": "3.841"})
    assert (marked["df"].slip, marked["critical"].verdict) == ("terms_for_df", "follows")
