"""The questions of the closing self-test."""

from itertools import count

import numpy as np

from study.exercises.fitting import Significance, chi_square_test, draw_portfolio, fit_frequency
from study.exercises.model import Generator, Numbers, Question


def draw_three_factors(seed: int) -> Numbers:
    """The deviances without and with three factors. Seed 0 is the question of §10.3."""
    if seed == 0:
        return {"levels": [2, 2, 2], "deviances": [142.0, 128.5]}
    rng = np.random.default_rng(seed)
    significant = seed % 2 == 0
    while True:
        levels = dict(zip("ABC", rng.integers(2, 5, 3).tolist(), strict=True))
        effects = dict.fromkeys(levels, 0.04 * significant)
        fit = fit_frequency("A + B + C", draw_portfolio(rng, levels, effects, repeats=5))
        numbers = {
            "levels": list(levels.values()),
            "deviances": [round(fit.null_deviance, 1), round(fit.deviance, 1)],
        }
        if _three_factor_test(numbers).is_clearly(significant):
            return numbers


def _three_factor_test(numbers: Numbers) -> Significance:
    smaller, larger = numbers["deviances"]
    return chi_square_test(smaller - larger, sum(k - 1 for k in numbers["levels"]))


def pose_three_factors(numbers: Numbers) -> Question:
    test = _three_factor_test(numbers)
    too_many = next(df for df in count(1) if not chi_square_test(test.statistic, df).rejects)
    return Question([], numbers | {"test": test, "lost": chi_square_test(test.statistic, too_many)})


GENERATORS = {"three-factor-test": Generator(draw_three_factors, pose_three_factors)}
