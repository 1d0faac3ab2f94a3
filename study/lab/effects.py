"""The coefficients, as what each one does: to the linear predictor, the mean or the odds."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

import glm
from study.lab.rounding import ratio_digits

# What exp(beta) is under each link that gives it a meaning.
RATIOS = {"log": "relativity", "logit": "odds_ratio"}


class Part(NamedTuple):
    """A variable, or the indicator of one of a factor's levels."""

    variable: str
    level: str | None


@dataclass(frozen=True)
class Effect:
    name: str
    parts: tuple[Part, ...]  # whose product is its column of X; none for the intercept
    outcome: str | None  # the class, in a multinomial
    value: float  # NaN where aliased
    lower: float  # NaN where there is no valid interval
    upper: float
    is_base: bool = False

    @property
    def digits(self) -> int:
        return ratio_digits(self.value, self.lower, self.upper)


def column_parts(fit: glm.Fit) -> list[tuple[Part, ...]]:
    """For each column of X."""
    found: list[tuple[Part, ...]] = []
    for block in fit.model.design.blocks:
        options = [
            [Part(variable, level) for level in fit.levels.get(variable, (None,))]
            for variable in fit.formula.ordered(block.term)
        ]
        by_name = {_name(parts): parts for parts in product(*options)}
        found += [by_name.get(name, ()) for name in block.names]
    return found


def effects(fit: glm.Fit) -> list[Effect]:
    """With 95% intervals, and exponentiated if the link is among RATIOS. Base levels have rows."""
    ratios = fit.link.name in RATIOS
    with np.errstate(over="ignore"):
        estimates = np.exp(fit.intervals()) if ratios else np.array(fit.intervals())
    estimates = estimates.reshape(3, -1, len(fit.names)) if fit.names else estimates[:, None]
    outcomes = fit.classes[1:] if fit.coefficients.ndim > 1 else (None,)
    columns, table = column_parts(fit), []
    for place, outcome in enumerate(outcomes):
        for name, parts, numbers in zip(fit.names, columns, estimates[:, place].T, strict=True):
            if (base := _base_before(parts, fit)) and base not in columns:
                table.append(Effect(_name(base), base, outcome, ratios, np.nan, np.nan, True))
            table.append(Effect(name, parts, outcome, *numbers.tolist()))
    return table


def shared_columns(formula: glm.Formula) -> dict[str, str]:
    """For x and I(x^2), which cannot change apart, the column that they share."""
    in_terms = frozenset[str]().union(*formula.terms)
    columns = {v: sorted(set(formula.variables[v].columns())) for v in in_terms}
    uses = Counter(name for names in columns.values() for name in names)
    return {v: name for v, names in columns.items() for name in names if uses[name] > 1}


def are_entangled(formula: glm.Formula) -> bool:
    """Whether some term cannot change while the others are held fixed."""
    return any(len(term) > 1 for term in formula.terms) or bool(shared_columns(formula))


def _name(parts: tuple[Part, ...]) -> str:
    return ":".join(variable + (level or "") for variable, level in parts)


def _base_before(parts: tuple[Part, ...], fit: glm.Fit) -> tuple[Part] | None:
    """The base level, if this is the main effect of the level after it."""
    if len(parts) != 1 or parts[0].level is None:
        return None
    base, second, *_ = fit.levels[parts[0].variable]
    return (Part(parts[0].variable, base),) if parts[0].level == second else None
