"""Claim frequency by area: a Poisson model with an offset, small enough to fit by hand."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from math import exp, log

import numpy as np
from scipy.special import chdtrc, chdtri

import glm
from study.exercises.drawing import Round, is_clear, pick, rounded
from study.exercises.fitting import LEVEL, at_means
from study.exercises.model import Dataset, Generator, Numbers, Question
from study.exercises.verdicts import decision_part
from study.marking.parts import ChoicePart, NumberPart

CONTEXTS = ["motor", "home", "health"]
POISSON = glm.family("poisson")
BY_AREA = "N ~ Area + offset(log(E))"
# Terms rounded to four figures before they are subtracted move the deviance by about this much.
DEVIANCE_TOLERANCE = 0.02


def draw_two_areas(seed: int) -> Numbers:
    """Claims N and exposures E, each as [rural, urban]. Seed 0 is the example of §8."""
    if seed == 0:
        return {"context": "motor", "family": "poisson", "N": [30, 90], "E": [600, 1000]}
    rng = np.random.default_rng(seed)
    significant = rng.random() < 0.6
    while True:
        exposure = 50 * rng.integers([6, 10], [25, 37])
        rate = rng.uniform(0.04, 0.11) * np.array([1, rng.uniform(0.75, 2.1)])
        numbers = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
        if min(numbers["N"]) < 12:
            continue
        counts = np.array(numbers["N"])
        drop = POISSON.unit_deviance(counts, exposure * counts.sum() / exposure.sum()).sum()
        clear_cut = 5.5 < drop < 30 if significant else 0.5 < drop < 2.5
        if clear_cut and _survives_rounding(numbers, drop) and is_clear(pose_two_areas(numbers)):
            return {"context": pick(rng, CONTEXTS), "family": "poisson"} | numbers


def pose_two_areas(numbers: Numbers) -> Question:
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    model = _fit(BY_AREA, numbers)
    null = _fit("N ~ 1 + offset(log(E))", numbers)
    rural, urban = model.fitted / E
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
                lambda own: rounded(log(own["urban_rate"])) - own["beta_0"],
                lambda own: log(rounded(own["urban_rate"] / own["rural_rate"])),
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
        null_deviance_part(numbers, null),
        NumberPart("df", 1, df, slips={"residual_df": 0, "all_parameters": 2}, exact=True),
        decision_part(
            null.deviance > float(chdtri(df, LEVEL)),
            lambda own: own["null_deviance"] > chdtri(max(own["df"], df), LEVEL),
        ),
    ]
    values = {part.id: part.answer for part in parts} | {
        "context": numbers.get("context", "motor"),  # the first release stored none
        "N": N,
        "E": E,
        "model": model,
        "null": null,
        "pooled_rate": exp(null.coefficients[0]),
        "terms": N * np.log(N / null.fitted),
        "critical": chdtri(df, LEVEL),
        "p_value": chdtrc(df, null.deviance),
    }
    return Question(parts, values, dataset=Dataset(_columns(numbers), BY_AREA, "poisson"))


def _columns(numbers: Numbers) -> Numbers:
    return {"Area": ["Rural", "Urban"], "N": numbers["N"], "E": numbers["E"]}


def _fit(formula: str, numbers: Numbers) -> glm.Fit:
    return glm.fit(formula, _columns(numbers), family="poisson")


def null_deviance_part(numbers: Numbers, null: glm.Fit) -> NumberPart:
    """For any number of areas, from a model in which they all share one rate."""
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    return NumberPart(
        "null_deviance",
        3,
        null.deviance,
        also_right=list(_deviances_by_hand(numbers, 4)),
        rounded_early=list(_deviances_by_hand(numbers, 3)),
        slips={
            "lost_two": null.deviance / 2,
            "base_ten": null.deviance / log(10),
            "plain_average": at_means(numbers["N"], E * (N / E).mean()).deviance,
            "saturated": 0,
            "no_offset": at_means(numbers["N"], [N.mean()] * len(N)).deviance,
        },
        tolerance=DEVIANCE_TOLERANCE,
    )


def _survives_rounding(numbers: Numbers, deviance: float) -> bool:
    return all(abs(by_hand - deviance) < 0.25 for by_hand in _deviances_by_hand(numbers, 4))


def _deviances_by_hand(numbers: Numbers, figures: int) -> Iterator[float]:
    """What a candidate gets who carries so many figures. One who rounds the pooled rate and still
    cancels the differences y - mu can be a tenth out even with four."""
    N, E = numbers["N"], numbers["E"]
    rate = sum(N) / sum(E)
    for shared in (rate, rounded(rate, figures)):
        yield from deviances_at(N, [exposure * shared for exposure in E], figures)


def deviances_at(N: Sequence[int], means: Sequence[float], figures: int = 4) -> Iterator[float]:
    """With and without rounding the working, the ratios N / mu, and keeping the terms N - mu."""
    habits: list[Round] = [partial(rounded, figures=figures), float]
    for carry, round_ratio, keeps_differences in product(habits, habits, (True, False)):
        half = 0.0
        for y, mu in zip(N, map(carry, means), strict=True):
            half += carry(y * carry(log(round_ratio(y / mu)))) - (y - mu) * keeps_differences
        yield 2 * half


GENERATORS = {"area-frequency": Generator(draw_two_areas, pose_two_areas)}
