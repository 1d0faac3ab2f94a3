"""Mean functions at work: the sigmoid, the softmax, and the rest of the table of links."""

from math import exp, log
from typing import NamedTuple

import numpy as np

import glm
from study.exercises.drawing import Rng, by_hand, drawn, pick, shuffled
from study.exercises.members import tex, value_of
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.predicting import compounded, probability_slips, sigmoid
from study.marking.parts import ChoicePart, ChoicesPart, Earlier, FormulaPart, NumberPart, TablePart

# The intercept in tenths, the slope in hundredths, and the variable.
CURVES = {
    "lapse": ((-28, -15), (7, 14), (3, 13)),
    "motor": ((-38, -28), (8, 15), (5, 16)),
    "health": ((-29, -19), (9, 16), (3, 10)),
    "mortality": ((-30, -23), (10, 15), (3, 11)),
}
FURTHEST_X = 22  # a boundary beyond this would be far outside any real data
CLASSES = {
    "lapse": ("Leave", "Reduce", "Renew"),
    "motor": ("Declined", "WrittenOff", "Repaired"),
    "health": ("Inpatient", "DayCase", "Outpatient"),
}


class Row(NamedTuple):
    """A row of the table of links. {n} is the number of trials, and `etas` a range in 1/`per`."""

    link: str
    mean: str
    support: str
    etas: tuple[int, int]
    per: int
    slips: dict[str, str]
    eta_domain: str = "real"


ODDS_SLIPS = {"odds_for_probability": "e^eta", "other_outcome": "1/(1 + e^eta)"}
ROWS = {
    "gamma": Row(
        "-1/mu", "-1/eta", "positive", (-95, -12), 1000, {"sign_of_link": "1/eta"}, "negative"
    ),
    "gamma_in_r": Row(
        "1/mu", "1/eta", "positive", (12, 95), 1000, {"sign_of_link": "-1/eta"}, "positive"
    ),
    "inverse_gaussian": Row(
        "-1/(2 mu^2)",
        "1/sqrt(-2 eta)",
        "positive",
        (-95, -12),
        1000,
        {"root_forgotten": "-1/(2 eta)", "constant_dropped": "1/sqrt(-eta)"},
        "negative",
    ),
    "inverse_gaussian_in_r": Row(
        "1/mu^2",
        "1/sqrt(eta)",
        "positive",
        (12, 95),
        1000,
        {"root_forgotten": "1/eta", "link_for_inverse": "1/eta^2"},
        "positive",
    ),
    "binomial": Row(
        "log(mu/({n} - mu))",
        "{n}/(1 + e^(-eta))",
        "up_to_n",
        (-220, -30),
        100,
        {"trials_left_out": "1/(1 + e^(-eta))", "odds_for_probability": "{n} e^eta"},
    ),
    "bernoulli": Row("log(mu/(1 - mu))", "1/(1 + e^(-eta))", "binary", (30, 220), 100, ODDS_SLIPS),
    "poisson": Row("log(mu)", "e^eta", "counts", (-250, -30), 100, {"predictor_for_mean": "eta"}),
}


def propose_curve(rng: Rng) -> Numbers | None:
    context = pick(rng, list(CURVES))
    intercept, slope, x = (int(rng.integers(*limits)) for limits in CURVES[context])
    threshold = pick(rng, (0.2, 0.25, 0.3, 0.4, 0.5))
    if sigmoid(intercept / 10 + slope / 100 * FURTHEST_X) < threshold:
        return None
    return {
        "context": context,
        "family": "binomial",
        "beta": [intercept / 10, slope / 100],
        "x": [x, x + pick(rng, (3, 4, 5, 6))],
        "threshold": threshold,
    }


