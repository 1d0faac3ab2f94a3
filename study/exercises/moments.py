"""From a cumulant function to the mean, the variance function and the variance."""

from typing import NamedTuple

import numpy as np

from study.exercises.model import Generator, Numbers, Question
from study.marking.answers import formula_tex
from study.marking.parts import FormulaPart


class Member(NamedTuple):
    """A member of the exponential family as a candidate types it. {k} is its known constant."""

    b: str
    a: str
    mean: str
    curvature: str
    theta: str
    V: str
    theta_domain: str = "negative"
    mu_domain: str = "positive"


MEMBERS = {
    "Gamma": Member("-log(-theta)", "1/{k}", "-1/theta", "1/theta^2", "-1/mu", "mu^2"),
    "inverse.gaussian": Member(
        b="-sqrt(-2 theta)",
        a="1/{k}",
        mean="(-2 theta)^(-1/2)",
        curvature="(-2 theta)^(-3/2)",
        theta="-1/(2 mu^2)",
        V="mu^3",
    ),
    "negative.binomial": Member(
        b="-{k} log(1 - e^theta)",
        a="1",
        mean="({k} e^theta)/(1 - e^theta)",
        curvature="({k} e^theta)/(1 - e^theta)^2",
        theta="log(mu/(mu + {k}))",
        V="mu + mu^2/{k}",
    ),
    "binomial": Member(
        b="log(1 + e^theta)",
        a="1/{k}",
        mean="e^theta/(1 + e^theta)",
        curvature="e^theta/(1 + e^theta)^2",
        theta="log(mu/(1 - mu))",
        V="mu (1 - mu)",
        theta_domain="real",
        mu_domain="unit",
    ),
}


def draw_member(seed: int) -> Numbers:
    rng = np.random.default_rng(seed)
    return {"family": str(rng.choice(list(MEMBERS))), "k": int(rng.integers(2, 13))}


def pose_moments(numbers: Numbers) -> Question:
    member = Member(*(text.format(k=numbers["k"]) for text in MEMBERS[numbers["family"]]))
    in_theta, in_mu = {"theta": member.theta_domain}, {"mu": member.mu_domain}
    scaled = member.a != "1"
    variance = f"({member.V})/{numbers['k']}" if scaled else member.V
    parts = [
        FormulaPart("mean", 1, member.mean, in_theta, slips={"lost_sign": f"-({member.mean})"}),
        FormulaPart("theta", 1, member.theta, in_mu, slips={"lost_sign": f"-({member.theta})"}),
        FormulaPart("V", 2, member.V, in_mu, slips={"a_inside": variance} if scaled else {}),
        FormulaPart("variance", 1, variance, in_mu, slips={"no_a": member.V} if scaled else {}),
    ]
    formulas = {part.id: part.answer for part in parts}
    formulas |= {"b": member.b, "a": member.a, "curvature": member.curvature}
    tex = {name: formula_tex(typed, in_theta | in_mu) for name, typed in formulas.items()}
    return Question(parts, numbers | tex)


GENERATORS = {"moments-from-b": Generator(draw_member, pose_moments)}
