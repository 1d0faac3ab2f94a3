"""The prediction for one new risk."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite

import numpy as np

import glm
from glm.arrays import Floats
from glm.columns import Factor
from glm.syntax import column_node
from study.lab.choices import typed_number
from study.lab.fitting import Fitted, engine_refusals, factored_column, term_nodes
from study.lab.messages import Refusal, listed, quoted
from study.lab.rounding import short


@dataclass(frozen=True)
class Field:
    name: str
    levels: tuple[str, ...]  # none for a number
    usual: str  # the base level, the median, or 1 for an exposure


@dataclass(frozen=True)
class Predicted:
    outcome: str | None  # the class, in a multinomial
    mean: float
    lower: float  # of the mean's 95% confidence interval
    upper: float
    eta: float


def fields(fitted: Fitted) -> list[Field]:
    fit, nodes = fitted.fit, term_nodes(fitted.fit.formula)
    levels = {name: fit.levels[node.text] for node in nodes if (name := factored_column(node))}
    in_terms = {name for n in nodes if n not in fit.formula.offsets for name in n.columns()}
    found = []
    for name in dict.fromkeys(name for node in nodes for name in node.columns()):
        column = fitted.table[name]
        own = column.factor.levels if column.factor is not None else ()
        if options := fit.levels.get(column_node(name).text) or levels.get(name) or own:
            found.append(Field(name, options, options[0]))
        else:
            values = np.asarray(column.values())[fit.rows[:: len(fit.rows) // 10_000 + 1]]
            median = np.quantile(values, 0.5, method="lower") if name in in_terms else 1
            found.append(Field(name, (), short(median, 7)))
    return found


def predict(fitted: Fitted, risk: Mapping[str, str]) -> list[Predicted]:
    """`risk` has a text for each of the fields."""
    fit = fitted.fit
    data = {field.name: _column(fitted, field, risk[field.name]) for field in fields(fitted)}
    data = data or {"": np.zeros(1)}  # the null model needs no values, but it does need a row
    with engine_refusals(fitted.table):
        try:
            determined = fit.determines(data)
        except glm.GlmError as error:
            if error.code != "not_finite":
                raise
            raise Refusal("lab_risk_undefined", expression=error.values["expression"]) from None
        if not determined:
            raise Refusal("lab_risk_undetermined")
        mean, eta = fit.predict(data), fit.predict(data, "link").value[0]
    if fitted.is_multinomial:
        columns = fit.classes, mean.value[0], mean.lower[0], mean.upper[0], [0.0, *eta]
        return [Predicted(*each) for each in zip(*columns, strict=True)]
    support = fit.family.support
    if not support.low <= mean.value[0] <= support.high or not isfinite(mean.value[0]):
        raise Refusal("lab_risk_out_of_range", eta=short(eta), rule=support.rule)
    return [Predicted(None, mean.value[0], mean.lower[0], mean.upper[0], eta)]


def _column(fitted: Fitted, field: Field, typed: str) -> Floats | Factor:
    if field.levels and typed not in field.levels:
        choices = listed(field.levels)
        raise Refusal("lab_unknown_level", name=field.name, value=quoted(typed), choices=choices)
    if (factor := fitted.table[field.name].factor) is not None:
        return Factor(np.array([factor.levels.index(typed)]), factor.levels)
    if not isfinite(value := typed_number(typed)):
        raise Refusal("lab_risk_number", name=field.name, value=quoted(typed))
    return np.array([value])
