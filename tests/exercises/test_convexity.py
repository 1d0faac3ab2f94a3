import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

import glm
from study.exercises import GENERATORS
from study.exercises.convexity import LOSSES, SHAPES
from study.exercises.members import value_of
from study.marking.answers import mark_parts

each_seed = pytest.mark.parametrize("seed", range(12))


@each_seed
def test_curvature_matches_the_bernoulli_loss(posed, seed):
    v, answers = posed("logistic-curvature", seed)
    x, y = np.array(v["x"]), np.array(v["y"])

    def loss(beta):
        return -stats.bernoulli.logpmf(y, stats.logistic.cdf(beta[0] + beta[1] * x)).sum()

    H = np.array([[len(x), x.sum()], [x.sum(), x @ x]]) / 4
    step = np.polyfit(x, 4 * y - 2, 1)[::-1]
    expected = [*optimize.approx_fprime([0, 0], loss), *H[0], H[1, 1], np.linalg.det(H), *step]
    assert list(answers.values()) == approx(expected, abs=1e-5)
    best = optimize.minimize(loss, step)
    assert v["beta"] == approx(best.x, abs=1e-3)
    assert v["losses"] == approx([len(x) * np.log(2), loss(step), best.fun])


@pytest.mark.parametrize(("name", "link"), SHAPES)
def test_each_loss_and_its_derivatives_agree_with_the_engine(name, link):
    shape, family, mean_of = SHAPES[name, link], glm.family(name), glm.LINKS[link].inverse
    y, eta, h = (1.0 if name == "binomial" else 3.0), 0.8, 1e-4

    def derivatives(mu):
        below, at, above = family.unit_deviance(np.full(3, y), mu) / 2
        return (above - below) / (2 * h), (above - 2 * at + below) / h**2

    steps = np.array([-h, 0, h])
    mu = mean_of(np.float64(eta))
    slope, curvature = derivatives(mean_of(eta + steps))
    below, J, above = (value_of(shape.J, y=y, eta=each) for each in eta + steps)
    assert approx(value_of(LOSSES[name], y=y, mu=mu)) == J
    assert [(above - below) / (2 * h), value_of(shape.slope, y=y, eta=eta)] == approx([slope] * 2)
    assert value_of(shape.curvature, y=y, eta=eta) == approx(curvature, rel=1e-4)
    if shape.in_mu:
        assert value_of(shape.in_mu, y=y, eta=eta) == approx(derivatives(mu + steps)[1], rel=1e-4)
    grid = [value_of(shape.curvature, y=y, eta=eta) for y in (0.1, 1, 9) for eta in (0.1, 1, 9)]
    assert (min(grid) < 0) == bool(shape.negative_if)


def test_a_negative_value_of_the_learners_own_is_followed_through():
    generator = GENERATORS["convex-or-not"]
    numbers = generator.draw(0) | {"family": "Gamma", "link": "log", "y": 2, "eta": 0.5}
    typed = {"curvature": "-y exp(-η)", "value": "-1.213", "convex": "not_always"}
    found = mark_parts(generator.pose(numbers).parts, typed)
    assert [each.verdict for each in found.values()] == ["wrong", "follows", "follows"]
