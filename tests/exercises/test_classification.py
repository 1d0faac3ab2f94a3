import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from study.exercises import GENERATORS

SEEDS = range(12)


def values_of(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


@pytest.mark.parametrize("seed", SEEDS)
def test_lapses_follow_the_logistic_distribution_function(seed):
    values = values_of("sigmoid-lapse", seed)
    curve = stats.logistic(loc=values["boundary"], scale=1 / values["beta"][1])
    assert values["mu"] == approx(curve.cdf(values["x"]))
    odds = values["mu"] / (1 - values["mu"])
    assert values["odds_ratio"] == approx(odds[1] / odds[0])


def test_logits_are_taken_against_the_first_class():
    values = values_of("logits-and-softmax", 0)
    assert values["shares"] == approx([0.2, 0.3, 0.5])
    assert values["logits"] == approx([0.405, 0.916])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_shift_in_the_logits_reweights_the_counts(seed):
    values = values_of("logits-and-softmax", seed)
    weighted = values["counts"] * np.exp([0, *values["shift"]])
    assert values["probabilities"] == approx(weighted / weighted.sum(), abs=3e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_curvature_matches_the_bernoulli_loss(seed):
    values = values_of("logistic-curvature", seed)
    x, y = np.array(values["x"]), np.array(values["y"])

    def loss(beta):
        return -stats.bernoulli.logpmf(y, stats.logistic.cdf(beta[0] + beta[1] * x)).sum()

    best = optimize.minimize(loss, values["step"])
    assert values["gradient"] == approx(optimize.approx_fprime([0, 0], loss), abs=1e-5)
    assert values["hessian"] == approx(np.array([[6, x.sum()], [x.sum(), x @ x]]) / 4)
    assert values["step"] == approx(np.polyfit(x, 4 * y - 2, 1)[::-1])
    assert values["beta"] == approx(best.x, abs=1e-3)
    assert values["losses"] == approx([6 * np.log(2), loss(values["step"]), best.fun])
