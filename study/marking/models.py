"""Model formulas, compared by the models that they specify.

Two formulas give the same model if, on a trial data set, their columns span the same space.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import numpy as np

import glm
from glm.arrays import Floats
from glm.model import build_model
from glm.syntax import MAX_CHARACTERS, NAME
from study.notation.reason import Reason, Unreadable

# A numeric column is a "number", or a "total" that exceeds every number, as trials exceed deaths.
# Otherwise it is its values: text for a factor, whole numbers for codes that R reads as numeric.
Columns = Mapping[str, Literal["number", "total"] | Sequence[str] | Sequence[int]]

RANGES = {"number": (1.0, 3.0), "total": (4.0, 9.0)}
ROWS_PER_CELL, LEAST_ROWS = 8, 60
POLYNOMIAL = re.compile(
    rf"poly\(\s*({NAME})\s*,\s*(?:degree\s*=\s*)?([1-9])\s*(?:,\s*raw\s*=\s*\w+\s*)?\)"
)
FACTOR = re.compile(
    rf"(?:as\.factor|as\.character|factor)\(\s*((?:{NAME}\$)?{NAME})\s*(?:,(?:[^()]|\([^()]*\))*)?\)"
)
PASTED = str.maketrans("∼˜−–×∗·“”‘’", "~~--**:\"\"''")


@dataclass(frozen=True, eq=False)
class Specified:
    y: Floats
    weights: Floats
    offset: Floats
    basis: Floats  # orthonormal columns that span the linear predictors

    def spans(self, columns: Floats) -> bool:
        return bool(np.allclose(self.basis @ (self.basis.T @ columns), columns, atol=1e-7))

    def difference(self, typed: "Specified") -> Reason | None:
        """The first way in which the typed model is not this one."""
        if not np.allclose(self.y, typed.y):
            return Reason("model_response")
        if not np.allclose(self.weights, typed.weights):
            return Reason("model_weights")
        if not self.spans(self.offset - typed.offset):
            return Reason("model_offset")
        lacks, adds = not typed.spans(self.basis), not self.spans(typed.basis)
        if lacks:
            return Reason("model_other_terms") if adds else Reason("model_too_small")
        return Reason("model_too_large") if adds else None


def tidy(text: str) -> str:
    """Typed or pasted R, with its signs and quotes as R wants them."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable("code_too_long", limit=MAX_CHARACTERS)
    return re.sub("[\u200b-\u200f\u202a-\u202e\u2066-\u2069]", "", text.translate(PASTED)).strip()


def as_on_paper(text: str, expected: str, columns: Columns) -> str:
    """A formula as textbooks write it, in R's form: A.B is A:B, and the response is understood."""

    def crossed(name: re.Match[str]) -> str:
        factors = name[0].split(".")
        return ":".join(factors) if set(factors) <= set(columns) else name[0]

    left, _, right = (side.strip() for side in tidy(text).rpartition("~"))
    if not left or (re.fullmatch(NAME, left) and left not in columns):
        left = expected.partition("~")[0]
    return f"{left} ~ {re.sub(NAME, crossed, right)}"


def plain_factors(text: str) -> str:
    """The order and the labels of a factor's levels do not change the model."""
    return FACTOR.sub(r"factor(\1)", text)


def parse(text: str, dot: Columns | glm.Formula) -> glm.Formula:
    def powers(call: re.Match[str]) -> str:
        return f"({'+'.join(f'I({call[1]}^{k + 1})' for k in range(int(call[2])))})"

    try:
        return glm.parse_formula(POLYNOMIAL.sub(powers, plain_factors(text)), dot)
    except glm.GlmError as error:
        raise _refusal(error) from None


def specify(formula: glm.Formula, columns: Columns, weights: str | None = None) -> Specified:
    """Raises `Unreadable` if R could not fit it."""
    two_outcomes = formula.response.value == "cbind" or not all(
        isinstance(columns.get(name, ""), str) for name in formula.response.columns()
    )
    family = glm.family("binomial" if two_outcomes else "gaussian")
    try:
        model, _ = build_model(formula, _trial_data(columns), weights, family)
    except glm.GlmError as error:
        raise _refusal(error) from None
    X = model.design.matrix()
    lengths = np.linalg.norm(X, axis=0)
    if not np.isfinite(lengths).all():
        raise Unreadable("model_unusable")
    directions, sizes, _ = np.linalg.svd(X[:, lengths > 0] / lengths[lengths > 0], False)
    return Specified(model.y, model.w, model.offset, directions[:, sizes > 1e-9])


def _trial_data(columns: Columns) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    listed = {name: kind for name, kind in columns.items() if not isinstance(kind, str)}
    cells = list(product(*listed.values()))
    rows = cells * max(ROWS_PER_CELL, LEAST_ROWS // len(cells))
    data: dict[str, Any] = dict(zip(listed, zip(*rows, strict=True), strict=True))
    for name, kind in columns.items():
        if isinstance(kind, str):
            data[name] = rng.uniform(*RANGES[kind], len(rows))
    return data


def _refusal(error: glm.GlmError) -> Unreadable:
    values = error.values
    match error.code:
        case "unknown_column":
            return Unreadable("no_column", name=values["name"], names=", ".join(values["choices"]))
        case "formula_syntax":
            return Unreadable("code_syntax", found=values["found"])
        case "formula_incomplete":
            return Unreadable("model_incomplete")
        case "unknown_function":
            return Unreadable("model_function", name=values["name"])
    if "expression" in values:
        return Unreadable("model_term", term=values["expression"])
    return Unreadable("model_unusable")
