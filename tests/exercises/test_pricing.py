from math import exp, log

import numpy as np
import pytest
from scipy import stats

from study.exercises.pricing import GENERATORS

each_seed = pytest.mark.parametrize("seed", range(5))


def values(example, seed):
    generator = GENERATORS[example]
    return generator.pose(generator.draw(seed)).values


@each_seed
def test_offset_and_weights_both_give_total_claims_over_total_exposure(seed):
    v = values("offset-or-weights", seed)
    N, E = np.reshape(v["N"], (2, 2)), np.reshape(v["E"], (2, 2))
    older, young = rates = N.sum(axis=1) / E.sum(axis=1)
    assert v["with_offset"] == pytest.approx(rates)
    assert v["with_weights"] == pytest.approx(rates)
    assert v["unweighted"] == pytest.approx((N / E).mean(axis=1))
    assert v["unweighted"] != pytest.approx(rates, rel=0.03)
    assert v["beta"] == pytest.approx([log(older), log(young / older)])
    assert v["relativity"] == pytest.approx(young / older)


@each_seed
def test_claim_sizes_have_the_spread_of_a_gamma(seed):
    v = values("severity-spread", seed)
    intercept, large = v["beta"]
    assert v["mu"] == pytest.approx([exp(intercept), exp(intercept + large)], abs=0.5)
    shape, scale = 1 / v["phi"], v["mu"] * v["phi"]
    assert v["sd"] == pytest.approx(stats.gamma.std(shape, scale=scale))
    assert v["cv"] == pytest.approx(shape**-0.5)
    total = stats.gamma(shape * v["claims"], scale=scale[1])
    assert v["sd_of_average"] == pytest.approx(total.std() / v["claims"])


@each_seed
def test_each_premium_is_frequency_times_severity(seed):
    v = values("pure-premium-tariff", seed)

    def means(intercept, urban, young, senior):
        return np.exp(
            [[intercept + age + area for area in (0, urban)] for age in (young, 0, senior)]
        )

    frequency, severity = means(*v["frequency"]), means(*v["severity"])
    assert v["premiums"] == pytest.approx(frequency * severity, rel=2e-4)
    assert [v["rate"], v["size"]] == pytest.approx([frequency[0, 1], severity[0, 1]], rel=1e-4)
    assert v["severity"][1] < 0 < v["total"][1]


@each_seed
def test_odds_ratios_are_ratios_of_the_odds(seed):
    v = values("lapse-odds", seed)
    intercept, slope, monthly = v["beta"]
    mu = stats.logistic.cdf(intercept + slope * v["rise"] + np.array([0, monthly]))
    odds = mu / (1 - mu)
    assert v["mu"] == pytest.approx(mu, abs=5e-5)
    assert v["odds_ratio"] == pytest.approx(odds[1] / odds[0])
    assert v["rise_odds_ratio"] == pytest.approx(odds[0] / exp(intercept))
    assert v["probability_ratio"] == pytest.approx(mu[1] / mu[0], rel=1e-3)
    assert 1 < v["probability_ratio"] < v["odds_ratio"]
