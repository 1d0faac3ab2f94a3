"""Members of the exponential family, with their formulas as a candidate types them."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from study.marking import compare_formulas
from study.marking.answers import formula_tex
from study.marking.parts import Earlier, FormulaPart
from study.notation.arithmetic import real
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.names import spellings
from study.notation.parser import read_formula
from study.notation.vocabulary import Vocabulary

NAMES = ("y", "mu", "theta", "eta", "alpha", "lambda", "sigma", "n", "w", "p", "s", "m")
# For b, so that it can be followed through from a theta of the wrong sign.
ANY_THETA = {"theta": "real"}
# Formulas are worked out to 120 figures and compared to 25, so a difference quotient with this
# step cannot be told from the derivative.
STEP = f"{1e-20:.20f}"


class Member(NamedTuple):
    """{k} is its known constant."""

    b: str
    a: str
    mean: str
    curvature: str
    theta: str
    V: str
    kernel: str  # y theta - b, in terms of mu
    b_in_mu: str
    slope_in_mu: str  # what comes of differentiating b with respect to mu
    theta_domain: str = "negative"
    mu_domain: str = "positive"


MEMBERS = {
    "Gamma": Member(
        b="-log(-theta)",
        a="1/{k}",
        mean="-1/theta",
        curvature="1/theta^2",
        theta="-1/mu",
        V="mu^2",
        kernel="-y/mu - log(mu)",
        b_in_mu="log(mu)",
        slope_in_mu="1/mu",
    ),
    "inverse.gaussian": Member(
        b="-sqrt(-2 theta)",
        a="1/{k}",
        mean="(-2 theta)^(-1/2)",
        curvature="(-2 theta)^(-3/2)",
        theta="-1/(2 mu^2)",
        V="mu^3",
        kernel="-y/(2 mu^2) + 1/mu",
        b_in_mu="-1/mu",
        slope_in_mu="1/mu^2",
    ),
    "negative.binomial": Member(
        b="-{k} log(1 - e^theta)",
        a="1",
        mean="({k} e^theta)/(1 - e^theta)",
        curvature="({k} e^theta)/(1 - e^theta)^2",
        theta="log(mu/(mu + {k}))",
        V="mu + mu^2/{k}",
        kernel="y log(mu/(mu + {k})) - {k} log(1 + mu/{k})",
        b_in_mu="{k} log(1 + mu/{k})",
        slope_in_mu="{k}/(mu + {k})",
    ),
    "binomial": Member(
        b="log(1 + e^theta)",
        a="1/{k}",
        mean="e^theta/(1 + e^theta)",
        curvature="e^theta/(1 + e^theta)^2",
        theta="log(mu/(1 - mu))",
        V="mu (1 - mu)",
        kernel="y log(mu/(1 - mu)) + log(1 - mu)",
        b_in_mu="-log(1 - mu)",
        slope_in_mu="1/(1 - mu)",
        theta_domain="real",
        mu_domain="unit",
    ),
    "poisson": Member(
        b="e^theta",
        a="1/{k}",
        mean="e^theta",
        curvature="e^theta",
        theta="log(mu)",
        V="mu",
        kernel="y log(mu) - mu",
        b_in_mu="mu",
        slope_in_mu="1",
        theta_domain="real",
    ),
    "gaussian": Member(
        b="theta^2/2",
        a="{k}",
        mean="theta",
        curvature="1",
        theta="mu",
        V="1",
        kernel="y mu - mu^2/2",
        b_in_mu="mu^2/2",
        slope_in_mu="mu",
        theta_domain="real",
        mu_domain="real",
    ),
}
# What each family's response might be.
CONTEXTS = {
    "gaussian": ("health",),
    "poisson": ("motor", "home", "health"),
    "binomial": ("lapse", "mortality"),
    "Gamma": ("motor", "home", "health"),
    "exponential": ("motor", "home", "health"),
    "inverse.gaussian": ("motor", "home"),
}


def member_of(family: str, k: int = 1) -> Member:
    member = MEMBERS["Gamma" if family == "exponential" else family]
    return Member(*(text.format(k=k) for text in member))


def minus(formula: str) -> str:
    return f"-({formula})"


def substituted(formula: str, name: str, value: str) -> str:
    """Raises `LookupError` if the formula lacks the name, so that nothing follows from it."""
    text, count = spellings(name).subn(lambda _: f"({value})", formula)
    if not count:
        raise LookupError(name)
    return f"({text})"


def derivative(formula: str, name: str) -> str:
    above, below = (substituted(formula, name, f"{name} {sign} {STEP}") for sign in "+-")
    return f"(({above} - {below})/(2 * {STEP}))"


def second_derivative(formula: str, name: str) -> str:
    above, at, below = (
        substituted(formula, name, name + move) for move in (f" + {STEP}", "", f" - {STEP}")
    )
    return f"(({above} - 2 * {at} + {below})/({STEP} * {STEP}))"


@cache
def tex(formula: str) -> str:
    return formula_tex(formula, dict.fromkeys(NAMES, "real"))


def as_tex(**formulas: str) -> dict[str, str]:
    return {name: tex(formula) for name, formula in formulas.items()}


def value_of(formula: str, **values: float) -> float:
    point = Point({name: real(Decimal(str(value))) for name, value in values.items()}, Work())
    return float(point.value(read_formula(formula, Vocabulary(tuple(values)))))


def after(
    part: str, given: str, symbols: Mapping[str, str], follows: str
) -> Callable[[Earlier], str]:
    """A route for a step that cannot be done by substitution: what follows from one answer."""

    def route(own: Earlier) -> str:
        if compare_formulas(given, own[part], symbols).verdict != "equal":
            raise LookupError(part)
        return follows

    return route


def slope_at(formula: str, theta: str) -> str:
    """A formula in theta, differentiated, and then with a value for theta."""
    return substituted(derivative(formula, "theta"), "theta", theta)


def b_part(b: str, theta: str, symbols: Mapping[str, str], slips: Mapping[str, str]) -> FormulaPart:
    """b(theta), which follows through from a theta of the other sign."""
    mirrored = after("theta", minus(theta), symbols, b.replace("theta", "(-theta)"))
    return FormulaPart("b", 2, b, ANY_THETA, routes=[mirrored], slips=slips)
