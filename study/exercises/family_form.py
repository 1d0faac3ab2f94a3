"""Putting a standard distribution into exponential-family form, and judging another's attempt."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.members import (
    CONTEXTS,
    as_tex,
    b_part,
    derivative,
    member_of,
    minus,
    second_derivative,
    substituted,
    tex,
)
from study.exercises.model import Numbers, Question
from study.marking.parts import ChoicePart, Earlier, ExplainPart, FormulaPart


class Density(NamedTuple):
    family: str
    f: str
    a: str
    weight: str  # 1/a
    c: str
    variance: str
    symbols: Mapping[str, str]  # y, and the known constants
    rate: str = ""  # lambda in terms of the mean, for a density that is written with it
    variance_by_rate: tuple[str, ...] = ()

    @property
    def constants(self) -> dict[str, str]:
        return {name: domain for name, domain in self.symbols.items() if name != "y"}


GAMMA = Density(
    family="Gamma",
    f="(alpha^alpha y^(alpha - 1) e^(-(alpha y)/mu))/(mu^alpha Gamma(alpha))",
    a="1/alpha",
    weight="alpha",
    c="(alpha - 1) log(y) + alpha log(alpha) - log(Gamma(alpha))",
    variance="mu^2/alpha",
    symbols={"y": "positive", "alpha": "positive"},
)
EXPONENTIAL = Density("exponential", "e^(-y/mu)/mu", "1", "1", "0", "mu^2", {"y": "positive"})
DENSITIES = {
    "normal": Density(
        family="gaussian",
        f="exp(-(y - mu)^2/(2 sigma^2))/sqrt(2 pi sigma^2)",
        a="sigma^2",
        weight="1/sigma^2",
        c="-y^2/(2 sigma^2) - log(2 pi sigma^2)/2",
        variance="sigma^2",
        symbols={"y": "real", "sigma": "positive"},
    ),
    "normal_average": Density(
        family="gaussian",
        f="sqrt(n/(2 pi sigma^2)) exp(-(n (y - mu)^2)/(2 sigma^2))",
        a="sigma^2/n",
        weight="n/sigma^2",
        c="-(n y^2)/(2 sigma^2) + log(n/(2 pi sigma^2))/2",
        variance="sigma^2/n",
        symbols={"y": "real", "sigma": "positive", "n": "count"},
    ),
    "poisson": Density("poisson", "(e^(-mu) mu^y)/y!", "1", "1", "-log(y!)", "mu", {"y": "count"}),
    "poisson_average": Density(
        family="poisson",
        f="(e^(-n mu) (n mu)^(n y))/(n y)!",
        a="1/n",
        weight="n",
        c="n y log(n) - log((n y)!)",
        variance="mu/n",
        symbols={"y": "count", "n": "count"},
    ),
    "binomial": Density(
        family="binomial",
        f="choose(n, n y) mu^(n y) (1 - mu)^(n - n y)",
        a="1/n",
        weight="n",
        c="log(choose(n, n y))",
        variance="(mu (1 - mu))/n",
        symbols={"y": "unit", "n": "count"},
    ),
    "exponential": EXPONENTIAL,
    "exponential_rate": EXPONENTIAL._replace(
        f="lambda e^(-lambda y)", rate="1/mu", variance_by_rate=("1/lambda^2", "mu/lambda")
    ),
    "gamma": GAMMA,
    "gamma_rate": GAMMA._replace(
        f="(lambda^alpha y^(alpha - 1) e^(-lambda y))/Gamma(alpha)",
        rate="alpha/mu",
        variance_by_rate=("alpha/lambda^2", "mu/lambda"),
    ),
}
# A natural parameter and a cumulant function that are tempting together, and wrong.
WRONG_THETA = {
    "gaussian": ("mu^2", "theta/2"),
    "poisson": ("mu", "e^theta"),
    "binomial": ("log(mu)", "log(1 + e^theta)"),
    "Gamma": ("1/mu", "-log(theta)"),
    "exponential": ("1/mu", "-log(theta)"),
}


def propose_density(rng: Rng) -> Numbers:
    name = pick(rng, list(DENSITIES))
    family = DENSITIES[name].family
    return {"density": name, "family": family, "context": pick(rng, CONTEXTS[family])}


def pose_family_form(numbers: Numbers) -> Question:
    density, member = DENSITIES[numbers["density"]], member_of(numbers["family"])
    in_theta, in_mu = {"theta": member.theta_domain}, {"mu": member.mu_domain}
    scaled, normal = density.a != "1", density.family == "gaussian"
    theta_slips = {"lost_sign": minus(member.theta)} | ({} if normal else {"named_parameter": "mu"})
    b_slips = {"b_in_mu": member.b_in_mu, "sign_of_b": minus(member.b)}
    c_slips = {"mu_in_c": f"{density.c} - ({member.b_in_mu})/({density.a})"}
    if scaled:
        b_slips["weight_twice"] = f"({member.b})/({density.a})"
    if density.c != "0":
        c_slips["lost_sign"] = minus(density.c)
    mean_slips = {"lost_sign": minus(member.mean)}
    if not normal:
        mean_slips["differentiated_in_mu"] = member.slope_in_mu
    parts = [
        FormulaPart("theta", 1, member.theta, in_mu, slips=theta_slips),
        b_part(member.b, member.theta, in_mu, b_slips),
        FormulaPart(
            "a",
            1,
            density.a,
            density.constants or density.symbols,
            slips={"a_inverted": density.weight} if scaled else {},
        ),
        FormulaPart("c", 1, density.c, density.symbols, slips=c_slips),
        FormulaPart(
            "mean",
            1,
            member.mean,
            in_theta,
            routes=[lambda own: derivative(own["b"], "theta")],
            slips=mean_slips,
        ),
        _variance(density, lambda own: (own["theta"], own["b"], own["a"])),
    ]
    return Question(parts, _values(numbers))


def propose_decompositions(rng: Rng) -> Numbers:
    numbers = propose_density(rng)
    faults = [name for name in decompositions(numbers) if name != "sound"]
    return numbers | {"options": shuffled(rng, ["sound", *shuffled(rng, faults)[:3]])}


def pose_decompositions(numbers: Numbers) -> Question:
    density = DENSITIES[numbers["density"]]
    offered = decompositions(numbers)
    faults = {option: option for option in numbers["options"] if option != "sound"}
    parts = [
        ChoicePart("choice", 2, "sound", numbers["options"], slips=faults),
        _variance(density, lambda own: offered[own["choice"]]),
        ExplainPart("justify", 1, ["rebuilds"]),
    ]
    sets = {name: [tex(formula) for formula in pieces] for name, pieces in offered.items()}
    return Question(parts, _values(numbers) | {"sets": sets})


def decompositions(numbers: Numbers) -> dict[str, tuple[str, str, str]]:
    """The right theta, b and a, and each faulty set by the name of its slip."""
    density, member = DENSITIES[numbers["density"]], member_of(numbers["family"])
    theta, b, a = member.theta, member.b, density.a
    offered = {
        "sound": (theta, b, a),
        "sign_of_b": (theta, b[1:] if b.startswith("-") else f"-{b}", a),
        "wrong_theta": (*WRONG_THETA[density.family], a),
    }
    if a == "1":
        return offered | {"b_renamed": (theta, member.b_in_mu.replace("mu", "theta"), a)}
    if density.family == "gaussian":
        twice = f"theta^2/(2 {a})" if density.weight.startswith("1/") else "(n theta^2)/2"
    else:
        twice = f"-{density.weight} {b[1:]}" if b.startswith("-") else f"{density.weight} {b}"
    return offered | {"a_inverted": (theta, b, density.weight), "weight_twice": (theta, twice, a)}


def _variance(
    density: Density, own_parts: Callable[[Earlier], tuple[str, str, str]]
) -> FormulaPart:
    member = member_of(density.family)

    def from_own_parts(own: Earlier) -> str:
        theta, b, a = own_parts(own)
        return f"({a}) * {substituted(second_derivative(b, 'theta'), 'theta', theta)}"

    slips = {"no_a": member.V, "divided_by_a": f"({density.weight}) * ({member.V})"}
    symbols = {"mu": member.mu_domain, **density.constants}
    return FormulaPart(
        "variance",
        1,
        density.variance,
        symbols | {"lambda": "positive"} if density.rate else symbols,
        also_right=density.variance_by_rate,
        routes=[lambda own: f"({own_parts(own)[2]}) * ({member.V})", from_own_parts],
        slips={} if density.a == "1" else slips,
    )


def _values(numbers: Numbers) -> Numbers:
    density, member = DENSITIES[numbers["density"]], member_of(numbers["family"])
    formulas = as_tex(
        f=density.f,
        a=density.a,
        weight=density.weight,
        c=density.c,
        variance=density.variance,
        theta=member.theta,
        b=member.b,
        kernel=member.kernel,
        b_in_mu=member.b_in_mu,
        mean=member.mean,
        curvature=member.curvature,
        V=member.V,
    )
    return numbers | formulas | {"rate": density.rate and tex(density.rate)}


GENERATORS = {
    "family-form": drawn(propose_density, pose_family_form),
    "valid-decomposition": drawn(propose_decompositions, pose_decompositions),
}
