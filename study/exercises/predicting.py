"""From coefficients to a mean: predicting under a link, and reading or rebasing a factor."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

import glm
from study.exercises.drawing import Rng, by_hand, drawn, pick, shuffled
from study.exercises.model import Numbers, Question
from study.exercises.sifting import sifted
from study.marking.parts import ChoicePart, NumberPart, TablePart

FAMILIES = {
    "motor": "poisson",
    "home": "poisson",
    "health": "poisson",
    "lapse": "binomial",
    "mortality": "binomial",
}
# In thousandths, the ranges of the intercept, the slope, the dummy and the interaction; then of x.
CROSSED = {
    "motor": ([(-2100, -1600), (-22, -9), (800, 1100), (-12, -4)], (21, 61)),
    "home": ([(-3200, -2700), (4, 12), (300, 600), (2, 7)], (15, 81)),
    "health": ([(-2200, -1700), (12, 24), (150, 350), (3, 9)], (25, 66)),
    "lapse": ([(-1000, -500), (-28, -15), (800, 1200), (-11, -4)], (25, 66)),
    "mortality": ([(-9900, -9400), (85, 96), (1300, 1700), (-12, -5)], (62, 81)),
}
# The same for an intercept, a factor's second and third levels, and a slope.
THREE_LEVELS = {
    "motor": [(-2300, -1700), (200, 400), (500, 850), (-24, -10)],
    "home": [(-3200, -2600), (-550, -250), (250, 550), (6, 16)],
    "health": [(-2300, -1700), (200, 380), (480, 800), (12, 28)],
    "lapse": [(-1100, -500), (-650, -300), (350, 800), (-30, -14)],
    "mortality": [(-9900, -9400), (220, 400), (600, 950), (82, 98)],
}
# A probability near one, rounded to four figures, moves its complement by this much.
COMPLEMENT_TOLERANCE = 1e-4


def coefficients(rng: Rng, ranges: Sequence[tuple[int, int]], per: int = 1000) -> list[float]:
    return [int(rng.integers(low, high)) / per for low, high in ranges]


def sigmoid(eta: float) -> float:
    return float(glm.LINKS["logit"].inverse(np.asarray(eta)))


def probability_slips(eta: float) -> dict[str, float]:
    return {
        "predictor_for_mean": eta,
        "odds_for_probability": exp(eta),
        "other_outcome": sigmoid(-eta),
    }


def compounded(slope: float, units: int, times: float = 1) -> list[float]:
    """What a candidate gets who writes down the ratio for one unit, and raises it to the power."""
    return by_hand(lambda r: r(times) * r(exp(slope)) ** units)


def ratio_over(part: str, slope: float, units: int) -> NumberPart:
    """The ratio of two means, or of two odds, that are some units of a variable apart."""
    slips = {
        "units_multiplied": units * exp(slope),
        "link_scale": units * slope,
        "one_unit": exp(slope),
    }
    return NumberPart(part, 1, exp(units * slope), slips=slips, also_right=compounded(slope, units))


def propose_crossed(rng: Rng) -> Numbers:
    """A risk outside the base level. `size` is its months of cover, or how many like it."""
    context = pick(rng, list(CROSSED))
    ranges, ages = CROSSED[context]
    family = FAMILIES[context]
    return {
        "context": context,
        "family": family,
        "beta": coefficients(rng, ranges),
        "age": int(rng.integers(*ages)),
        "size": pick(rng, (3, 6, 9, 18) if family == "poisson" else (3, 4, 5, 6)),
        "event": pick(rng, ("none", "some")),
    }


def pose_crossed(numbers: Numbers) -> Question:
    beta, age, size = numbers["beta"], numbers["age"], numbers["size"]
    counts = numbers["family"] == "poisson"
    link = glm.family(numbers["family"]).link()
    gap = beta[2] + beta[3] * age
    eta = beta[0] + beta[1] * age + gap
    mean = float(link.inverse(eta))

    def asked(none: float) -> float:
        return none if numbers["event"] == "none" else 1 - none

    def none_from(mean: float) -> float:
        return exp(-mean * size / 12) if counts else float((1 - mean) ** size)

    none = none_from(mean)
    eta_slips = {
        "intercept_omitted": eta - beta[0],
        "interaction_omitted": eta - beta[3] * age,
        "dummy_omitted": eta - beta[2],
    }
    chance_slips = {"complement": 1 - asked(none)}
    ratio_slips = {"main_effect_alone": exp(beta[2]), "link_scale": gap, "wrong_base": exp(-gap)}
    if counts:
        chance_slips["whole_year"] = asked(exp(-mean))
    else:
        ratio_slips["odds_ratio_as_probability"] = mean / sigmoid(eta - gap)
        chance_slips["one_trial"] = asked(1 - mean)
    parts = [
        NumberPart("eta", 1, eta, slips=eta_slips),
        NumberPart(
            "mean",
            1,
            mean,
            routes=[lambda own: float(link.inverse(own["eta"]))],
            slips={"predictor_for_mean": eta} if counts else probability_slips(eta),
        ),
        NumberPart(
            "chance",
            2,
            asked(none),
            routes=[lambda own: asked(none_from(own["mean"]))],
            slips=chance_slips,
            tolerance=COMPLEMENT_TOLERANCE * (1 if counts else size),
        ),
        sifted(
            NumberPart(
                "ratio",
                2,
                exp(gap),
                routes=[lambda own: exp(own["eta"] - beta[0] - beta[1] * age)],
                slips=ratio_slips,
                also_right=compounded(beta[3], age, times=exp(beta[2])),
            )
        ),
    ]
    values = {"eta": eta, "mean": mean, "no_event": none, "gap": gap, "counts": counts}
    return Question(parts, numbers | values)


def propose_settlement(rng: Rng) -> Numbers:
    """The coefficients are those of `sign`/mu. `extra` is that of a further dummy."""
    sign = pick(rng, (1, 1, -1))
    beta = rng.integers([48, -14, -18], [66, -7, -9]) / [1000, 10000, 1000]
    return {
        "context": pick(rng, ("motor", "home", "health")),
        "family": "exponential",
        "sign": sign,
        "beta": (sign * beta).tolist(),
        "size": int(rng.integers(4, 16)),
        "days": pick(rng, (14, 21, 45, 60, 90)),
        "extra": pick(rng, (-1, 1)) * int(rng.integers(3, 8)) / 1000,
    }


def pose_settlement(numbers: Numbers) -> Question:
    beta, size, sign, days = (numbers[key] for key in ("beta", "size", "sign", "days"))
    eta = np.array([[1, size, 0], [1, size, 1]]) @ beta
    mu = glm.family("exponential").link("inverse").inverse(sign * eta)
    late = exp(-days / mu[1])
    breaking_size = -(beta[0] + beta[2]) / beta[1]
    longer = sign * numbers["extra"] < 0

    def mean_slips(place: int) -> dict[str, float]:
        return {
            "predictor_for_mean": eta[place],
            "sign_of_link": -mu[place],
            "log_link_assumed": exp(eta[place]),
        }

    parts = [
        NumberPart("eta", 1, eta[0], slips={"intercept_omitted": eta[0] - beta[0]}),
        NumberPart("mean", 1, mu[0], routes=[lambda own: sign / own["eta"]], slips=mean_slips(0)),
        NumberPart(
            "disputed",
            1,
            mu[1],
            routes=[lambda own: sign / (own["eta"] + beta[2])],
            slips=mean_slips(1) | {"added_after_inverting": mu[0] + sign / beta[2]},
        ),
        NumberPart(
            "late",
            2,
            late,
            routes=[lambda own: exp(-days / own["disputed"])],
            slips={"complement": 1 - late},
            also_right=[exp(-days / round(mu[1], 2))],
        ),
        NumberPart("breaking_size", 1, breaking_size, slips={"dummy_omitted": -beta[0] / beta[1]}),
        ChoicePart(
            "direction",
            1,
            "longer" if longer else "shorter",
            ("longer", "shorter"),
            slips={"sign_read_as_log": "shorter" if longer else "longer"} if sign > 0 else {},
        ),
    ]
    values = {"eta": eta, "mu": mu, "late": late, "breaking_size": breaking_size, "longer": longer}
    return Question(parts, numbers | values)


def propose_three_levels(rng: Rng) -> Numbers:
    """`base` is the level that becomes the base, and `years` a difference in age."""
    context = pick(rng, list(THREE_LEVELS))
    wrong_scale = "adds" if FAMILIES[context] == "poisson" else "probability"
    return {
        "context": context,
        "family": FAMILIES[context],
        "beta": coefficients(rng, THREE_LEVELS[context]),
        "base": pick(rng, (1, 2)),
        "years": pick(rng, (5, 10, 15, 20)),
        "readings": shuffled(rng, ["percent", "hundred_beta", "whole_ratio", wrong_scale]),
        "changes": shuffled(rng, ["no_mean", "base_means", "every_mean"]),
    }


def pose_three_levels(numbers: Numbers) -> Question:
    intercept, *effects, slope = numbers["beta"]
    base, years = numbers["base"], numbers["years"]
    new, other = effects[base - 1], effects[2 - base]
    contrast = other - new
    reading_slips = {"hundred_beta": "hundred_beta", "ratio_as_rise": "whole_ratio"}
    if numbers["family"] == "poisson":
        reading_slips["effect_added"] = "adds"
    else:
        reading_slips["odds_ratio_as_probability"] = "probability"
    rebased = [
        NumberPart(
            "intercept",
            1,
            intercept + new,
            slips={"not_rebased": intercept, "rebased_backwards": intercept - new},
        ),
        NumberPart("old_base", 1, -new, slips={"not_rebased": 0, "rebased_backwards": new}),
        NumberPart(
            "other",
            1,
            contrast,
            routes=[lambda own: other + own["old_base"], lambda own: log(own["ratio"])],
            slips={"not_rebased": other, "rebased_backwards": other + new},
        ),
    ]
    parts = [
        ChoicePart("reading", 1, "percent", numbers["readings"], slips=reading_slips),
        NumberPart(
            "ratio",
            1,
            exp(contrast),
            slips={
                "link_scale": contrast,
                "against_the_base": exp(other),
                "wrong_base": exp(-contrast),
                "coefficients_divided": other / new,
            },
        ),
        ratio_over("older", slope, years),
        TablePart("rebased", 3, rebased),
        ChoicePart(
            "changes", 1, "no_mean", numbers["changes"], slips={"base_changes_fit": "every_mean"}
        ),
    ]
    values = {"new": new, "other": other, "odds": numbers["family"] == "binomial"}
    return Question(parts, numbers | values)


GENERATORS = {
    "interaction-mean": drawn(
        propose_crossed,
        pose_crossed,
        first={
            "context": "motor",
            "family": "poisson",
            "beta": [-1.85, -0.018, 0.92, -0.012],
            "age": 30,
            "size": 6,
            "event": "none",
        },
    ),
    "inverse-link-mean": drawn(
        propose_settlement,
        pose_settlement,
        first={
            "context": "motor",
            "family": "exponential",
            "sign": 1,
            "beta": [0.05, -0.0012, -0.015],
            "size": 10,
            "days": 60,
            "extra": 0.004,
        },
    ),
    "rebase-coefficients": drawn(propose_three_levels, pose_three_levels),
}
