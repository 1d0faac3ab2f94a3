"""Claim frequency by area: a Poisson model with an offset, small enough to fit by hand."""

from collections.abc import Callable
from itertools import combinations, product
from math import exp, log

import numpy as np
from scipy.special import chdtrc, chdtri

import glm
from study.exercises.model import Generator, Numbers, Question
from study.marking.parts import ChoicePart, Earlier, NumberPart

LEVEL = 0.05
TABLE_LEVELS = (0.10, 0.05, 0.025, 0.01)
# Terms rounded to four figures before they are subtracted move the deviance by about this much.
DEVIANCE_TOLERANCE = 0.02


def draw_two_areas(seed: int) -> Numbers:
    """Claims N and exposures E, each as [rural, urban]. Seed 0 is the example of §8."""
    if seed == 0:
        return {"N": [30, 90], "E": [600, 1000]}
    rng = np.random.default_rng(seed)
    significant = rng.random() < 0.6
    while True:
        exposure = 50 * rng.integers([6, 10], [25, 37])
        rate = rng.uniform(0.04, 0.11) * np.array([1, rng.uniform(0.75, 2.1)])
        numbers = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
        if min(numbers["N"]) < 12:
            continue
        drop = _fit("N ~ 1 + offset(log(E))", numbers).deviance
        clear_cut = 5.5 < drop < 30 if significant else 0.5 < drop < 2.5
        if clear_cut and _slips_stand_apart(pose_two_areas(numbers)):
            return numbers


def pose_two_areas(numbers: Numbers) -> Question:
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    model = _fit("N ~ Area + offset(log(E))", numbers)
    null = _fit("N ~ 1 + offset(log(E))", numbers)
    rural, urban = rates = model.fitted / E
    beta_0, beta_1 = model.coefficients
    df = null.df_residual - model.df_residual

    parts: list[NumberPart | ChoicePart] = [
        NumberPart("rural_rate", 1, rural, slips={"upside_down": 1 / rural, "swapped": urban}),
        NumberPart("urban_rate", 1, urban, slips={"upside_down": 1 / urban, "swapped": rural}),
        NumberPart(
            "beta_0",
            1,
            beta_0,
            routes=[lambda own: log(own["rural_rate"])],
            slips={
                "no_offset": log(N[0]),
                "base_ten": beta_0 / log(10),
                "wrong_base": log(urban),
                "lost_sign": -beta_0,
            },
        ),
        NumberPart(
            "beta_1",
            1,
            beta_1,
            routes=[
                lambda own: log(own["urban_rate"] / own["rural_rate"]),
                lambda own: log(own["urban_rate"]) - own["beta_0"],
                lambda own: _four_figures(log(own["urban_rate"])) - own["beta_0"],
                lambda own: log(_four_figures(own["urban_rate"] / own["rural_rate"])),
            ],
            slips={
                "no_offset": log(N[1] / N[0]),
                "base_ten": beta_1 / log(10),
                "wrong_base": -beta_1,
                "not_a_contrast": log(urban),
            },
        ),
        NumberPart(
            "relativity",
            1,
            exp(beta_1),
            routes=[
                lambda own: exp(own["beta_1"]),
                lambda own: own["urban_rate"] / own["rural_rate"],
            ],
            slips={"no_offset": N[1] / N[0], "wrong_base": exp(-beta_1), "link_scale": beta_1},
        ),
        NumberPart(
            "null_deviance",
            3,
            null.deviance,
            routes=[
                _deviance_by_hand(numbers, *habits) for habits in product((True, False), repeat=3)
            ],
            slips={
                "lost_two": null.deviance / 2,
                "base_ten": null.deviance / log(10),
                "plain_average": _deviance(N, E * rates.mean()),
                "saturated": 0,
            },
            tolerance=DEVIANCE_TOLERANCE,
        ),
        NumberPart("df", 1, df, slips={"residual_df": 0, "all_parameters": 2}, exact=True),
        ChoicePart(
            "decision",
            1,
            _decision(null.deviance, df),
            options=("reject", "retain"),
            routes=[lambda own: _decision(own["null_deviance"], max(own["df"], df))],
        ),
    ]
    values = {part.id: part.answer for part in parts} | {
        "N": N,
        "E": E,
        "model": model,
        "null": null,
        "pooled_rate": exp(null.coefficients[0]),
        "terms": N * np.log(N / null.fitted),
        "critical": chdtri(df, LEVEL),
        "p_value": chdtrc(df, null.deviance),
        "chi_square": {row: [*chdtri(row, TABLE_LEVELS)] for row in (1, 2, 3)},
    }
    return Question(parts, values)


def _fit(formula: str, numbers: Numbers) -> glm.Fit:
    return glm.fit(formula, {"Area": ["Rural", "Urban"], **numbers}, family="poisson")


def _deviance(y: np.ndarray, mu: np.ndarray) -> float:
    """The deviance of given means: a model that is all offset has nothing left to fit."""
    return glm.fit("y ~ offset(log(mu)) - 1", {"y": y, "mu": mu}, family="poisson").deviance


def _decision(drop: float, df: float) -> str:
    return "reject" if drop > chdtri(df, LEVEL) else "retain"


def _four_figures(value: float) -> float:
    return float(f"{value:.4g}")


def _deviance_by_hand(
    numbers: Numbers, rounds_rate: bool, rounds_working: bool, drops_differences: bool
) -> Callable[[Earlier], float]:
    """What a careful candidate gets on a calculator. One who rounds the pooled rate and still
    cancels the differences y - mu can be a tenth out, through no fault of method."""
    N, E = numbers["N"], numbers["E"]
    carry = _four_figures if rounds_working else float
    rate = _four_figures(sum(N) / sum(E)) if rounds_rate else sum(N) / sum(E)
    half = 0.0
    for y, exposure in zip(N, E, strict=True):
        mu = carry(exposure * rate)
        half += carry(y * carry(log(y / mu))) - (0 if drops_differences else y - mu)
    return lambda _: 2 * half


def _slips_stand_apart(question: Question) -> bool:
    """Whether each slip can be told from the answer, and from the part's other slips."""
    return all(
        abs(one - other) > 0.02 * max(abs(one), abs(other)) + 5 * part.tolerance
        for part in question.parts
        if isinstance(part, NumberPart)
        for one, other in combinations([part.answer, *part.slips.values()], 2)
    )


GENERATORS = {"area-frequency": Generator(draw_two_areas, pose_two_areas)}
