import numpy as np
import pytest
from pytest import approx
from scipy import stats

import glm

each_seed = pytest.mark.parametrize("seed", range(12))


@each_seed
def test_probabilities_follow_the_logistic_distribution_function(posed, seed):
    v, answers = posed("sigmoid-lapse", seed)
    curve = stats.logistic(loc=-v["beta"][0] / v["beta"][1], scale=1 / v["beta"][1])
    mu = curve.cdf(v["x"])
    odds = mu / (1 - mu)
    expected = [*mu, odds[1] / odds[0], curve.pdf(v["x"][0]), curve.ppf(v["threshold"])]
    assert list(answers.values()) == approx(expected)


def test_logits_are_taken_against_the_reference_class(posed):
    _, answers = posed("logits-and-softmax", 0)
    assert [answers["first"], answers["second"]] == approx([0.405, 0.916], abs=5e-4)


@each_seed
def test_a_shift_in_the_logits_reweights_the_counts(posed, seed):
    v, answers = posed("logits-and-softmax", seed)
    counts = np.array(v["counts"])
    logits = np.log(np.delete(counts, v["reference"]) / counts[v["reference"]])
    weighted = counts * np.exp(np.insert(v["shift"], v["reference"], 0))
    assert list(answers.values())[:5] == approx([*logits, *weighted / weighted.sum()])


@each_seed
def test_each_mean_goes_back_through_the_engine_to_its_predictor(posed, seed):
    v, answers = posed("link-table", seed)
    links = {
        "gamma": glm.family("Gamma").theta,
        "gamma_in_r": glm.family("Gamma").link().g,
        "inverse_gaussian": glm.family("inverse.gaussian").theta,
        "inverse_gaussian_in_r": glm.family("inverse.gaussian").link().g,
        "binomial": lambda mu: glm.family("binomial").theta(mu / v["n"]),
        "bernoulli": glm.family("binomial").theta,
        "poisson": glm.family("poisson").theta,
    }
    means = zip(v["rows"], answers.values(), strict=True)
    assert [links[row](np.float64(mean)) for row, mean in means] == approx(v["etas"])
