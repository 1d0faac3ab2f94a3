"""Drills for the traps of §9 that concern a model's link, its offset and its coefficients."""

from math import exp, log

import numpy as np

import glm
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.frequency import CONTEXTS
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.r_summaries import mean_at, mean_slips
from study.exercises.sifting import draw_order, in_order
from study.marking.parts import CallPart, ChoicePart, FormulaPart, NumberPart

# What each link makes of the mean, as it is typed.
TYPED_LINKS = {
    "identity": "mu",
    "log": "log(mu)",
    "logit": "log(mu/(1 - mu))",
    "inverse": "1/mu",
    "sqrt": "sqrt(mu)",
    "cloglog": "log(-log(1 - mu))",
}
CHOSEN_LINKS = [
    ("motor", "Gamma", "log"),
    ("home", "Gamma", "log"),
    ("health", "Gamma", "log"),
    ("health", "Gamma", "identity"),
    ("lapse", "binomial", "cloglog"),
    ("mortality", "binomial", "cloglog"),
    ("lapse", "binomial", "log"),
    ("motor", "poisson", "identity"),
    ("health", "poisson", "sqrt"),
    ("home", "gaussian", "log"),
]
# The family, the link, and a range for the mean at the base level.
MODELS = [
    ("motor", "poisson", "log", (0.05, 0.15)),
    ("health", "poisson", "log", (0.1, 0.3)),
    ("home", "Gamma", "log", (1500, 4000)),
    ("lapse", "binomial", "logit", (0.2, 0.4)),
    ("health", "binomial", "logit", (0.2, 0.45)),
    ("motor", "Gamma", "inverse", (2, 4)),
]


def propose_link(rng: Rng) -> Numbers:
    return dict(zip(("context", "family", "link"), pick(rng, CHOSEN_LINKS), strict=True))


def pose_link(numbers: Numbers) -> Question:
    family, used = numbers["family"], numbers["link"]
    canonical = glm.family(family).default_link
    slips = {"used_for_canonical": TYPED_LINKS[used]}
    theta = TYPED_LINKS[canonical]
    call = f'glm(y ~ x, family = {family}(link = "{used}"), data = data)'
    miscalled = {"default_link": f"glm(y ~ x, family = {family}, data = data)"}
    if family == "Gamma":
        theta, slips["lost_sign"] = "-1/mu", theta
        miscalled["lower_case_gamma"] = call.replace("Gamma", "gamma")
    binary = family == "binomial"
    if used == "log" and not binary:
        miscalled["mean_of_transformed"] = f"glm(log(y) ~ x, family = {family}, data = data)"
    parts = [
        ChoicePart(
            "canonical", 1, canonical, list(TYPED_LINKS), slips={"used_for_canonical": used}
        ),
        FormulaPart("theta", 1, theta, {"mu": "unit" if binary else "positive"}, slips=slips),
        CallPart(
            "call", 2, call, {"y": [0, 1] if binary else "number", "x": "number"}, slips=miscalled
        ),
    ]
    return Question(parts, numbers | {"canonical": canonical})


def propose_offset(rng: Rng) -> Numbers | None:
    """Events N and exposures E in groups A and B, and B's exposure next year."""
    context = pick(rng, [*CONTEXTS, "mortality"])
    scale = 10 if context == "mortality" else 1
    sizes = 50 * rng.permutation([rng.integers(6, 14), rng.integers(20, 40)])
    counts = rng.poisson(sizes * rng.uniform(0.05, 0.12, 2))
    numbers = {"context": context, "family": "poisson", "N": counts.tolist()}
    numbers |= {"E": (scale * sizes).tolist(), "next": scale * 50 * int(rng.integers(8, 40))}
    return numbers if counts.min() >= 12 and numbers["next"] not in numbers["E"] else None


def pose_offset(numbers: Numbers) -> Question:
    N, E, coming = numbers["N"], numbers["E"], numbers["next"]
    data = Dataset({"Group": ["A", "B"], "N": N, "E": E}, "N ~ Group + offset(log(E))", "poisson")
    base, relativity = np.exp(glm.fit(data.formula, data.columns, data.family).coefficients)
    rate = base * relativity
    parts = [
        NumberPart(
            "relativity",
            2,
            relativity,
            slips={"no_offset": N[1] / N[0], "wrong_base": 1 / relativity},
        ),
        NumberPart(
            "offset", 1, log(E[1]), slips={"offset_not_logged": E[1], "base_ten": np.log10(E[1])}
        ),
        NumberPart(
            "expected",
            1,
            coming * rate,
            routes=[lambda own: coming * base * own["relativity"]],
            slips={"no_offset": N[1], "rate_for_count": rate},
        ),
    ]
    return Question(parts, numbers | {"rates": [base, rate]}, dataset=data)


