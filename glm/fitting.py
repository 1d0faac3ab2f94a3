"""The way in: a formula and its data -> a fitted model."""

import warnings

import numpy as np

from glm import families
from glm.columns import Data, as_data
from glm.formula import parse_formula
from glm.messages import GlmWarning, check_option
from glm.model import Model, build_model
from glm.multinomial import MultinomialFit
from glm.result import Fit


def fit(
    formula: str,
    data: Data,
    family: str = "gaussian",
    link: str | None = None,
    weights: str | None = None,
    power: float | None = None,
    k: float | None = None,
    dispersion: float | None = None,
    max_size: int | None = None,
) -> Fit:
    """Fit a generalised linear model, as R's glm() does.

    `weights` names a column. `power` is the Tweedie's and `k` the negative binomial's.
    `dispersion` gives a phi that is known and would otherwise be estimated.
    `max_size` is a limit on rows x coefficients, which is checked before any memory is spent.
    Raises GlmError for what cannot be fitted. Each of the result's `warnings` is also issued.
    """
    data = as_data(data)
    distribution = families.family(family, power, k)
    g = distribution.link(link)
    is_name = weights is None or isinstance(weights, str)
    check_option("weights", type(weights).__name__, is_name, "the name of a column")
    if dispersion is not None:
        check_option("dispersion", dispersion, 0 < dispersion < np.inf, "above 0")
    if distribution.phi_is_one:
        check_option("dispersion", dispersion, dispersion in (None, 1), "1 in this family")
        dispersion = 1.0
    parsed = parse_formula(formula, data)
    model, specification = build_model(parsed, data, weights, distribution, max_size=max_size)
    kind = MultinomialFit if isinstance(distribution, families.Multinomial) else Fit
    result = kind(model, specification, distribution, g, dispersion)
    if family == "binomial":
        result.warnings += _fractional_successes(model)
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return result


def _fractional_successes(model: Model) -> list[GlmWarning]:
    successes = model.y * (model.trials if model.cbind else model.w)
    fractional = np.abs(successes - np.rint(successes)) > 1e-3
    if not fractional.any():
        return []
    value = float(successes[fractional.argmax()])
    return [GlmWarning("fractional_successes", row=model.row_number(fractional), value=value)]
