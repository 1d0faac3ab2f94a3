import numpy as np
import pytest
from scipy import stats

from study.exercises.residuals import GENERATORS

each_seed = pytest.mark.parametrize("seed", range(8))


def worked(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


@each_seed
def test_count_residuals_follow_from_the_poisson_distribution(seed):
    values = worked("count-residuals", seed)
    y, mu = np.array(values["y"]), np.array(values["mu"])
    gaps = stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)
    assert values["pearson"] == pytest.approx((y - mu) / stats.poisson.std(mu))
    assert values["r"] == pytest.approx([1, -1, -1] * np.sqrt(2 * gaps))
    assert (values["r"] < values["pearson"]).all()  # as the solution's last remark says


@each_seed
def test_scaled_claim_residuals_follow_from_the_gamma_distribution(seed):
    values = worked("claim-size-residuals", seed)
    y, mu, phi = values["y"], values["mu"], values["phi"]
    saturated, fitted = (stats.gamma(1 / phi, scale=mean * phi) for mean in (y, mu))
    gap = saturated.logpdf(y) - fitted.logpdf(y)
    assert values["pearson"] / phi**0.5 == pytest.approx((y - mu) / fitted.std())
    assert values["r"] / phi**0.5 == pytest.approx((-1) ** seed * np.sqrt(2 * gap))


@each_seed
def test_pearsons_test_loses_a_degree_of_freedom_for_each_coefficient(seed):
    values = worked("pearson-test-of-fit", seed)
    y, mu = np.array(values["y"]), np.array(values["mu"])
    terms = (y - mu) ** 2 / mu
    expected = (terms.sum(), 4, 9.487729, stats.chi2.sf(terms.sum(), 4))
    assert values["terms"] == pytest.approx(terms)
    assert values["test"] == pytest.approx(expected)
    assert values["phi"] == pytest.approx(terms.sum() / 4)
    assert values["test"].rejects == (seed % 2 == 0)
    assert mu.sum() == pytest.approx(y.sum(), abs=0.3)
