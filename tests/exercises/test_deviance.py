import numpy as np
import pytest
from scipy import stats

from study.exercises.deviance import GENERATORS
from study.exercises.fitting import draw_portfolio, fit_frequency, log_likelihood

each_seed = pytest.mark.parametrize("seed", range(8))


def worked(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


@each_seed
def test_poisson_deviance_is_twice_the_gap_in_log_likelihood(seed):
    values = worked("deviance-with-zero-count", seed)
    y, mu = np.array(values["y"]), np.array(values["mu"])
    gaps = stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)
    assert values["d"] == pytest.approx(2 * gaps)
    assert values["deviance"] == pytest.approx(2 * gaps.sum())
    assert values["log_terms"] == pytest.approx(np.log((y / mu) ** y))
    assert np.flatnonzero(y == 0).tolist() == [values["zero"]]


@each_seed
def test_scaled_gamma_deviance_is_twice_the_gap_in_log_likelihood(seed):
    values = worked("gamma-scaled-deviance", seed)
    y, shape = np.array(values["y"]), values["shape"]
    mu = np.repeat([y[:3].mean(), y[3:].mean()], 3)
    saturated, fitted = (stats.gamma.logpdf(y, shape, scale=mean / shape) for mean in (y, mu))
    assert values["fit"].fitted == pytest.approx(mu.round(-2))
    assert values["d"] == pytest.approx(2 * (saturated - fitted) / shape, abs=1e-6)
    assert values["fit"].scaled_deviance == pytest.approx(2 * (saturated - fitted).sum())


@each_seed
def test_likelihood_ratio_doubles_the_gain(seed):
    values = worked("lapse-likelihood-ratio", seed)
    gain = np.diff(values["log_likelihoods"])[0]
    assert values["test"].p_value == pytest.approx(stats.chi2.sf(2 * gain, values["channels"] - 1))
    assert values["test"].rejects == (seed % 2 == 0)


@each_seed
def test_f_takes_the_dispersion_from_the_larger_model(seed):
    values = worked("severity-f-test", seed)
    added = values["groups"] - 1
    left = values["n"] - 2 - added
    F = -np.diff(values["deviances"])[0] * left / (added * values["pearson"])
    expected = (F, added, stats.f.isf(0.05, added, left), stats.f.sf(F, added, left))
    assert values["test"] == pytest.approx(expected)
    assert left in (30, 40, 60, 120)
    assert values["test"].rejects == (seed % 2 == 0)


def test_log_likelihood_keeps_every_constant():
    portfolio = draw_portfolio(np.random.default_rng(1), {"A": 3, "B": 2}, {"A": 0.2})
    fit = fit_frequency("A", portfolio)
    expected = stats.poisson.logpmf(portfolio["N"], fit.fitted).sum()
    assert log_likelihood(fit) == pytest.approx(expected)
