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
