import numpy as np
import pytest
from pytest import approx
from scipy import optimize

from study.exercises import GENERATORS

pytestmark = pytest.mark.parametrize("seed", range(12))


def values_of(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


def test_balanced_cells_keep_the_margins_and_share_one_relativity(seed):
    values = values_of("balanced-cells", seed)
    N, E, fitted = (np.reshape(values[name], (2, 2)) for name in ("N", "E", "fitted"))
    for axis in (0, 1):
        assert fitted.sum(axis) == approx(N.sum(axis))
    young, older = fitted / E
    assert young[0] / young[1] == approx(older[0] / older[1])
    assert np.abs(fitted - N).min() > 0.5


def test_an_irls_step_is_newtons_step_and_covers_most_of_the_way(seed):
    values = values_of("one-irls-step", seed)
    X = np.column_stack([np.ones(4), values["x"]])
    mu = np.exp(X @ values["start"])
    newton = values["start"] + np.linalg.solve(X.T * mu @ X, X.T @ (values["y"] - mu))
    assert values["step"] == approx(newton, abs=2e-4)
    least = values["model"].deviance
    assert values["after"].deviance - least < (values["before"].deviance - least) / 10


def test_group_coefficients_are_the_link_of_the_sample_means(seed):
    values = values_of("group-means-by-hand", seed)
    g = {"log": np.log, "inverse": np.reciprocal}[values["link"]]
    cars, vans = np.mean(values["cars"]), np.mean(values["vans"])
    assert values["means"] == approx([cars, vans])
    assert values["beta"] == approx([g(cars), g(vans) - g(cars)], abs=1e-6)


def test_a_proportional_mean_maximises_the_likelihood(seed):
    values = values_of("proportional-mean", seed)
    x, y = values["x"], values["y"]

    def loss(beta):
        mu = beta * x
        return sum(mu - y * np.log(mu) if values["family"] == "poisson" else np.log(mu) + y / mu)

    best = optimize.minimize_scalar(loss, bounds=(0.01, 20), options={"xatol": 1e-9})
    h = best.x / 1000
    curvature = (loss(best.x + h) - 2 * best.fun + loss(best.x - h)) / h**2
    assert values["beta"] == approx(best.x, rel=1e-5)
    assert values["se"] == approx(curvature**-0.5, rel=1e-4)
