"""What questions on comparing models share: their sizes, a drop between them, and its test."""

from collections.abc import Mapping
from functools import cache
from math import prod

from scipy.special import chdtri

import glm
from study.exercises.drawing import Rng
from study.exercises.fitting import LEVEL, Significance
from study.exercises.sifting import sifted
from study.exercises.verdicts import decision_part
from study.marking.parts import ChoicePart, NumberPart

Levels = Mapping[str, int]  # of each factor; any other name is a numerical variable

FAMILIES = {
    "motor": "poisson",
    "home": "Gamma",
    "lapse": "binomial",
    "mortality": "poisson",
    "health": "poisson",
}


@cache
def terms(model: str) -> tuple[str, ...]:
    return tuple(glm.parse_formula(f"y ~ {model}").labels)


def width(term: str, levels: Levels, base: int = 1) -> int:
    """The parameters that a term adds, when each factor loses so many levels to its base."""
    return prod(levels[name] - base for name in term.split(":") if name in levels)


def parameters(model: str, levels: Levels, base: int = 1) -> int:
    return 1 + sum(width(term, levels, base) for term in terms(model))


def point(df: float, above: float) -> float:
    """The value of chi-square with so much probability above it."""
    return float(chdtri(df, above))


def draw_levels(rng: Rng) -> dict[str, int]:
    return dict(zip("ABC", rng.integers([3, 3, 2], [6, 5, 4]).tolist(), strict=True))


def draw_p_value(rng: Rng, significant: bool) -> float:
    """Far from 5%, so that no test is borderline."""
    return float(10 ** rng.uniform(-4.5, -2) if significant else rng.uniform(0.22, 0.7))


def draw_drop(rng: Rng, df: int, significant: bool) -> float:
    return point(df, draw_p_value(rng, significant))


def added_df(part_id: str, smaller: str, larger: str, levels: Levels, n: int) -> NumberPart:
    """The degrees of freedom of a test between two nested models."""
    p = parameters(larger, levels)
    slips = {
        "levels_for_df": parameters(larger, levels, 0) - parameters(smaller, levels, 0),
        "terms_for_df": len(terms(larger)) - len(terms(smaller)),
        "residual_df": n - p,
        "all_parameters": p,
    }
    return sifted(NumberPart(part_id, 1, p - parameters(smaller, levels), slips=slips, exact=True))


def critical_value(test: Significance) -> NumberPart:
    """The upper point of chi-square, on the degrees of freedom of the part "df"."""
    return NumberPart(
        "critical",
        1,
        test.critical,
        routes=[lambda own: point(own["df"], LEVEL)],
        slips={"two_tails": point(test.df, LEVEL / 2), "lower_tail": point(test.df, 1 - LEVEL)},
    )


def decision(test: Significance, statistic: str = "") -> ChoicePart:
    """Whether the statistic, which may be the part so named, exceeds the part "critical"."""
    return decision_part(
        test.rejects, lambda own: own.get(statistic, test.statistic) > own["critical"]
    )
