from math import exp, log

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import glm
from study.exercises import GENERATORS
from study.marking.answers import mark_parts

each_seed = pytest.mark.parametrize("seed", range(12))


@each_seed
def test_offset_and_weights_both_give_total_claims_over_total_exposure(posed, seed):
    v, answers = posed("offset-or-weights", seed)
    N, E = np.reshape(v["N"], (2, 2)), np.reshape(v["E"], (2, 2))
    base, other = rates = N.sum(axis=1) / E.sum(axis=1)
    assert list(answers.values()) == approx([base, other, log(base), log(other / base)])
    data = {"group": list("aabb"), "Y": v["Y"], "E": v["E"]}
    weighted = glm.fit("Y ~ group", data, family="quasipoisson", weights="E")
    assert weighted.fitted[::2] == approx(rates)
    assert v["unweighted"] == approx(glm.fit("Y ~ group", data, family="quasipoisson").fitted[::2])
    assert v["unweighted"] != approx(rates, rel=0.03)


@each_seed
def test_claim_sizes_have_the_spread_of_a_gamma(posed, seed):
    v, answers = posed("severity-spread", seed)
    means = np.exp([v["beta"][0], sum(v["beta"])])
    shape = v["spread"] if v["given"] == "alpha" else 1 / v["spread"]
    one = stats.gamma(shape, scale=means[1] / shape)
    total = stats.gamma(shape * v["claims"], scale=means[1] / shape)
    expected = [*means, one.std() / one.mean(), one.std(), total.std() / v["claims"]]
    assert list(answers.values()) == approx(expected)


@each_seed
def test_each_premium_is_frequency_times_severity(posed, seed):
    v, answers = posed("pure-premium-tariff", seed)

    def means(intercept, column, first, last):
        return np.exp(intercept + np.add.outer([first, 0, last], [0, column]))

    frequency, severity = means(*v["frequency"]), means(*v["severity"])
    premiums, risk = frequency * severity, (v["row"], 1)
    base = premiums[1, 0]
    expected = {"rate": frequency[risk], "size": severity[risk], "premium": premiums[risk]}
    expected |= {"base": base, "column": premiums[1, 1] / base}
    expected |= {"first": premiums[0, 0] / base, "last": premiums[2, 0] / base}
    blanks = set(np.ndindex(3, 2)) - {(1, 0), risk}
    expected |= {f"cell_{row}{column}": premiums[row, column] for row, column in blanks}
    assert answers == approx(expected)


def test_a_tariff_follows_through_from_a_wrong_relativity():
    generator = GENERATORS["pure-premium-tariff"]
    typed = {"base": "99.98", "column": "1.800", "cell_11": "180.0"}
    found = mark_parts(generator.pose(generator.draw(0)).parts, typed)
    assert found["relativities"].slip == "frequency_alone"
    assert found["tariff"].cells["cell_11"].verdict == "follows"


@each_seed
def test_odds_ratios_are_ratios_of_the_odds(posed, seed):
    v, answers = posed("lapse-odds", seed)
    intercept, slope, dummy = v["beta"]
    mu = stats.logistic.cdf(intercept + slope * v["x"] + np.array([0, dummy]))
    odds = mu / (1 - mu)
    assert list(answers.values()) == approx([odds[1] / odds[0], odds[0] / exp(intercept), *mu])
