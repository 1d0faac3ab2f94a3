"""Pearson and deviance residuals on a calculator."""

from dataclasses import replace
from math import copysign, log, sqrt

import numpy as np

import glm
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.model import Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.marking.parts import ChoicePart, ExplainPart, NumberPart, Part, TablePart

COUNT_CONTEXTS = ("motor", "home", "lapse", "mortality", "health")
SIZE_CONTEXTS = ("motor", "home", "health")


def _root(d: float, sign: float) -> float:
    return copysign(sqrt(d), sign) if d > 0 else np.nan


def pearson_of(y: float, mu: float, family: str) -> float:
    return (y - mu) / sqrt(glm.family(family).V(np.array(mu)))


def deviance_root_of(y: float, mu: float, family: str) -> float:
    return _root(glm.family(family).unit_deviance(np.array([y]), np.array([mu]))[0], y - mu)


def pearson_residual(part_id: str, marks: int, y: float, mu: float, family: str) -> NumberPart:
    r = pearson_of(y, mu, family)
    slips = {"lost_sign": -r, "variance_unrooted": r**2 / (y - mu)}
    if family != "poisson":
        slips["poisson_variance"] = (y - mu) / sqrt(mu)
    if y:
        slips["divided_by_observed"] = (y - mu) / (sqrt(y) if family == "poisson" else y)
    return sifted(NumberPart(part_id, marks, r, slips=slips))


def deviance_residual(part_id: str, marks: int, y: float, mu: float, family: str) -> NumberPart:
    r, is_count = deviance_root_of(y, mu, family), family == "poisson"
    # The contribution is the sum of a term with a logarithm and a term without.
    plain = 2 * (mu - y if is_count else (y - mu) / mu)
    logarithmic = r**2 - plain if y else 0
    slips = {"zero_skipped": 0.0} if y == 0 else {}
    slips |= {
        "lost_sign": -r,
        "root_forgotten": r * abs(r),
        "lost_two": r / sqrt(2),
        "shortened": _root(abs(logarithmic), r),
        "base_ten": _root(logarithmic / log(10) + plain, r),
        "pearson_for_deviance": pearson_of(y, mu, family),
    }
    # The two terms nearly cancel, which magnifies the rounding of each to four figures.
    tolerance = 0.0006 * (y if is_count else 1) / abs(r)
    return sifted(NumberPart(part_id, marks, r, slips=slips, tolerance=tolerance))


def propose_counts(rng: Rng) -> Numbers:
    """Three cells, in any order: one above its fitted mean, one below it, and one empty."""
    mu = rng.uniform([2, 7, 0.6], [6, 14, 1.8]).round(1)
    y = (mu + np.sqrt(mu) * rng.uniform([1.4, -1.9, 0], [3, -1.1, 0])).round() * [1, 1, 0]
    cells = rng.permutation(3)
    return {
        "context": pick(rng, COUNT_CONTEXTS),
        "family": "poisson",
        "y": y[cells].astype(int).tolist(),
        "mu": mu[cells].tolist(),
    }


def pose_counts(numbers: Numbers) -> Question:
    cells = list(enumerate(zip(numbers["y"], numbers["mu"], strict=True)))
    pearson = [pearson_residual(f"pearson_{i}", 1, *cell, "poisson") for i, cell in cells]
    deviance = [deviance_residual(f"deviance_{i}", 1, *cell, "poisson") for i, cell in cells]
    parts = [
        TablePart("pearson", 3, pearson),
        TablePart("deviance", 3, deviance),
        ExplainPart("which", 2, ["skewed", "nearer_normal"]),
    ]
    values = {"pearson": [cell.answer for cell in pearson], "r": [cell.answer for cell in deviance]}
    return Question(parts, numbers | values)


def propose_claim(rng: Rng) -> Numbers:
    """One gamma or exponential claim, well above its fitted mean or well below."""
    mu = 100 * int(rng.integers(12, 40))
    ratio = pick(rng, [rng.uniform(0.25, 0.6), rng.uniform(1.7, 2.9)])
    phi = pick(rng, [0.2, 0.25, 0.4, 0.5, 1, 1])
    return {
        "context": pick(rng, SIZE_CONTEXTS),
        "family": "exponential" if phi == 1 else "Gamma",
        "y": 50 * round(mu * ratio / 50),
        "mu": mu,
        "phi": phi,
        "order": draw_order(rng),
    }


def _unscaled(part: NumberPart, phi: float) -> NumberPart:
    return sifted(replace(part, slips={"scaled_too_soon": part.answer / sqrt(phi), **part.slips}))


def _scaled(part: NumberPart, phi: float) -> NumberPart:
    slips = {
        "phi_unrooted": part.answer / phi,
        "times_phi": part.answer * sqrt(phi),
        "not_scaled": part.answer,
    }
    return NumberPart(
        f"scaled_{part.id}",
        1,
        part.answer / sqrt(phi),
        routes=[lambda own: own[part.id] / sqrt(phi)],
        slips=slips,
        tolerance=part.tolerance / sqrt(phi),
    )


def pose_claim(numbers: Numbers) -> Question:
    claim = numbers["y"], numbers["mu"], numbers["family"]
    unscaled = [pearson_residual("pearson", 1, *claim), deviance_residual("deviance", 2, *claim)]
    parts: list[Part] = [
        form(part, numbers["phi"]) for form in (_unscaled, _scaled) for part in unscaled
    ]
    if numbers["family"] == "exponential":  # nothing to scale, so the two carry those marks
        parts = [replace(part, marks=part.marks + 1) for part in unscaled]
    wrong = {"said_to_differ": "never", "unit_dispersion": "unit"}
    options = in_order(numbers, ["normal", "gamma", *wrong.values()])
    parts.append(ChoicePart("same", 1, "normal", options, slips=wrong))
    return Question(parts, numbers | {"pearson": unscaled[0].answer, "r": unscaled[1].answer})


GENERATORS = {
    "count-residuals": drawn(
        propose_counts,
        pose_counts,
        first={"context": "motor", "family": "poisson", "y": [11, 9, 0], "mu": [5.5, 13.2, 1.2]},
    ),
    "claim-size-residuals": drawn(
        propose_claim,
        pose_claim,
        first={"context": "motor", "family": "Gamma", "order": 0}
        | {"y": 6800, "mu": 3500, "phi": 0.25},
    ),
}