def propose_predictor(rng: Rng) -> Numbers | None:
    context, family, link, means = pick(rng, MODELS)
    scale = 0.2 if link == "inverse" else 1  # so that the predictor stays well above zero
    beta = [
        glm.LINKS[link].g(rng.uniform(*means, 1))[0],
        scale * pick(rng, [-1, 1]) * rng.uniform(0.015, 0.05),
        scale * rng.uniform(0.15, 0.5),
    ]
    printed, x, z = np.round(beta, 3).tolist(), int(rng.integers(2, 10)), int(rng.random() < 0.7)
    if abs(printed[1] * x + printed[2] * z) < 1e-9:  # without its intercept, eta would be zero
        return None
    return {"context": context, "family": family, "link": link, "beta": printed, "x": x, "z": z}


def pose_predictor(numbers: Numbers) -> Question:
    link, beta = numbers["link"], numbers["beta"]
    eta = float(np.dot(beta, [1, numbers["x"], numbers["z"]]))
    mean = mean_at(link, eta)
    slips = mean_slips(link, eta) | {"no_intercept": mean_at(link, eta - beta[0])}
    if numbers["z"]:
        slips["dummy_omitted"] = mean_at(link, eta - beta[2])
    else:
        slips["dummy_at_base"] = mean_at(link, eta + beta[2])
    parts = [
        NumberPart("mean", 3, mean, slips=slips),
        NumberPart(
            "printed",
            1,
            eta,
            routes=[lambda own: float(glm.LINKS[link].g(np.array([own["mean"]]))[0])],
            slips={"no_type": mean},
        ),
    ]
    return Question(parts, numbers | {"eta": eta, "mean": mean})


def propose_coefficient(rng: Rng) -> Numbers:
    """`mean` is that of one risk, and `units` a rise in the variable."""
    link = pick(rng, ["log", "logit"])
    context, family, _, means = pick(rng, [model for model in MODELS if model[2] == link])
    mean = rng.uniform(*means)
    return {"context": context, "family": family, "link": link} | {
        "beta": round(pick(rng, [1, 1, -1]) * rng.uniform(0.3, 0.8), 2),
        "slope": round(pick(rng, [1, -1]) * rng.uniform(0.04, 0.09), 3),
        "mean": int(round(mean, -2)) if mean > 1 else round(mean, 2),
        "order": draw_order(rng),
        "units": int(rng.integers(4, 11)),
    }


def pose_coefficient(numbers: Numbers) -> Question:
    link, beta, before = numbers["link"], numbers["beta"], numbers["mean"]
    slope, units = numbers["slope"], numbers["units"]
    after = mean_at(link, glm.LINKS[link].g(np.array([before]))[0] + beta)
    options = in_order(numbers, ["times_mean", "times_odds", "added", "times_predictor"])
    if link == "logit":
        meaning, misread = "times_odds", {"odds_ratio_on_probability": "times_mean"}
        slips = {
            "odds_ratio_on_probability": before * exp(beta),
            "odds_for_probability": after / (1 - after),
        }
    else:
        meaning, misread = "times_mean", {"ratio_added": "added"}
        slips = {"hundred_beta": before * (1 + beta), "ratio_added": before + exp(beta)}
    parts = [
        NumberPart("after", 2, after, slips=slips),
        ChoicePart("meaning", 1, meaning, options, slips=misread),
        NumberPart(
            "several",
            2,
            exp(units * slope),
            slips={
                "units_outside": units * exp(slope),
                "hundred_beta": 1 + units * slope,
                "link_scale": units * slope,
            },
        ),
    ]
    return Question(parts, numbers | {"after": after})


GENERATORS = {
    "trap-canonical-link": drawn(
        propose_link, pose_link, first={"context": "motor", "family": "Gamma", "link": "log"}
    ),
    "trap-missing-offset": drawn(propose_offset, pose_offset),
    "trap-linear-predictor": drawn(propose_predictor, pose_predictor),
    "trap-exponentiated-coefficient": drawn(propose_coefficient, pose_coefficient),
}
