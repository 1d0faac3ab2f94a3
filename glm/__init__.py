"""Generalised linear models, with R's formulas and R's numbers."""

import numpy as np

from glm import families
from glm.columns import Data
from glm.formula import parse_formula
from glm.messages import GlmError, GlmWarning
from glm.model import build_model
from glm.result import Fit

__all__ = ["Fit", "GlmError", "GlmWarning", "fit"]


def fit(
    formula: str,
    data: Data,
    family: str = "gaussian",
    link: str | None = None,
    weights: str | None = None,
    power: float | None = None,
    k: float | None = None,
) -> Fit:
    distribution = families.family(family, power, k)
    with np.errstate(all="ignore"):
        model, specification = build_model(
            parse_formula(formula, data), data, weights, distribution, None
        )
        return Fit(model, specification, distribution, distribution.link(link), None)
