"""Densities that are in no table: within the standard family, and within the wider one."""

from collections.abc import Callable
from math import factorial
from typing import NamedTuple

from study.exercises.drawing import Rng, drawn, pick, shuffled, small
from study.exercises.members import (
    after,
    as_tex,
    b_part,
    derivative,
    minus,
    second_derivative,
    slope_at,
    substituted,
)
from study.exercises.model import Numbers, Question
from study.marking.parts import ChoicePart, Earlier, FormulaPart


class Unfamiliar(NamedTuple):
    """With a = 1. {k} is a known constant, {j} is k - 1 and {g} is its factorial."""

    parameter: str
    support: str
    f: str
    kernel: str  # the terms of log f that hold the parameter
    theta: str
    solved: str  # the parameter in terms of theta
    b: str
    slope: str
    curvature: str
    mean: str
    variance: str
    from_mean: str  # the parameter in terms of mu
    V: str
    theta_domain: str = "negative"


FAILURES = Unfamiliar(
    parameter="p",
    support="from_zero",
    f="choose(y + {j}, y) p^{k} (1 - p)^y",
    kernel="y log(1 - p) + {k} log(p)",
    theta="log(1 - p)",
    solved="1 - e^theta",
    b="-{k} log(1 - e^theta)",
    slope="({k} e^theta)/(1 - e^theta)",
    curvature="({k} e^theta)/(1 - e^theta)^2",
    mean="({k} (1 - p))/p",
    variance="({k} (1 - p))/p^2",
    from_mean="{k}/(mu + {k})",
    V="mu + mu^2/{k}",
)
GEOMETRIC = FAILURES._replace(
    f="p (1 - p)^y",
    kernel="y log(1 - p) + log(p)",
    b="-log(1 - e^theta)",
    slope="e^theta/(1 - e^theta)",
    curvature="e^theta/(1 - e^theta)^2",
    mean="(1 - p)/p",
    variance="(1 - p)/p^2",
    from_mean="1/(mu + 1)",
    V="mu + mu^2",
)
GAMMA_RATE = Unfamiliar(
    parameter="lambda",
    support="positive",
    f="(lambda^{k} y^{j} e^(-lambda y))/{g}",
    kernel="-lambda y + {k} log(lambda)",
    theta="-lambda",
    solved="-theta",
    b="-{k} log(-theta)",
    slope="-{k}/theta",
    curvature="{k}/theta^2",
    mean="{k}/lambda",
    variance="{k}/lambda^2",
    from_mean="{k}/mu",
    V="mu^2/{k}",
)
UNFAMILIAR = {
    "failures": FAILURES,
    "failures_by_complement": FAILURES._replace(
        f="choose(y + {j}, y) (1 - p)^{k} p^y",
        kernel="y log(p) + {k} log(1 - p)",
        theta="log(p)",
        solved="e^theta",
        mean="({k} p)/(1 - p)",
        variance="({k} p)/(1 - p)^2",
        from_mean="mu/(mu + {k})",
    ),
    "trials": FAILURES._replace(
        support="from_k",
        f="choose(y - 1, {j}) p^{k} (1 - p)^(y - {k})",
        kernel="y log(1 - p) - {k} log((1 - p)/p)",
        b="{k} theta - {k} log(1 - e^theta)",
        slope="{k}/(1 - e^theta)",
        mean="{k}/p",
        from_mean="{k}/mu",
        V="mu^2/{k} - mu",
    ),
    "geometric": GEOMETRIC,
    "geometric_trials": GEOMETRIC._replace(
        support="from_one",
        f="p (1 - p)^(y - 1)",
        kernel="y log(1 - p) - log((1 - p)/p)",
        b="theta - log(1 - e^theta)",
        slope="1/(1 - e^theta)",
        mean="1/p",
        from_mean="1/mu",
        V="mu^2 - mu",
    ),
    "gamma_rate": GAMMA_RATE,
    "gamma_scale": GAMMA_RATE._replace(
        parameter="s",
        f="(y^{j} e^(-y/s))/({g} s^{k})",
        kernel="-y/s - {k} log(s)",
        theta="-1/s",
        solved="-1/theta",
        mean="{k} s",
        variance="{k} s^2",
        from_mean="mu/{k}",
    ),
    "inverse_gaussian": Unfamiliar(
        parameter="m",
        support="positive",
        f="exp(-(y - m)^2/(2 m^2 y))/sqrt(2 pi y^3)",
        kernel="-y/(2 m^2) + 1/m",
        theta="-1/(2 m^2)",
        solved="(-2 theta)^(-1/2)",
        b="-sqrt(-2 theta)",
        slope="(-2 theta)^(-1/2)",
        curvature="(-2 theta)^(-3/2)",
        mean="m",
        variance="m^3",
        from_mean="mu",
        V="mu^3",
    ),
}
# What a count of trials is taken for, if its power of 1 - p is read as y alone.
COUNTING_FAILURES = {"from_k": FAILURES, "from_one": GEOMETRIC}
FAMILIES = {"p": "negative.binomial", "lambda": "Gamma", "s": "Gamma", "m": "inverse.gaussian"}


