"""The typed formulas of the exponential family, against the engine, scipy and each other."""

from math import exp, log

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import glm
from study.exercises import GENERATORS, family_form, unfamiliar
from study.exercises.members import MEMBERS, member_of, value_of
from study.marking.answers import mark_parts

K, MU, STEP = 4, 0.3, 1e-4


def marked(exercise, numbers, **answers):
    return mark_parts(GENERATORS[exercise].pose(numbers).parts, answers)


@pytest.mark.parametrize("name", MEMBERS)
def test_the_typed_formulas_agree_with_the_engine(name):
    family = glm.family(name, k=K) if name == "negative.binomial" else glm.family(name)
    member = member_of(name, K)
    theta, V = float(family.theta(np.float64(MU))), float(family.V(np.float64(MU)))
    b = float(family.b(theta))
    typed = member.theta, member.b, member.b_in_mu, member.mean, member.curvature, member.V
    found = [value_of(each, theta=theta, mu=MU) for each in typed]
    assert found == approx([theta, b, b, MU, V, V])
    assert value_of(member.kernel, y=2, mu=MU) == approx(2 * theta - b)
    assert value_of(member.slope_in_mu, mu=MU) == approx(MU / V)


STANDARD = {  # an observation, the distribution of a multiple of Y, and that multiple
    "normal": (1.1, stats.norm(MU, 2), 1),
    "normal_average": (1.1, stats.norm(MU, 2 / 5**0.5), 1),
    "poisson": (2, stats.poisson(MU), 1),
    "poisson_average": (0.4, stats.poisson(5 * MU), 5),
    "binomial": (0.4, stats.binom(5, MU), 5),
    "exponential": (1.1, stats.expon(scale=MU), 1),
    "exponential_rate": (1.1, stats.expon(scale=MU), 1),
    "gamma": (1.1, stats.gamma(3, scale=MU / 3), 1),
    "gamma_rate": (1.1, stats.gamma(3, scale=MU / 3), 1),
}


def density_of(distribution, y):
    discrete = hasattr(distribution.dist, "pmf")
    return distribution.pmf(round(y)) if discrete else distribution.pdf(y)


@pytest.mark.parametrize("name", family_form.DENSITIES)
def test_only_the_sound_parts_rebuild_a_standard_density(name):
    density, (y, distribution, times) = family_form.DENSITIES[name], STANDARD[name]
    known = {"y": y, "mu": MU, "sigma": 2, "n": 5, "alpha": 3}
    known["lambda"] = value_of(density.rate or "1", **known)
    f = density_of(distribution, times * y)
    assert value_of(density.f, **known) == approx(f)
    assert value_of(density.variance, **known) == approx(distribution.var() / times**2)
    assert value_of(density.weight, **known) * value_of(density.a, **known) == approx(1)

    def remainder(parts, mu):
        at = known | {"mu": mu}
        at["lambda"] = value_of(density.rate or "1", **at)
        at["theta"] = value_of(parts[0], **at)
        kernel = (y * at["theta"] - value_of(parts[1], **at)) / value_of(parts[2], **at)
        return log(value_of(density.f, **at)) - kernel

    offered = family_form.decompositions({"density": name, "family": density.family})
    assert remainder(offered.pop("sound"), MU) == approx(value_of(density.c, **known), abs=1e-9)
    for parts in offered.values():
        try:
            assert remainder(parts, MU) != approx(remainder(parts, 0.6))
        except ArithmeticError:  # the logarithm of a negative theta
            assert parts[1] == "log(theta)"


UNFAMILIAR = {
    "failures": stats.nbinom(K, 0.4),
    "failures_by_complement": stats.nbinom(K, 0.6),
    "trials": stats.nbinom(K, 0.4, loc=K),
    "geometric": stats.geom(0.4, loc=-1),
    "geometric_trials": stats.geom(0.4),
    "gamma_rate": stats.gamma(K, scale=1 / 0.4),
    "gamma_scale": stats.gamma(K, scale=0.4),
    "inverse_gaussian": stats.invgauss(0.4),
}


@pytest.mark.parametrize("name", unfamiliar.UNFAMILIAR)
def test_an_unfamiliar_density_has_the_moments_that_scipy_gives(name):
    density = unfamiliar.Unfamiliar(*unfamiliar.with_constant(unfamiliar.UNFAMILIAR[name], K))
    mean, variance = UNFAMILIAR[name].stats()
    at = {"y": 6, "mu": mean, density.parameter: 0.4}
    at["theta"] = value_of(density.theta, **at)
    assert value_of(density.f, **at) == approx(density_of(UNFAMILIAR[name], 6), rel=1e-6, abs=0)
    assert value_of(density.kernel, **at) == approx(6 * at["theta"] - value_of(density.b, **at))
    elsewhere = at | {density.parameter: 0.7}
    c, same_c = (
        log(value_of(density.f, **p)) - value_of(density.kernel, **p) for p in (at, elsewhere)
    )
    assert c == approx(same_c, abs=1e-9)
    for typed, expected in [
        ((density.slope, density.mean), mean),
        ((density.curvature, density.variance, density.V), variance),
        ((density.solved, density.from_mean), 0.4),
    ]:
        assert [value_of(each, **at) for each in typed] == approx([expected] * len(typed))


