"""Choosing among several models: by AIC, from a table of deviances, and step by step."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

import glm
from study.exercises.fitting import (
    Significance,
    chi_square_test,
    draw_portfolio,
    fit_frequency,
    log_likelihood,
)
from study.exercises.model import Generator, Numbers, Question

RIVALS = ("A+B", "A+C", "A+B+C")
TABLE = ("1", "A", "A+B", "A+B+C", "A*B", "A*B+C")
MAIN_EFFECTS = ("1", *("+".join(terms) for k in (1, 2, 3) for terms in combinations("ABC", k)))


class Trial(NamedTuple):
    smaller: str
    larger: str
    test: Significance


def _draw_levels(rng: np.random.Generator) -> dict[str, int]:
    return dict(zip("ABC", rng.integers([3, 3, 2], [5, 5, 4]).tolist(), strict=True))


def _no_near_ties(aics: list[float]) -> bool:
    return bool(np.diff(sorted(aics)).min() > 1)


def draw_rivals(seed: int) -> Numbers:
    """Three models' sizes and log-likelihoods. Each model wins for one seed in three."""
    rng = np.random.default_rng(seed)
    winner = RIVALS[seed % len(RIVALS)]
    while True:
        levels = _draw_levels(rng)
        portfolio = draw_portfolio(rng, levels, dict.fromkeys(winner.split("+"), 0.1))
        fits = {model: fit_frequency(model, portfolio) for model in RIVALS}
        aics = [fit.aic for fit in fits.values()]
        logs = {model: round(log_likelihood(fit), 2) for model, fit in fits.items()}
        distinct = len(set(logs.values())) == len(RIVALS)
        if RIVALS[np.argmin(aics)] == winner and distinct and _no_near_ties(aics):
            p = {model: fit.rank for model, fit in fits.items()}
            return {"levels": levels, "p": p, "logs": logs}


def pose_rivals(numbers: Numbers) -> Question:
    aic = {model: -2 * numbers["logs"][model] + 2 * numbers["p"][model] for model in RIVALS}
    return Question([], numbers | {"aic": aic, "chosen": min(aic, key=aic.__getitem__)})


def draw_table(seed: int) -> Numbers:
    """Six models' deviances. A and B always matter; C and the interaction may or may not."""
    rng = np.random.default_rng(seed)
    keeps_c, keeps_interaction = seed % 2 == 1, seed % 4 < 2
    effects = {"A": 0.25, "B": 0.2, "C": 0.12 * keeps_c, "A:B": 0.15 * keeps_interaction}
    while True:
        levels = _draw_levels(rng)
        portfolio = draw_portfolio(rng, levels, effects)
        fits = {model: fit_frequency(model, portfolio) for model in TABLE}
        numbers = {
            "levels": levels,
            "n": len(portfolio["N"]),
            "p": {model: fit.rank for model, fit in fits.items()},
            "deviances": {model: round(fit.deviance, 1) for model, fit in fits.items()},
        }
        verdicts = zip(_trials(numbers), (True, True, keeps_c, keeps_interaction), strict=True)
        if all(trial.test.is_clearly(significant) for trial, significant in verdicts):
            return numbers


def _trials(numbers: Numbers) -> list[Trial]:
    """Each term in turn, tried on the model that has been accepted so far."""
    deviances, p = numbers["deviances"], numbers["p"]

    def trial(smaller: str, larger: str) -> Trial:
        drop = deviances[smaller] - deviances[larger]
        return Trial(smaller, larger, chi_square_test(drop, p[larger] - p[smaller]))

    main = [trial("1", "A"), trial("A", "A+B"), trial("A+B", "A+B+C")]
    return [*main, trial("A+B+C", "A*B+C") if main[-1].test.rejects else trial("A+B", "A*B")]


def pose_table(numbers: Numbers) -> Question:
    trials = _trials(numbers)
    chosen = trials[-1].larger if trials[-1].test.rejects else trials[-1].smaller
    return Question([], numbers | {"models": TABLE, "trials": trials, "chosen": chosen})


def draw_stepwise(seed: int) -> Numbers:
    """A portfolio in which both directions of search end at the same one or two factors."""
    rng = np.random.default_rng(seed)
    while True:
        real = rng.choice(list("ABC"), 2 - seed % 2, replace=False).tolist()
        portfolio = draw_portfolio(rng, _draw_levels(rng), dict.fromkeys(real, 0.15))
        aic, forward, backward = _searches(portfolio)
        ends_well = forward[-1] == backward[-1] == "+".join(sorted(real))
        if ends_well and _no_near_ties(list(aic.values())):
            return portfolio


def _searches(portfolio: Numbers) -> tuple[dict[str, float], list[str], list[str]]:
    """Every model's AIC, and the models that the forward and the backward search pass through."""
    fits = {model: fit_frequency(model, portfolio) for model in MAIN_EFFECTS}
    forward, backward = (
        ["+".join(sorted(step.fit.formula.labels)) or "1" for step in path]
        for path in (
            glm.step(fits["1"], upper="~ A + B + C", direction="forward"),
            glm.step(fits["A+B+C"], direction="backward"),
        )
    )
    return {model: fit.aic for model, fit in fits.items()}, forward, backward


def pose_stepwise(numbers: Numbers) -> Question:
    aic, forward, backward = _searches(numbers)
    return Question([], {"aic": aic, "forward": forward, "backward": backward})


GENERATORS = {
    "choice-by-aic": Generator(draw_rivals, pose_rivals),
    "deviance-table": Generator(draw_table, pose_table),
    "stepwise-selection": Generator(draw_stepwise, pose_stepwise),
}
