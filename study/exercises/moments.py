"""What is read off a member of the family: its moments, and its canonical link."""

from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.members import (
    CONTEXTS,
    MEMBERS,
    after,
    as_tex,
    member_of,
    minus,
    slope_at,
)
from study.exercises.model import Numbers, Question
from study.marking.parts import ChoicePart, ExplainPart, FormulaPart

# Where theta has a constant factor, the other links that are called canonical, and their
# inverses. R's comes first.
RESCALED = {
    "Gamma": {"1/mu": "1/eta"},
    "exponential": {"1/mu": "1/eta"},
    "inverse.gaussian": {
        "1/mu^2": "1/sqrt(eta)",
        "-1/mu^2": "1/sqrt(-eta)",
        "1/(2 mu^2)": "1/sqrt(2 eta)",
    },
}


def propose_member(rng: Rng) -> Numbers:
    # The normal is left out: its derivatives are no exercise.
    families = [family for family in MEMBERS if family != "gaussian"]
    return {"family": pick(rng, families), "k": int(rng.integers(2, 13))}


def pose_moments(numbers: Numbers) -> Question:
    family, k = numbers["family"], numbers["k"]
    member = member_of(family, k)
    in_theta, in_mu = {"theta": member.theta_domain}, {"mu": member.mu_domain}
    scaled = member.a != "1"
    variance = f"({member.V})/{k}" if scaled else member.V
    V_slips = {"V_in_theta": member.curvature}
    if scaled:
        V_slips["a_inside"] = variance
    else:
        V_slips["poisson_variance"] = "mu"
    theta_routes = [
        after("mean", minus(member.mean), in_theta, member.theta.replace("mu", "(-mu)"))
    ]
    mean_slips = {"lost_sign": minus(member.mean), "differentiated_in_mu": member.slope_in_mu}
    if family == "binomial":
        mean_slips["chain_rule"] = "1/(1 + e^theta)"
        theta_routes.append(after("mean", "1/(1 + e^theta)", in_theta, minus(member.theta)))
    parts = [
        FormulaPart("mean", 1, member.mean, in_theta, slips=mean_slips),
        FormulaPart(
            "theta",
            1,
            member.theta,
            in_mu,
            routes=theta_routes,
            slips={"lost_sign": minus(member.theta)},
        ),
        FormulaPart(
            "V",
            2,
            member.V,
            in_mu,
            routes=[
                lambda own: member.curvature.replace("theta", own["theta"]),
                lambda own: slope_at(own["mean"], own["theta"]),
            ],
            slips=V_slips,
        ),
        FormulaPart(
            "variance",
            1,
            variance,
            in_mu,
            routes=[lambda own: f"({member.a}) * {own['V']}"],
            slips={"no_a": member.V, "divided_by_a": f"{k} ({member.V})"} if scaled else {},
        ),
    ]
    formulas = {part.id: part.answer for part in parts}
    return Question(
        parts, numbers | as_tex(**formulas, b=member.b, a=member.a, curvature=member.curvature)
    )


def propose_link(rng: Rng) -> Numbers:
    family = pick(rng, list(CONTEXTS))
    return {
        "family": family,
        "context": pick(rng, CONTEXTS[family]),
        "ranges": shuffled(rng, ["every_eta", "one_sign", "unit_interval"]),
    }


def pose_link(numbers: Numbers) -> Question:
    family = numbers["family"]
    member = member_of(family)
    in_mu, in_eta = {"mu": member.mu_domain}, {"eta": "real"}
    inverse = member.mean.replace("theta", "eta")
    rescaled = RESCALED.get(family, {})
    link_slips = {} if family == "poisson" else {"log_not_canonical": "log(mu)"}
    inverse_slips = {}
    if family in ("poisson", "binomial"):
        link_slips["inverse_for_link"] = member.mean.replace("theta", "mu")
    if family == "binomial":
        inverse_slips = {"odds_for_probability": "e^eta", "other_outcome": "1/(1 + e^eta)"}
    elif family in ("Gamma", "exponential"):
        inverse_slips = {"lost_sign": "1/eta"}
    if "inverse_for_link" in link_slips:
        inverse_slips["link_for_inverse"] = member.theta.replace("mu", "eta")
    routes = [after("link", "log(mu)", {"mu": "unit"}, "e^eta")]
    routes += [after("link", link, in_mu, own) for link, own in rescaled.items()]
    valid = "one_sign" if rescaled else "every_eta"
    parts = [
        FormulaPart(
            "link",
            1,
            member.theta,
            in_mu,
            also_right=list(rescaled),
            slips=link_slips,
        ),
        FormulaPart("inverse", 1, inverse, in_eta, routes=routes, slips=inverse_slips),
        ChoicePart(
            "valid",
            1,
            valid,
            numbers["ranges"],
            slips={"range_of_mean": "unit_interval"}
            | ({"link_keeps_range": "every_eta"} if rescaled else {}),
        ),
        ExplainPart("suits", 1, ["range"]),
    ]
    formulas = as_tex(link=member.theta, inverse=inverse, kernel=member.kernel)
    return Question(parts, numbers | formulas | as_tex(tidied=next(iter(rescaled), member.theta)))


GENERATORS = {
    "moments-from-b": drawn(propose_member, pose_moments),
    "canonical-link": drawn(propose_link, pose_link),
}
