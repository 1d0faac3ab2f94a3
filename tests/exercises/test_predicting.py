from math import exp

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import glm
from study.exercises import GENERATORS
from study.marking.answers import mark_parts

each_seed = pytest.mark.parametrize("seed", range(12))


@each_seed
def test_a_risk_outside_the_base_level_is_on_its_own_line(posed, seed):
    v, answers = posed("interaction-mean", seed)
    intercept, slope, level, extra_slope = v["beta"]
    etas = np.array([intercept, intercept + level]) + v["age"] * np.array(
        [slope, slope + extra_slope]
    )
    if v["family"] == "poisson":
        means = compared = np.exp(etas)
        events = stats.poisson(means[1] * v["size"] / 12)
    else:
        means = stats.logistic.cdf(etas)
        compared, events = means / (1 - means), stats.binom(v["size"], means[1])
    chance = events.pmf(0) if v["event"] == "none" else events.sf(0)
    ratio = compared[1] / compared[0]
    assert answers == approx({"eta": etas[1], "mean": means[1], "chance": chance, "ratio": ratio})


@each_seed
def test_a_dispute_lengthens_settlement_until_the_link_breaks(posed, seed):
    v, answers = posed("inverse-link-mean", seed)
    intercept, slope, disputed = v["sign"] * np.array(v["beta"])
    rate = intercept + slope * v["size"]
    assert [answers["mean"], answers["disputed"]] == approx([1 / rate, 1 / (rate + disputed)])
    assert 0 < answers["mean"] < answers["disputed"]
    assert answers["late"] == approx(stats.expon.sf(v["days"], scale=1 / (rate + disputed)))
    assert intercept + disputed + slope * answers["breaking_size"] == approx(0)
    assert v["longer"] == (1 / (rate + v["sign"] * v["extra"]) > 1 / rate)


def test_a_further_coefficient_is_read_both_ways_under_both_signs(posed):
    drawn = [posed("inverse-link-mean", seed)[0] for seed in range(30)]
    assert len({(v["sign"], v["longer"]) for v in drawn}) == 4


@each_seed
def test_rebased_coefficients_are_those_of_a_refit(posed, seed):
    v, answers = posed("rebase-coefficients", seed)
    names = ["b", "a", "c"] if v["base"] == 1 else ["b", "c", "a"]
    etas = v["beta"][0] + np.array([0, *v["beta"][1:3]])
    refit = glm.fit("eta ~ level", {"eta": etas, "level": names}).coefficients
    assert [answers["intercept"], answers["old_base"], answers["other"]] == approx(refit)
    assert answers["ratio"] == approx(exp(refit[2]))
    assert answers["older"] == approx(exp(v["beta"][3]) ** v["years"])


def test_a_wrong_predictor_is_followed_through():
    generator = GENERATORS["interaction-mean"]
    typed = {"eta": "-1.47", "mean": "0.2299", "chance": "0.8914"}
    found = mark_parts(generator.pose(generator.draw(0)).parts, typed)
    assert found["eta"].slip == "interaction_omitted"
    assert found["mean"].verdict == found["chance"].verdict == "follows"


@each_seed
def test_a_group_has_the_spread_of_its_total(posed, seed):
    v, answers = posed("build-a-model", seed)
    beta, group, phi = v["beta"], v["group"], v["phi"]
    eta = beta[0] + beta[v["level"]] + beta[3] * v["age"]
    total = {
        "poisson": stats.poisson(group * exp(eta)),
        "binomial": stats.binom(group, stats.logistic.cdf(eta)),
        "Gamma": stats.gamma(group / phi, scale=phi * exp(eta)),
    }[v["family"]]
    assert [group * answers["mean"], answers["sd"]] == approx([total.mean(), total.std()])
    p = {"lines_shifted": 5 + v["B"], "cells_and_slope": 3 * v["B"] + 1}
    p |= {"own_lines": 6, "quadratic": 5, "two_slopes": 7}
    assert answers["p"] == v["n"] - answers["df"] == p[v["extension"]]