WIDER = {
    "pareto": stats.pareto(2.5),
    "lomax": stats.lomax(2.5),
    "weibull": stats.weibull_min(K, scale=2.5 ** (-1 / K)),
    "inverse_exponential": stats.invgamma(1, scale=2.5),
    "beta": stats.beta(2.5, 1),
    "lognormal": stats.lognorm(1, scale=exp(2.5)),
    "gamma": stats.gamma(K, scale=1 / 2.5),
    "poisson": stats.poisson(2.5),
}


@pytest.mark.parametrize("name", unfamiliar.WIDER)
def test_the_general_form_rebuilds_its_density(name):
    density = unfamiliar.Wider(*unfamiliar.with_constant(unfamiliar.WIDER[name], K))
    at = {"y": float(WIDER[name].ppf(0.6)), "alpha": 2.5}
    theta = at["theta"] = value_of(density.theta, **at)
    rebuilt = f"({density.h}) exp(theta ({density.T}) - ({density.b}))"
    f = density_of(WIDER[name], at["y"])
    assert [value_of(density.f, **at), value_of(rebuilt, **at)] == approx([f, f])
    above, below = (value_of(density.b, theta=theta + side) for side in (STEP, -STEP))
    slope = (above - below) / (2 * STEP)
    assert [value_of(density.slope, **at), value_of(density.mean_of_T, **at)] == approx(
        [slope, slope]
    )


@pytest.mark.parametrize(
    ("typed", "verdict", "slip"),
    [
        ("V(μ) = μ²", "right", None),
        (r"\mu\cdot\mu", "right", None),
        ("2mu", "wrong", None),
        ("1/theta^2", "wrong", "V_in_theta"),
        ("2/theta", "unreadable", None),
    ],
)
def test_a_formula_as_people_type_it(typed, verdict, slip):
    found = marked("moments-from-b", {"family": "Gamma", "k": K}, V=typed)["V"]
    assert (found.verdict, found.slip) == (verdict, slip)


def test_an_answer_in_the_wrong_symbol_is_told_so():
    numbers = {"family": "Gamma", "k": K}
    assert marked("moments-from-b", numbers, V="2/theta")["V"].reason.code == "wrong_symbols"
    assert marked("moments-from-b", numbers, V="1/z^2")["V"].reason.code == "unknown_name"


def test_a_wrong_dispersion_costs_its_mark_once():
    numbers = {"density": "gamma", "family": "Gamma", "context": "home"}
    found = marked("family-form", numbers, a="alpha", variance="alpha mu^2")
    assert (found["a"].slip, found["variance"].verdict) == ("a_inverted", "follows")


@pytest.mark.parametrize(
    ("link", "inverse", "verdict"),
    [("-1/mu", "-1/eta", "right"), ("1/mu", "1/eta", "right"), ("-1/mu", "1/eta", "wrong")],
)
def test_either_sign_of_the_gamma_link_is_right_with_its_own_inverse(link, inverse, verdict):
    numbers = {"family": "Gamma", "context": "home", "ranges": ["one_sign", "every_eta"]}
    found = marked("canonical-link", numbers, link=link, inverse=inverse)
    assert (found["link"].verdict, found["inverse"].verdict) == ("right", verdict)


def test_the_inverse_gaussian_link_may_be_inverted_as_r_has_it():
    numbers = {"family": "inverse.gaussian", "context": "home", "ranges": ["one_sign"]}
    found = marked("canonical-link", numbers, link="1/mu^2", inverse="1/sqrt(eta)")
    assert [each.verdict for each in found.values()] == ["right", "right"]


def test_b_follows_a_lost_sign_and_a_variance_may_use_the_rate():
    numbers = {"density": "gamma_rate", "family": "Gamma", "context": "home"}
    typed = {"theta": "1/mu", "b": "-log(theta)", "variance": "alpha/lambda^2"}
    found = marked("family-form", numbers, **typed)
    assert [each.verdict for each in found.values()] == ["wrong", "follows", "right"]
    assert marked("family-form", numbers, b="-log(theta)")["b"].verdict == "wrong"


@pytest.mark.parametrize("name", ["unfamiliar-density", "general-form", "variable-or-factor"])
def test_an_imported_size_is_refused_before_it_is_worked_with(name):
    generator = GENERATORS[name]
    with pytest.raises(ValueError, match="too large to have been drawn"):
        generator.pose(generator.draw(1) | {"k": 10_000})