class Wider(NamedTuple):
    """A density h(y) exp(theta T(y) - b(theta)) with the parameter alpha."""

    support: str
    f: str
    T: str
    h: str
    theta: str = "-alpha"
    b: str = "-log(-theta)"
    slope: str = "-1/theta"
    mean_of_T: str = "1/alpha"
    theta_domain: str = "negative"


WIDER = {
    "pareto": Wider("above_one", "alpha/y^(alpha + 1)", "log(y)", "1/y"),
    "lomax": Wider("positive", "alpha/(1 + y)^(alpha + 1)", "log(1 + y)", "1/(1 + y)"),
    "weibull": Wider("positive", "{k} alpha y^{j} e^(-alpha y^{k})", "y^{k}", "{k} y^{j}"),
    "inverse_exponential": Wider("positive", "(alpha e^(-alpha/y))/y^2", "1/y", "1/y^2"),
    "beta": Wider(
        support="unit",
        f="alpha y^(alpha - 1)",
        T="log(y)",
        h="1/y",
        theta="alpha",
        b="-log(theta)",
        mean_of_T="-1/alpha",
        theta_domain="positive",
    ),
    "lognormal": Wider(
        support="positive",
        f="exp(-(log(y) - alpha)^2/2)/(y sqrt(2 pi))",
        T="log(y)",
        h="exp(-(log(y))^2/2)/(y sqrt(2 pi))",
        theta="alpha",
        b="theta^2/2",
        slope="theta",
        mean_of_T="alpha",
        theta_domain="real",
    ),
    "gamma": Wider(
        support="positive",
        f="(alpha^{k} y^{j} e^(-alpha y))/{g}",
        T="y",
        h="y^{j}/{g}",
        b="-{k} log(-theta)",
        slope="-{k}/theta",
        mean_of_T="{k}/alpha",
    ),
    "poisson": Wider(
        support="from_zero",
        f="(e^(-alpha) alpha^y)/y!",
        T="y",
        h="1/y!",
        theta="log(alpha)",
        b="e^theta",
        slope="e^theta",
        mean_of_T="alpha",
        theta_domain="real",
    ),
}
JOBS = ("natural_parameter", "cumulant", "base_measure", "dispersion")
# Each letter of the machine-learning form, the job that it does there, and the one it does here.
LETTERS = {
    "a": ("cumulant", "dispersion"),
    "b": ("base_measure", "cumulant"),
}


def with_constant(formulas: tuple[str, ...], k: int) -> list[str]:
    return [text.format(k=k, j=k - 1, g=factorial(small(k) - 1)) for text in formulas]


def propose_unfamiliar(rng: Rng) -> Numbers:
    name = pick(rng, list(UNFAMILIAR))
    return {
        "density": name,
        "family": FAMILIES[UNFAMILIAR[name].parameter],
        "context": pick(rng, ("motor", "home", "health")),
        "k": int(rng.integers(3, 8)),
    }


