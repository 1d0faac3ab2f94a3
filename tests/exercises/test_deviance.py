import numpy as np
from pytest import approx
from scipy import stats

from tests.exercises.posing import solved


def test_poisson_deviance_is_twice_the_gap_in_log_likelihood():
    for each in solved("deviance-with-zero-count"):
        y, mu = each.numbers["y"], each.numbers["mu"]
        d = 2 * (stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu))
        assert mu == approx(each.fit().fitted, abs=0.0051)
        assert each.answers["deviance"] == approx(d.sum())
        assert [each.answers["zero"]] == approx(d[np.equal(y, 0)])
        assert each.answers["worst"] == f"year_{d.argmax() + 1}"


def test_scaled_gamma_deviance_is_twice_the_gap_in_log_likelihood():
    for each in solved("gamma-scaled-deviance"):
        shape, fit = each.numbers["shape"], each.fit()
        y = np.concatenate(each.numbers["groups"])
        saturated, fitted = (
            stats.gamma.logpdf(y, shape, scale=mu / shape) for mu in (y, fit.fitted)
        )
        assert [each.answers["mean_0"], each.answers["mean_1"]] == approx(
            fit.fitted[[0, -1]].round(-2)
        )
        assert each.answers["deviance"] == approx(fit.deviance)
        assert each.answers["scaled"] == approx(2 * (saturated - fitted).sum())


def test_a_deviance_follows_from_a_formula_that_lost_its_two():
    example = next(solved("deviance-with-zero-count"))
    half = round(example.answers["deviance"] / 2, 3)
    verdicts = example.verdicts(contribution="y ln(y/mu) - y + mu", zero=1.99, deviance=half)
    assert verdicts == ["wrong", "follows", "follows"]


def test_a_zero_count_that_is_skipped_earns_nothing_whatever_the_formula():
    example = next(solved("deviance-with-zero-count"))
    assert example.verdicts(contribution="2 y ln(y/mu)", zero=0) == ["wrong", "wrong"]
