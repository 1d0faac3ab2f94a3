"""A logistic model, read as odds ratios and as probabilities."""

from math import exp, log

from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.model import Numbers, Question
from study.exercises.predicting import coefficients, probability_slips, ratio_over, sigmoid
from study.marking.parts import ChoicePart, NumberPart

# In hundredths: the intercept, the slope and the dummy; then the range of the variable.
LOGISTIC = {
    "lapse": ([(-220, -140), (4, 9), (45, 95)], (5, 13)),
    "mortality": ([(-290, -240), (9, 14), (45, 85)], (4, 13)),
    "health": ([(-260, -190), (5, 10), (55, 110)], (4, 12)),
    "motor": ([(-240, -180), (8, 16), (50, 100)], (3, 10)),
}


def propose_odds(rng: Rng) -> Numbers:
    context = pick(rng, list(LOGISTIC))
    ranges, values = LOGISTIC[context]
    return {
        "context": context,
        "family": "binomial",
        "beta": coefficients(rng, ranges, per=100),
        "x": int(rng.integers(*values)),
        "constants": shuffled(rng, ["odds", "probabilities", "difference"]),
    }


def pose_odds(numbers: Numbers) -> Question:
    (intercept, slope, dummy), x = numbers["beta"], numbers["x"]
    eta = [intercept + slope * x, intercept + slope * x + dummy]
    mu = [sigmoid(each) for each in eta]
    parts = [
        NumberPart(
            "odds_ratio", 1, exp(dummy), slips={"link_scale": dummy, "wrong_base": exp(-dummy)}
        ),
        ratio_over("x_odds_ratio", slope, x),
        NumberPart(
            "mu_0",
            2,
            mu[0],
            routes=[lambda own: sigmoid(intercept + log(own["x_odds_ratio"]))],
            slips=probability_slips(eta[0]) | {"intercept_omitted": sigmoid(slope * x)},
        ),
        NumberPart(
            "mu_1",
            2,
            mu[1],
            routes=[lambda own: sigmoid(log(own["odds_ratio"] * own["mu_0"] / (1 - own["mu_0"])))],
            slips=probability_slips(eta[1]) | {"odds_ratio_as_probability": mu[0] * exp(dummy)},
        ),
        ChoicePart(
            "constant",
            1,
            "odds",
            numbers["constants"],
            slips={"odds_ratio_as_probability": "probabilities", "effect_added": "difference"},
        ),
    ]
    return Question(parts, numbers | {"eta": eta, "mu": mu})


GENERATORS = {
    "lapse-odds": drawn(
        propose_odds,
        pose_odds,
        first={
            "context": "lapse",
            "family": "binomial",
            "beta": [-1.9, 0.06, 0.7],
            "x": 10,
            "constants": ["probabilities", "odds", "difference"],
        },
    ),
}