def pose_unfamiliar(numbers: Numbers) -> Question:
    density = Unfamiliar(*with_constant(UNFAMILIAR[numbers["density"]], numbers["k"]))
    name = density.parameter
    named = {name: "unit" if name == "p" else "positive"}
    theta_slips, mean_slips = {"named_parameter": name}, {"lost_sign": minus(density.mean)}
    if density.theta != f"-{name}":
        theta_slips["lost_sign"] = minus(density.theta)
        b_in_parameter = substituted(density.b, "theta", density.theta)
        mean_slips["differentiated_in_parameter"] = derivative(b_in_parameter, name)
    b_slips = {"sign_of_b": minus(density.b)}
    V_routes: list[Callable[[Earlier], str]] = [
        lambda own: substituted(own["variance"], name, density.from_mean)
    ]
    if counted := COUNTING_FAILURES.get(density.support):
        failures = Unfamiliar(*with_constant(counted, numbers["k"]))
        b_slips["power_not_expanded"] = failures.b
        V_routes.append(after("mean", failures.mean, named, failures.V))
    parts = [
        FormulaPart("theta", 1, density.theta, named, slips=theta_slips),
        b_part(density.b, density.theta, named, b_slips),
        FormulaPart(
            "mean",
            1,
            density.mean,
            named,
            routes=[
                lambda own: density.slope.replace("theta", own["theta"]),
                lambda own: slope_at(own["b"], own["theta"]),
            ],
            slips=mean_slips,
        ),
        FormulaPart(
            "variance",
            2,
            density.variance,
            named,
            routes=[
                lambda own: density.curvature.replace("theta", own["theta"]),
                lambda own: substituted(
                    second_derivative(own["b"], "theta"), "theta", own["theta"]
                ),
            ],
            slips={"lost_sign": minus(density.variance), "poisson_variance": density.mean},
        ),
        FormulaPart(
            "V",
            1,
            density.V,
            {"mu": "positive"},
            routes=V_routes,
            slips={"poisson_variance": "mu", "V_in_theta": density.curvature},
        ),
    ]
    formulas = density._asdict()
    del formulas["support"], formulas["theta_domain"]
    return Question(parts, numbers | as_tex(**formulas) | {"support": density.support})


def propose_wider(rng: Rng) -> Numbers:
    return {
        "density": pick(rng, list(WIDER)),
        "k": int(rng.integers(3, 6)),
        "letter": pick(rng, list(LETTERS)),
        "jobs": shuffled(rng, JOBS),
    }


def pose_wider(numbers: Numbers) -> Question:
    density = Wider(*with_constant(WIDER[numbers["density"]], numbers["k"]))
    in_y = {"y": {"unit": "unit", "from_zero": "count"}.get(density.support, "positive")}
    in_theta = {"theta": density.theta_domain}
    standard = density.T == "y"
    there, here = LETTERS[numbers["letter"]]
    T_slips = {"lost_sign": minus(density.T)} | ({} if standard else {"y_assumed": "y"})
    parts = [
        FormulaPart("T", 1, density.T, in_y, slips=T_slips),
        FormulaPart("b", 1, density.b, in_theta, slips={"sign_of_b": minus(density.b)}),
        FormulaPart("h", 1, density.h, in_y, slips={"c_for_h": f"log({density.h})"}),
        FormulaPart(
            "mean_of_T",
            1,
            density.mean_of_T,
            {"alpha": "positive"},
            routes=[lambda own: slope_at(own["b"], density.theta)],
            slips={"lost_sign": minus(density.mean_of_T)},
        ),
        ChoicePart(
            "standard",
            1,
            "standard" if standard else "wider_only",
            ("standard", "wider_only"),
            slips={} if standard else {"wider_is_not_standard": "standard"},
        ),
        ChoicePart("letter", 1, there, numbers["jobs"], slips={"letter_not_job": here}),
    ]
    formulas = density._asdict()
    del formulas["support"], formulas["theta_domain"]
    values = {"support": density.support, "standard": standard}
    return Question(parts, numbers | as_tex(**formulas) | values)


GENERATORS = {
    "unfamiliar-density": drawn(propose_unfamiliar, pose_unfamiliar),
    "general-form": drawn(propose_wider, pose_wider),
}
