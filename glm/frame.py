"""The complete rows of the data, and the value of a formula's expressions on them."""

from collections.abc import Callable, Iterable

import numpy as np

from glm.arrays import Floats, Ints
from glm.columns import LOGICAL, Column, Data, Factor, as_factor, is_missing, read_column
from glm.messages import GlmError
from glm.syntax import Node

ARITHMETIC: dict[str, Callable[..., Floats]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "log": np.log, "log2": np.log2, "log10": np.log10,
    "sqrt": np.sqrt, "exp": np.exp, "abs": np.abs,
}  # fmt: skip
CONDITIONS: dict[str, np.ufunc] = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal, "&": np.logical_and, "|": np.logical_or,
}  # fmt: skip


class Frame:
    """The columns that some expressions mention, without the rows in which any is missing."""

    def __init__(self, data: Data, nodes: Iterable[Node], only: Ints | None = None) -> None:
        names = [name for node in nodes for name in node.columns()] or list(data)[:1]
        self.columns = {name: read_column(data, name) for name in dict.fromkeys(names)}
        self.length = len(self.columns[names[0]]) if names else 0
        missing = np.zeros(self.length, bool)
        if only is not None:
            missing = ~np.isin(np.arange(self.length), only)
        for name, column in self.columns.items():
            if len(column) != self.length:
                lengths = {"length": len(column), "expected": self.length}
                raise GlmError("unequal_columns", name=name, **lengths)
            missing |= is_missing(column)
        self.rows: Ints = (~missing).nonzero()[0].astype(np.int32)
        if len(self.rows) < self.length:
            self.columns = {name: column[self.rows] for name, column in self.columns.items()}

    def variable(self, node: Node) -> Column:
        column = self._evaluate(node)
        return column if isinstance(column, Factor) else self._finite(node, column)

    def numbers(self, node: Node) -> Floats:
        return self._finite(node, _numeric(node, self._evaluate(node)))

    def counts(self, node: Node) -> Floats:
        values = self.numbers(node)
        if values.min() < 0:
            first = (values < 0).argmax()
            place = {"row": int(self.rows[first]) + 1, "value": float(values[first])}
            raise GlmError("negative_value", expression=node.text, **place)
        return values

    def _finite(self, node: Node, values: Floats) -> Floats:
        if np.count_nonzero(finite := np.isfinite(values)) < len(values):
            rows = (self.rows[~finite] + 1).tolist()
            value = float(values[finite.argmin()])
            place = {"row": rows[0], "rows": rows, "count": len(rows)}
            raise GlmError("not_finite", expression=node.text, value=value, **place)
        return values

    def _evaluate(self, node: Node) -> Column:
        match node.kind, node.value, node.arguments:
            case "name", name, _:
                return self.columns[name]
            case "number", literal, _:
                return np.full(len(self.rows), float(literal))
            case "string", literal, _:
                return Factor(np.zeros(len(self.rows), np.int32), (literal,))
            case _, "(" | "I" | "offset", (x,):
                return self._evaluate(x)
            case "sign", sign, (x,):
                return ARITHMETIC[sign](0, self.numbers(x))
            case "call", "factor" | "as.factor", (x,):
                return as_factor(self.variable(x))
            case "call", "relevel", (x, base) if base.kind in ("string", "number"):
                return _relevel(x, as_factor(self.variable(x)), base)
            case "call", "log", (x, base):
                return np.log(self.numbers(x)) / np.log(self.numbers(base))
            case "call", function, (x,) if function in ARITHMETIC:
                return ARITHMETIC[function](self.numbers(x))
            case "operator", operator, (left, right) if operator in ARITHMETIC:
                first = _numeric(left, self._evaluate(left))
                return ARITHMETIC[operator](first, _numeric(right, self._evaluate(right)))
            case "operator", operator, (left, right) if operator in CONDITIONS:
                return self._condition(node, self._evaluate(left), self._evaluate(right))
        raise GlmError("bad_term", expression=node.text)

    def _condition(self, node: Node, *sides: Column) -> Factor:
        if node.value in ("==", "!=") and any(map(_is_text, sides)):
            values = [np.array(side.levels)[side.codes] for side in map(as_factor, sides)]
        else:
            pairs = zip(node.arguments, sides, strict=True)
            values = [self._finite(side, _numeric(side, column)) for side, column in pairs]
        return Factor(CONDITIONS[node.value](*values).astype(np.int32), LOGICAL)


def _is_text(column: Column) -> bool:
    return isinstance(column, Factor) and column.levels != LOGICAL


def _numeric(node: Node, column: Column) -> Floats:
    if _is_text(column):
        raise GlmError("not_numeric", expression=node.text)
    return column.codes.astype(float) if isinstance(column, Factor) else column


def _relevel(node: Node, factor: Factor, base: Node) -> Factor:
    """Make `base` the first level. As in R, a number is a position among the levels."""
    choices = factor.used_levels()
    by_position = {str(position): level for position, level in enumerate(choices, 1)}
    level = by_position.get(base.text) if base.kind == "number" else base.value
    if level not in choices:
        raise GlmError("unknown_level", expression=node.text, level=base.value, choices=choices)
    return factor.with_levels(sorted(choices, key=lambda other: other != level))
