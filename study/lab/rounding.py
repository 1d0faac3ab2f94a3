"""Numbers as a sentence or a table shows them."""

from math import floor, isfinite, log10
from typing import SupportsFloat

from glm.printing import format_number


def short(value: SupportsFloat, digits: int = 4) -> str:
    """As R would print it."""
    return format_number(float(value), digits)


def tabular(value: float, digits: int = 4) -> str:
    """With its trailing zeros, so that 1.000 is not taken for an exact 1."""
    if not 1e-4 <= abs(value) < 1e12:
        text = short(value, digits)
    elif value == round(value):
        text = f"{value:,.0f}"
    else:
        text = f"{value:,.{max(digits - 1 - floor(log10(abs(value))), 0)}f}"
    return text.replace("-", "−")


def ratio_digits(*ratios: float) -> int:
    """Enough to tell the furthest of them from 1, as a ratio per pound or per mile is very near."""
    gap = max((abs(ratio - 1) for ratio in ratios if isfinite(ratio)), default=0)
    return max(4, 2 - floor(log10(gap))) if gap > 1e-10 else 4
