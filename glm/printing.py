"""Numbers and tables, laid out as R prints them."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

LINE_WIDTH = 80
SMALLEST_P = 2.220446049250313e-16


def format_numbers(values: Iterable[float], digits: int, missing: str = "NA") -> list[str]:
    """One notation for all the values: the narrower that shows each to `digits` figures."""
    values = list(values)
    shapes = [_shape(value, digits) for value in values if math.isfinite(value)] or [(0, 1, 0)]
    decimals = max(max(figures - exponent - 1, 0) for _, figures, exponent in shapes)
    whole = max(sign + max(exponent + 1, 1) for sign, _, exponent in shapes)
    mantissa = max(figures for _, figures, _ in shapes) - 1
    fixed_width = whole + decimals + (decimals > 0)
    scientific_width = max(sign for sign, _, _ in shapes) + 5 + mantissa + (mantissa > 0)
    style = f"z.{decimals}f" if fixed_width <= scientific_width else f"z.{mantissa}e"
    return [missing if math.isnan(v) else format(v, style).replace("inf", "Inf") for v in values]


def format_number(value: float, digits: int = 7, missing: str = "NA") -> str:
    return format_numbers([value], digits, missing)[0]


def _shape(value: float, digits: int) -> tuple[int, int, int]:
    """The width of the sign, the figures that are needed, and the power of ten."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return int(value < 0), max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent)


def format_p_values(values: Sequence[float], digits: int) -> list[str]:
    """Values from 0.0001 up share one notation, smaller ones another, and the rest are a bound."""
    cells: dict[float, str] = {}
    for low, high in ((1e-4, math.inf), (SMALLEST_P, 1e-4)):
        group = [p for p in values if low <= p < high]
        cells.update(zip(group, format_numbers(group, digits), strict=True))
    # The bound shows as many figures, and as much space, as the width of the others allows.
    width = max(map(len, cells.values()), default=9 if digits > 3 else 0)
    bound = "< 2.2e-16" if digits > 3 and width > 7 else "< 2e-16" if width > 6 else "<2e-16"
    return ["NaN" if math.isnan(p) else cells.get(p, bound) for p in values]


def _width(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)


def _padding(text: str, width: int) -> str:
    return " " * (width - _width(text))


def matrix_lines(names: Sequence[str], columns: Sequence[tuple[str, list[str]]]) -> list[str]:
    """A table with row names. Columns that would pass the line's end continue underneath."""
    margin = max(map(_width, names))
    labels = [name + _padding(name, margin) for name in ("", *names)]
    lines: list[str] = []
    for heading, cells in columns:
        width = max(map(_width, (heading, *cells)))
        if not lines or _width(lines[-1]) + width + 1 >= LINE_WIDTH:
            lines += labels
        for row, cell in enumerate((heading, *cells), len(lines) - len(labels)):
            lines[row] += " " + _padding(cell, width) + cell
    return lines


def vector_lines(cells: list[str], names: list[str] | None = None) -> list[str]:
    """Values under their names, or else after the position of each line's first."""
    width = max(map(len, cells + (names or [])))
    margin = 0 if names else len(f"[{len(cells)}]")
    per_line = (LINE_WIDTH - margin) // (width + 2)
    lines = []
    for start in range(0, len(cells), per_line):
        part = slice(start, start + per_line)
        if names:
            lines += ["".join(f"{cell:>{width}}  " for cell in row[part]) for row in (names, cells)]
        else:
            lines.append("  ".join([f"[{start + 1}]".rjust(margin), *cells[part]]))
    return lines
