"""What must hold for every family and link. A new one is picked up from the engine's own lists."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import glm

PARAMETERS = {"tweedie": {"power": 1.4}, "negative.binomial": {"k": 2.5}}
FAMILIES = [glm.family(name, **PARAMETERS.get(name, {})) for name in glm.FAMILY_NAMES]
MULTINOMIAL = FAMILIES.pop(glm.FAMILY_NAMES.index("multinomial"))
MU = np.array([0.05, 0.3, 0.6, 0.9])  # valid in every family and under every link

every_link = pytest.mark.parametrize("link", glm.LINKS.values(), ids=glm.LINKS)
every_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
every_model = pytest.mark.parametrize(
    ("family", "link"),
    [(family, link) for family in FAMILIES for link in family.links],
    ids=lambda each: each.name,
)


def slope(function, x):
    h = 1e-4 * np.abs(x)
    return (function(x + h) - function(x - h)) / (2 * h)


@every_link
def test_a_link_has_its_inverse_and_derivative(link):
    assert_allclose(link.inverse(link.g(MU)), MU, rtol=1e-12)
    assert_allclose(link.derivative(MU), slope(link.g, MU), rtol=1e-6)


@every_family
def test_the_mean_is_b_prime(family):
    assert_allclose(slope(family.b, family.theta(MU)), MU, rtol=1e-6)


@every_family
def test_the_variance_function_is_b_double_prime(family):
    second = slope(lambda theta: slope(family.b, theta), family.theta(MU))
    assert_allclose(second, family.V(MU), rtol=1e-5)


@every_family
def test_a_canonical_link_is_theta(family):
    for link in family.links:
        is_theta = np.allclose(link.g(MU), family.theta(MU))
        assert is_theta == (link.name == family.canonical_link)


@every_family
def test_samples_have_mean_mu_and_variance_a_v(family):
    n, phi = 100_000, 1.0 if family.phi_is_one else 0.5
    y = family.sample(np.random.default_rng(1), np.tile(MU, (n, 1)), phi, w=4)
    assert not family.support.excludes(y).any()
    variance = family.a(phi, 4) * family.V(MU)
    assert (np.abs(y.mean(axis=0) - MU) < 4.5 * np.sqrt(variance / n)).all()
    assert_allclose(y.var(axis=0), variance, rtol=0.05)


@every_family
def test_the_deviance_is_the_gap_to_the_saturated_model(family):
    def kernel(y, mu):
        return y * family.theta(mu) - family.b(family.theta(mu))

    y = MU[::-1]
    assert_allclose(family.unit_deviance(y, MU), 2 * (kernel(y, y) - kernel(y, MU)))


@every_family
def test_the_deviance_is_continuous_at_the_ends_of_the_support(family):
    w = np.arange(1.0, 5)
    for end, inside in ((0, 1e-18), (1, 1 - 1e-14)):
        y = np.full(4, float(end))
        if not family.support.excludes(y).any():
            d = family.unit_deviance(y, MU)
            assert_allclose(d, family.unit_deviance(np.full(4, inside), MU), rtol=1e-8)
            assert family.deviance_function(y, w)(MU) == pytest.approx(w @ d)


Y, PHI, W = np.array([0.25, 0.5, 0.75, 1.0]), 0.3, 4
DENSITIES = {
    "gaussian": (PHI, stats.norm.logpdf(Y, MU, np.sqrt(PHI / W))),
    "poisson": (1, stats.poisson.logpmf(W * Y, W * MU)),
    "binomial": (1, stats.binom.logpmf(W * Y, W, MU)),
    "Gamma": (PHI, stats.gamma.logpdf(Y, W / PHI, scale=MU * PHI / W)),
    "exponential": (1, stats.gamma.logpdf(Y, W, scale=MU / W)),
    "inverse.gaussian": (PHI, stats.invgauss.logpdf(Y, MU * PHI / W, scale=W / PHI)),
    "negative.binomial": (1, stats.nbinom.logpmf(W * Y, W * 2.5, 2.5 / (MU + 2.5))),
}


@every_family
def test_the_log_likelihood_is_that_of_the_named_distribution(family):
    if family.has_likelihood:
        phi, expected = DENSITIES[family.name]
        assert_allclose(family.log_likelihood(Y, MU, phi, W), expected)
    else:
        with pytest.raises(glm.GlmError, match="no likelihood"):
            family.log_likelihood(Y, MU)


def simulated(family, n=60):
    rng = np.random.default_rng(2)
    x, g, w = rng.uniform(size=n), np.resize(list("abc"), n), rng.integers(1, 4, n)
    y = family.sample(rng, 0.3 + 0.2 * x + 0.1 * (g == "b"), w=100)
    return {"x": x, "g": g, "w": 100 * w, "repeats": w, "y": y}


def fit(formula, data, family, link, weights):
    options = PARAMETERS.get(family.name, {})
    return glm.fit(formula, data, family.name, link.name, weights, **options)


@every_model
def test_the_score_is_zero_at_the_estimate(family, link):
    data = simulated(family)
    result = fit("y ~ x + g", data, family, link, "w")
    mu, X = result.fitted, result.model.design.matrix()
    score = X.T @ (data["w"] * (data["y"] - mu) / (family.V(mu) * link.derivative(mu)))
    assert (
        np.abs(result.covariance @ score / result.standard_errors / result.dispersion).max() < 1e-3
    )
    assert result.leverage.sum() == pytest.approx(4)
    assert np.sum(result.deviance_residuals**2) == pytest.approx(result.deviance)
    W = data["w"] / (family.V(mu) * link.derivative(mu) ** 2)
    assert_allclose(result.information, X.T * W @ X / result.dispersion, rtol=1e-3)


@every_model
def test_fitted_totals_balance_within_each_level(family, link):
    """For one factor under any link, and beside a covariate under the canonical link only."""
    data = simulated(family)
    ratio = link.derivative(MU) * family.V(MU)
    for formula, balanced in (("y ~ g", True), ("y ~ g + x", np.allclose(ratio, ratio[0]))):
        gaps = data["w"] * (data["y"] - fit(formula, data, family, link, "w").fitted)
        totals = [gaps[data["g"] == level].sum() for level in "abc"]
        assert (np.abs(totals).max() < 1e-4) == balanced


@every_model
def test_a_weight_is_the_same_as_repeating_its_row(family, link):
    data = simulated(family)
    repeated = {name: column.repeat(data["repeats"]) for name, column in data.items()}
    repeated["w"] = np.full(len(repeated["y"]), 100)
    first, second = (fit("y ~ x + g", rows, family, link, "w") for rows in (data, repeated))
    assert_allclose(first.coefficients, second.coefficients, rtol=1e-5, atol=1e-7)
    assert first.deviance == pytest.approx(second.deviance)
    assert_allclose(
        first.information * first.dispersion, second.information * second.dispersion, rtol=1e-3
    )


@every_model
def test_each_iteration_is_a_weighted_regression(family, link):
    data = simulated(family)
    result = fit("y ~ x + g + offset(x^2/100)", data, family, link, "w")
    X, offset = result.model.design.matrix(), result.model.offset
    for step in result.iterations:
        root = np.sqrt(step.working_weights)
        beta = np.linalg.lstsq(X * root[:, None], (step.working_response - offset) * root)[0]
        assert_allclose(step.coefficients, beta, atol=1e-10)
        mu = link.inverse(X @ beta + offset)
        assert step.deviance == pytest.approx(data["w"] @ family.unit_deviance(data["y"], mu))


def test_the_multinomial_has_the_same_properties_in_vectors():
    family, link, mu = MULTINOMIAL, MULTINOMIAL.link(), np.array([0.2, 0.3, 0.5])
    theta, steps = family.theta(mu), 1e-6 * np.eye(2)
    assert_allclose(theta, [0.405, 0.916], atol=5e-4)
    assert_allclose(link.inverse(theta), mu)
    assert_allclose((family.b(theta + steps) - family.b(theta - steps)) / 2e-6, mu[1:])
    change = (link.inverse(theta + steps) - link.inverse(theta - steps)) / 2e-6
    assert_allclose(change[:, 1:], family.V(mu))
    assert_allclose(link.derivative(mu) @ family.V(mu), np.eye(2), atol=1e-12)
    y = family.sample(np.random.default_rng(1), np.tile(mu, (50_000, 1)), w=5)
    assert_allclose(np.cov(y[:, 1:].T), family.a(1, 5) * family.V(mu), rtol=0.05)
    log_likelihood = family.log_likelihood(y[:9], mu, w=5)
    assert_allclose(log_likelihood, stats.multinomial.logpmf(np.rint(5 * y[:9]), 5, mu))
    gap = family.log_likelihood(y[:9], y[:9], w=5) - log_likelihood
    assert_allclose(5 * family.unit_deviance(y[:9], mu), 2 * gap)
