"""Numbers as a sentence or a table shows them."""

from math import floor, log10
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
