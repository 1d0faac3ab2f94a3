"""A model with one parameter: the mean is proportional to a known size."""

from math import sqrt

import numpy as np

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.marking.parts import ChoicePart, FormulaPart, NumberPart

FAMILIES = {
    "motor": "poisson",
    "mortality": "poisson",
    "home": "exponential",
    "health": "gaussian",
}
# Dividing by any of these leaves a short exact decimal.
SUMS_INSURED = (1, 1.25, 2, 2.5, 4, 5)


def propose_proportional(rng: Rng) -> Numbers | None:
    """Five risks of sizes x, with their counts, claim sizes or total costs y."""
    context = pick(rng, list(FAMILIES))
    numbers: Numbers = {"context": context, "family": FAMILIES[context]}
    if numbers["family"] == "poisson":
        x = np.sort(rng.choice(np.arange(20, 130, 5), 5, replace=False))
        y = rng.poisson(rng.uniform(0.1, 0.25) * x).astype(float)
    elif numbers["family"] == "exponential":
        x = np.sort(rng.choice(SUMS_INSURED, 5, replace=False))
        y = rng.exponential(2.5 * x).round(1)
    else:
        x, numbers["sigma"] = np.sort(rng.choice(np.arange(2, 13), 5, False)), pick(rng, [6, 8, 9])
        y = rng.normal(rng.uniform(6, 10) * x, numbers["sigma"]).round()
    estimates = sorted(_ratios(x, y).values())
    if y.min() < 1 or np.diff(np.log(estimates)).min() < 0.015:
        return None
    return numbers | {"x": x.tolist(), "y": y.tolist(), "order": draw_order(rng)}


def _ratios(x: Floats, y: Floats) -> dict[str, float]:
    """The estimate of beta under each family."""
    return {
        "poisson": y.sum() / x.sum(),
        "exponential": (y / x).mean(),
        "gaussian": x @ y / (x @ x),
    }


def pose_proportional(numbers: Numbers) -> Question:
    family, x, y = numbers["family"], np.array(numbers["x"]), np.array(numbers["y"])
    phi = numbers.get("sigma", 1) ** 2
    estimates = _ratios(x, y)
    beta = estimates[family]

    def information(beta: float) -> float:
        return float((x**2 / glm.family(family).V(beta * x)).sum() / phi)

    slope, slope_slips = {
        "poisson": ("y/beta - x", {"covariate_missing": "y/(beta x) - 1"}),
        "exponential": (
            "y/(beta^2 x) - 1/beta",
            {"covariate_missing": "y/(beta x)^2 - 1/(beta x)", "mean_for_rate": "1/beta - x y"},
        ),
        "gaussian": (
            f"x (y - beta x)/{phi}",
            {"covariate_missing": f"(y - beta x)/{phi}", "variance_left_out": "x (y - beta x)"},
        ),
    }[family]
    is_normal = family == "gaussian"
    others = {f"{other}_estimator": other for other in estimates if other != family}
    info = information(beta)
    se = 1 / sqrt(info)
    se_slips = {"information_as_variance": sqrt(info), "variance_as_error": 1 / info}
    if is_normal:
        se_slips["variance_left_out"] = se / sqrt(phi)
    parts = [
        FormulaPart(
            "slope",
            2,
            slope,
            dict.fromkeys(["beta", "x", "y"] + ["sigma"] * is_normal, "positive"),
            also_right=["x (y - beta x)/sigma^2"] * is_normal,
            slips=slope_slips,
        ),
        ChoicePart("estimator", 1, family, in_order(numbers, [*estimates]), slips=others),
        sifted(
            NumberPart(
                "beta",
                1,
                beta,
                routes=[lambda own: estimates[own["estimator"]]],
                slips={slip: estimates[other] for slip, other in others.items()},
            )
        ),
        sifted(
            NumberPart(
                "se",
                2,
                se,
                routes=[lambda own: 1 / sqrt(information(own["beta"]))],
                slips=se_slips | {"information_as_error": info},
            )
        ),
    ]
    dataset = Dataset({"x": numbers["x"], "y": numbers["y"]}, "y ~ x - 1", family, "identity")
    return Question(parts, numbers | {"x": x, "y": y, "beta": beta, "se": se}, dataset=dataset)


GENERATORS = {
    "proportional-mean": drawn(
        propose_proportional,
        pose_proportional,
        first={"context": "motor", "family": "poisson", "order": 0}
        | {"x": [45, 50, 70, 80, 95], "y": [12, 15, 22, 22, 29]},
    ),
}