def pose_sigmoid(numbers: Numbers) -> Question:
    (intercept, slope), x, threshold = numbers["beta"], numbers["x"], numbers["threshold"]
    eta = [intercept + slope * each for each in x]
    mu = [sigmoid(each) for each in eta]
    further, cut = x[1] - x[0], log(threshold / (1 - threshold))
    boundary = (cut - intercept) / slope
    boundary_slips = {"threshold_on_predictor": (threshold - intercept) / slope}
    if cut:
        boundary_slips["threshold_of_half"] = -intercept / slope

    def odds(probability: float) -> float:
        return probability / (1 - probability)

    def probability(i: int) -> NumberPart:
        routes = [lambda own: value_of(own["sigmoid"], eta=eta[i])]
        return NumberPart(f"mu_{i}", 1, mu[i], routes, probability_slips(eta[i]))

    parts = [
        FormulaPart("sigmoid", 1, "1/(1 + e^(-eta))", {"eta": "real"}, slips=ODDS_SLIPS),
        probability(0),
        probability(1),
        NumberPart(
            "odds_ratio",
            1,
            exp(further * slope),
            routes=[lambda own: odds(own["mu_1"]) / odds(own["mu_0"])],
            slips={
                "odds_ratio_as_probability": mu[1] / mu[0],
                "units_multiplied": further * exp(slope),
                "link_scale": further * slope,
            },
            also_right=compounded(slope, further),
        ),
        NumberPart(
            "steepness",
            1,
            slope * mu[0] * (1 - mu[0]),
            routes=[lambda own: slope * own["mu_0"] * (1 - own["mu_0"])],
            slips={"effect_added": slope, "chain_rule": mu[0] * (1 - mu[0])},
        ),
        NumberPart(
            "boundary",
            2,
            boundary,
            slips=boundary_slips,
            also_right=by_hand(lambda r: (r(cut) - intercept) / slope),
        ),
    ]
    values = {"further": further, "eta": eta, "mu": mu, "cut": cut, "boundary": boundary}
    return Question(parts, numbers | values)


def propose_classes(rng: Rng) -> Numbers:
    """Counts in three classes, what a change adds to the two logits, and a predictor's columns."""
    first, second = (2 * rng.choice(np.arange(10, 31), 2, replace=False)).tolist()
    reference = pick(rng, (0, 2))
    shift = rng.integers([1, 5], [4, 10]) / 10
    return {
        "context": pick(rng, list(CLASSES)),
        "family": "multinomial",
        "counts": [first, second, 200 - first - second],
        "reference": reference,
        "shift": (shift if reference == 0 else -shift).tolist(),
        "levels": int(rng.integers(3, 7)),
    }


def pose_softmax(numbers: Numbers) -> Question:
    counts, reference, levels = np.array(numbers["counts"]), numbers["reference"], numbers["levels"]
    others = [k for k in range(3) if k != reference]
    order, link = [reference, *others], glm.family("multinomial").link()
    shares = counts / counts.sum()
    logits = link.g(shares[order])
    shifted = logits + numbers["shift"]

    def softmax(etas: np.ndarray) -> np.ndarray:
        return np.asarray(link.inverse(etas)[np.argsort(order)])

    probabilities = softmax(shifted)
    terms = np.exp(np.insert(shifted, reference, 0))

    def probability(k: int) -> NumberPart:
        slips = {"shift_left_out": shares[k]}
        if k != reference:
            slips["reference_left_out"] = terms[k] / (terms.sum() - 1)
            slips["separate_sigmoids"] = terms[k] / (1 + terms[k])
        return NumberPart(
            f"mu_{k + 1}",
            1,
            probabilities[k],
            routes=[
                lambda own: softmax(np.add([own["first"], own["second"]], numbers["shift"]))[k]
            ],
            slips=slips,
        )

    parts = [
        *(
            NumberPart(
                name,
                1,
                logit,
                slips={
                    "against_the_rest": log(shares[k] / (1 - shares[k])),
                    "reference_on_top": -logit,
                    "log_forgotten": exp(logit),
                    "no_reference": log(shares[k]),
                },
            )
            for name, k, logit in zip(("first", "second"), others, logits, strict=True)
        ),
        TablePart("probabilities", 3, [probability(k) for k in range(3)]),
        NumberPart(
            "parameters",
            1,
            2 * (levels + 1),
            slips={"one_predictor": levels + 1, "predictor_for_reference": 3 * (levels + 1)},
            exact=True,
        ),
    ]
    values = {
        "others": others,
        "shares": shares,
        "logits": logits,
        "shifted": shifted,
        "terms": terms,
        "probabilities": probabilities,
    }
    classes = CLASSES[numbers["context"]]
    data = Dataset(
        {"Outcome": classes, "Count": numbers["counts"]},
        "Outcome ~ 1",
        "multinomial",
        weights="Count",
        base_levels={"Outcome": classes[reference]},
    )
    return Question(parts, numbers | values, dataset=data)


