"""Saying what a GLM is, and choosing its distribution and link for a described response."""

from typing import NamedTuple

import glm
from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.members import MEMBERS, tex
from study.exercises.model import Numbers, Question
from study.marking.parts import (
    ChoicePart,
    ChoicesPart,
    Earlier,
    ExplainPart,
    FormulaPart,
    NumberPart,
)


class Response(NamedTuple):
    context: str
    family: str


RESPONSES = {
    "motor_claims": Response("motor", "poisson"),
    "home_claims": Response("home", "poisson"),
    "doctor_visits": Response("health", "poisson"),
    "repair_cost": Response("motor", "Gamma"),
    "flood_cost": Response("home", "Gamma"),
    "hospital_bill": Response("health", "Gamma"),
    "lapse": Response("lapse", "binomial"),
    "death": Response("mortality", "binomial"),
    "fraud": Response("motor", "binomial"),
    "deaths_in_scheme": Response("mortality", "binomial"),
    "blood_pressure": Response("health", "gaussian"),
    "valuation_error": Response("home", "gaussian"),
}
USUAL_LINKS = {"poisson": "log", "Gamma": "log", "binomial": "logit", "gaussian": "identity"}
FAILURES = ("not_normal", "variance_moves", "out_of_range")
NOT_FAILURES = ("covariates_not_normal", "no_factors", "no_curves")
CURVED = ("square", "logarithm", "reciprocal")
LINEAR = ("straight", "product")
NOT_LINEAR = ("power", "exponent", "ratio")
EQUATIONS = ("mean_linked", "data_linked", "error_added", "link_reversed")
# For each response, the family that tempts and the name of that slip.
TEMPTING = {
    "poisson": {"normal_by_habit": "gaussian", "binomial_without_limit": "binomial"},
    "Gamma": {"normal_by_habit": "gaussian", "poisson_for_amounts": "poisson"},
    "binomial": {"normal_by_habit": "gaussian", "poisson_with_limit": "poisson"},
    "gaussian": {"gamma_for_symmetric": "Gamma"},
}


def propose_definition(rng: Rng) -> Numbers:
    suited = [
        name
        for name, response in RESPONSES.items()
        if response.family != "gaussian" and name != "deaths_in_scheme"
    ]
    name = pick(rng, suited)
    claims = shuffled(rng, FAILURES)[: rng.integers(2, 4)]
    claims += shuffled(rng, NOT_FAILURES)[: 5 - len(claims)]
    predictors = [pick(rng, CURVED), *shuffled(rng, NOT_LINEAR)[: rng.integers(1, 3)]]
    predictors += shuffled(rng, LINEAR)[: 4 - len(predictors)]
    return RESPONSES[name]._asdict() | {
        "response": name,
        "n": 20 * int(rng.integers(10, 60)),
        "regions": int(rng.integers(3, 8)),
        "claims": shuffled(rng, claims),
        "predictors": shuffled(rng, predictors),
        "equations": shuffled(rng, EQUATIONS),
    }


def pose_definition(numbers: Numbers) -> Question:
    claims, predictors, regions = numbers["claims"], numbers["predictors"], numbers["regions"]
    curved = next(name for name in predictors if name in CURVED)
    not_linear = next(name for name in predictors if name in NOT_LINEAR)
    parts = [
        ChoicesPart(
            "failures",
            2,
            [claim for claim in claims if claim in FAILURES],
            claims,
            slips={claim: claim for claim in claims if claim in NOT_FAILURES},
        ),
        ExplainPart("components", 3, ["random", "systematic", "link"]),
        ChoicePart(
            "equation",
            1,
            "mean_linked",
            numbers["equations"],
            slips={
                "data_transformed": "data_linked",
                "error_term": "error_added",
                "inverse_for_link": "link_reversed",
            },
        ),
        ChoicesPart(
            "linear",
            2,
            [name for name in predictors if name not in NOT_LINEAR],
            predictors,
            slips={"linear_in_x": curved, "coefficient_inside": not_linear},
        ),
        NumberPart(
            "saturated",
            1,
            numbers["n"],
            slips={
                "all_covariates": regions + 1,
                "all_interactions": 2 * regions,
                "saturated_df": 0,
            },
            exact=True,
        ),
    ]
    return Question(parts, numbers | {"link": USUAL_LINKS[numbers["family"]]})


def propose_choice(rng: Rng) -> Numbers:
    name = pick(rng, list(RESPONSES))
    response = RESPONSES[name]
    canonical = response.family == "Gamma" and rng.random() < 0.3
    return response._asdict() | {
        "response": name,
        "link": "inverse" if canonical else USUAL_LINKS[response.family],
        "families": shuffled(rng, list(USUAL_LINKS)),
        "links": shuffled(rng, ["identity", "log", "logit", "inverse"]),
        "meanings": shuffled(rng, ["link_of_mean", "mean_of_link", "link_of_data"]),
    }


def _canonical_link_of_own(own: Earlier) -> str:
    return glm.family(own["distribution"]).link().name


def pose_choice(numbers: Numbers) -> Question:
    family, link = numbers["family"], numbers["link"]
    member = MEMBERS[family]
    link_slips = {} if link == "identity" else {"identity_by_habit": "identity"}
    if link == "logit":
        link_slips["log_for_probability"] = "log"
    elif link == "inverse":
        link_slips["log_not_canonical"] = "log"
    elif family == "Gamma":
        link_slips["canonical_by_habit"] = "inverse"
    # The inverse is asked for as the canonical link of whichever distribution is chosen.
    link_routes = [_canonical_link_of_own] if link == "inverse" else []
    meanings = {"mean_of_transformed": "mean_of_link", "data_transformed": "link_of_data"}
    parts = [
        ChoicePart("distribution", 1, family, numbers["families"], slips=TEMPTING[family]),
        FormulaPart(
            "V",
            1,
            member.V,
            {"mu": member.mu_domain},
            routes=[lambda own: MEMBERS[own["distribution"]].V],
        ),
        ChoicePart("link", 1, link, numbers["links"], routes=link_routes, slips=link_slips),
        ChoicePart("meaning", 1, "link_of_mean", numbers["meanings"], slips=meanings),
        ExplainPart("reasons", 2, ["values", "spread", "scale"]),
    ]
    return Question(parts, numbers | {"V": tex(member.V)})


GENERATORS = {
    "define-a-glm": drawn(propose_definition, pose_definition),
    "choose-family-and-link": drawn(propose_choice, pose_choice),
}
