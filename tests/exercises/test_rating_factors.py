import numpy as np
import pytest
from scipy import stats

from study.exercises.rating_factors import GENERATORS

each_seed = pytest.mark.parametrize("seed", range(9))


def worked(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


def likelihood_ratio(counts, means):
    return 2 * (stats.poisson.logpmf(counts, counts) - stats.poisson.logpmf(counts, means)).sum()


@each_seed
def test_three_areas_agree_with_the_closed_form(seed):
    values = worked("three-area-frequency", seed)
    N, E = np.array(values["N"]), np.array(values["E"])
    rural, *others = N / E
    pooled = E * N.sum() / E.sum()
    assert np.exp(values["beta"]) == pytest.approx([rural, *(others / rural)])
    assert values["mu"] == pytest.approx(pooled)
    assert values["test"][:3] == pytest.approx((likelihood_ratio(N, pooled), 2, 5.991465))
    assert values["test"].rejects == (seed % 2 == 0)


@each_seed
def test_two_factors_agree_with_balancing_the_margins_in_turn(seed):
    values = worked("area-and-age-frequency", seed)
    N, E = (np.reshape(values[name], (2, 2)) for name in "NE")
    by_area = mu = E * (N.sum(axis=1) / E.sum(axis=1))[:, None]
    for axis in (0, 1) * 50:
        mu = mu * N.sum(axis, keepdims=True) / mu.sum(axis, keepdims=True)
    deviance = likelihood_ratio(N, mu)
    assert values["mu"] == pytest.approx(mu.ravel(), abs=0.03)
    assert values["interaction"].statistic == pytest.approx(deviance, abs=0.006)
    drop = likelihood_ratio(N, by_area) - deviance
    assert values["age"].statistic == pytest.approx(drop, abs=0.011)
    assert values["age"].rejects == (seed % 3 != 1)
    assert values["interaction"].rejects == (seed % 3 == 2)


def test_splitting_by_age_keeps_the_two_area_portfolio():
    values = worked("area-and-age-frequency", 0)
    assert np.reshape([values["N"], values["E"]], (4, 2)).sum(axis=1).tolist() == [
        30,
        90,
        600,
        1000,
    ]
    assert values["area_relativity"] == pytest.approx(1.8)