def propose_rows(rng: Rng) -> Numbers:
    """Four rows of the table, each with a predictor. One is also asked for as a formula."""
    kinds = [
        ("gamma", "gamma_in_r"),
        ("inverse_gaussian", "inverse_gaussian_in_r"),
        ("binomial",),
        ("bernoulli", "poisson"),
    ]
    rows = shuffled(rng, [pick(rng, kind) for kind in kinds])
    return {
        "rows": rows,
        "etas": [int(rng.integers(*ROWS[name].etas)) / ROWS[name].per for name in rows],
        "n": 5 * int(rng.integers(4, 13)),
        "solved": pick(rng, [name for name in rows if name.startswith(("inverse", "binomial"))]),
        "asked": pick(rng, rows),
        "supports": shuffled(rng, ["positive", "counts", "up_to_n", "binary", "real"]),
    }


def pose_rows(numbers: Numbers) -> Question:
    names, n = numbers["rows"], numbers["n"]
    rows, solved = [ROWS[name] for name in names], ROWS[numbers["solved"]]

    def at(formula: str, eta: float) -> float:
        return value_of(formula.format(n=n), eta=eta)

    def by_own_inverse(own: Earlier) -> float:
        return value_of(own["inverse"], eta=numbers["etas"][rows.index(solved)], n=n)

    cells = [
        NumberPart(
            f"mean_{letter}",
            1,
            at(row.mean, eta),
            routes=[by_own_inverse] if row is solved else [],
            slips={slip: at(wrong, eta) for slip, wrong in row.slips.items()},
        )
        for letter, row, eta in zip("ABCD", rows, numbers["etas"], strict=True)
    ]
    signed = [letter for letter, row in zip("ABCD", rows, strict=True) if row.eta_domain != "real"]
    parts = [
        ChoicePart("support", 1, ROWS[numbers["asked"]].support, numbers["supports"]),
        FormulaPart(
            "inverse",
            1,
            solved.mean.format(n=n),
            {"eta": solved.eta_domain} | ({"n": "count"} if "{n}" in solved.mean else {}),
            also_right=[solved.mean.format(n="n")],
            slips={slip: wrong.format(n=n) for slip, wrong in solved.slips.items()},
        ),
        TablePart("means", 4, cells),
        ChoicesPart("restricted", 2, signed, list("ABCD"), slips={"link_keeps_range": signed[0]}),
    ]
    values = {
        "links": [tex(row.link.format(n="n")) for row in rows],
        "inverses": [tex(row.mean.format(n=n)) for row in rows],
        "means": [cell.answer for cell in cells],
        "signed": signed,
        "support": ROWS[numbers["asked"]].support,
    }
    return Question(parts, numbers | values)


GENERATORS = {
    "sigmoid-lapse": drawn(
        propose_curve,
        pose_sigmoid,
        first={
            "context": "lapse",
            "family": "binomial",
            "beta": [-1.7, 0.11],
            "x": [8, 13],
            "threshold": 0.5,
        },
    ),
    "logits-and-softmax": drawn(
        propose_classes,
        pose_softmax,
        first={
            "context": "lapse",
            "family": "multinomial",
            "counts": [40, 60, 100],
            "reference": 0,
            "shift": [0.2, 0.7],
            "levels": 4,
        },
    ),
    "link-table": drawn(propose_rows, pose_rows),
}
