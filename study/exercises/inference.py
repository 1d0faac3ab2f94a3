"""Standard errors, Wald tests and intervals, by hand."""

from collections.abc import Callable
from math import exp, sqrt

import numpy as np

import glm
from study.exercises.drawing import Rng, by_hand, drawn, pick
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.verdicts import decision_part, wald_point
from study.marking.parts import ChoicePart, Earlier, NumberPart, TablePart

ENTRIES = {"i_00": (0, 0), "i_01": (0, 1), "i_11": (1, 1)}
SIDES = {"lower": -1, "upper": 1}
WALD_MODELS = [
    ("motor", "poisson"),
    ("home", "poisson"),
    ("health", "poisson"),
    ("mortality", "binomial"),
    ("lapse", "binomial"),
    ("motor", "Gamma"),
    ("home", "Gamma"),
    ("health", "Gamma"),
]


def propose_trend(rng: Rng) -> Numbers | None:
    """A count y in each year. A binomial one is out of n."""
    context = pick(rng, ["motor", "home", "health", "lapse", "mortality"])
    x = np.arange(rng.integers(3, 6))
    mu = rng.uniform(7, 14) * np.exp(rng.uniform(0.15, 0.35) * x)
    numbers: Numbers = {"context": context, "family": "poisson", "y": rng.poisson(mu).tolist()}
    if context == "lapse":
        numbers |= {"family": "binomial", "n": 20 * int(rng.integers(4, 9))}
    return numbers if min(numbers["y"]) >= 4 and max(numbers["y"]) < 60 else None


def pose_information(numbers: Numbers) -> Question:
    x, n = np.arange(len(numbers["y"])), numbers.get("n")
    columns = {"x": x.tolist(), "y": numbers["y"]} | ({"n": [n] * len(x)} if n else {})
    data = Dataset(columns, "cbind(y, n - y) ~ x" if n else "y ~ x", numbers["family"])
    model = glm.fit(data.formula, columns, data.family)
    mu = model.fitted.round(3 if n else 2)
    W = (n or 1) * model.family.V(mu)
    information = model.at(means=mu).information
    covariance = np.linalg.inv(information)

    def error(j: int, entries: Earlier, r: Callable[[float], float] = float) -> float:
        first, cross, last = (entries[name] for name in ENTRIES)
        return sqrt((last, first)[j] / r(r(first * last) - r(cross**2)))

    def entry(name: str) -> NumberPart:
        powers = x ** sum(ENTRIES[name])
        slips = {"no_working_weights": float(powers.sum()), "lost_sign": -float(W @ powers)}
        if n:
            slips |= {"no_trials": W @ powers / n, "mean_for_variance": n * mu @ powers}
        return NumberPart(name, 1, information[ENTRIES[name]], slips=slips)

    def standard_error(j: int) -> NumberPart:
        exact = {name: information[place] for name, place in ENTRIES.items()}
        return NumberPart(
            f"se_{j}",
            2,
            sqrt(covariance[j, j]),
            routes=[lambda own: error(j, own)],
            also_right=by_hand(lambda r: error(j, {name: r(v) for name, v in exact.items()}, r)),
            slips={
                "variance_for_se": covariance[j, j],
                "not_inverted": information[j, j] ** -0.5,
                "diagonal_not_swapped": sqrt(covariance[1 - j, 1 - j]),
            },
        )

    parts = [TablePart("information", 3, [*map(entry, ENTRIES)]), *map(standard_error, (0, 1))]
    values = {
        "x": x,
        "mu": mu,
        "W": W.tolist(),
        "beta": model.coefficients,
        "information": information,
        "determinant": np.linalg.det(information),
        "covariance": covariance,
    }
    return Question(parts, numbers | values, dataset=data)


def propose_wald(rng: Rng) -> Numbers | None:
    context, family = pick(rng, WALD_MODELS)
    level = pick(rng, [0.05, 0.05, 0.05, 0.01, 0.1])
    df = pick(rng, [12, 15, 18, 20, 24, 30]) if family == "Gamma" else None
    share_of_point = rng.uniform(1.25, 1.9) if rng.random() < 0.55 else rng.uniform(0.3, 0.78)
    se = rng.uniform(0.07, 0.22)
    estimate = pick(rng, [1, 1, -1]) * share_of_point * wald_point(level, df).answer * se
    numbers = {"context": context, "family": family, "level": level, "df": df}
    return numbers | {"estimate": round(estimate, 4), "se": round(se, 4), "order": draw_order(rng)}


def pose_wald(numbers: Numbers) -> Question:
    estimate, se = numbers["estimate"], numbers["se"]
    point = wald_point(numbers["level"], numbers["df"])
    z, critical = estimate / se, point.answer

    def end(name: str) -> NumberPart:
        side = SIDES[name]
        slips = {
            "variance_for_se": estimate + side * critical * se**2,
            "no_multiplier": estimate + side * se,
            "one_sided": estimate + side * point.slips["one_sided"] * se,
        }
        routes = [lambda own: estimate + side * abs(own["critical"]) * se]
        answer = estimate + side * critical * se
        return sifted(NumberPart(name, 1, answer, routes, slips, tolerance=6e-4))

    def ratio_end(of: NumberPart) -> NumberPart:
        slips = {"mixed_scales": exp(estimate) + SIDES[of.id] * critical * se}
        routes = [lambda own: exp(own[of.id])]
        return sifted(NumberPart(f"ratio_{of.id}", 1, exp(of.answer), routes, slips))

    ends = [*map(end, SIDES)]
    parts = [
        NumberPart(
            "statistic",
            1,
            z,
            slips={"variance_for_se": z / se, "ratio_inverted": 1 / z, "lost_sign": -z},
        ),
        point,
        decision_part(abs(z) > critical, lambda own: abs(own["statistic"]) > abs(own["critical"])),
        TablePart("interval", 2, ends),
        TablePart("ratio_interval", 2, [*map(ratio_end, ends)]),
        ChoicePart(
            "reading",
            1,
            "without_one",
            in_order(numbers, ["without_one", "without_zero", "without_estimate", "with_one"]),
            slips={"ratio_against_zero": "without_zero"},
        ),
    ]
    values = {
        "z": z,
        "critical": critical,
        "significant": abs(z) > critical,
        "interval": [each.answer for each in ends],
        "percent": round(100 * numbers["level"]),
    }
    return Question(parts, numbers | values)


GENERATORS = {
    "errors-from-information": drawn(
        propose_trend,
        pose_information,
        first={"context": "motor", "family": "poisson", "y": [8, 14, 17, 29]},
    ),
    # Seed 0 is the urban coefficient of §8.4, and `drop` is that section's null deviance.
    "wald-and-relativity": drawn(
        propose_wald,
        pose_wald,
        first={"context": "motor", "family": "poisson", "level": 0.05, "df": None}
        | {"estimate": 0.5878, "se": 0.2108, "drop": 8.49, "order": 0},
    ),
}
