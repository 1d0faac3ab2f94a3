"""What candidates write in a formula's box that changes nothing: indices, hats, "= 0"."""

import re
from collections.abc import Collection
from fractions import Fraction

from study.marking.answer_box import is_label, split_working

DECORATIONS = {"_": r"_(?:i\b|\{i\})|ᵢ", "hat": r"\\hat|[_-]?hat(?![a-z])|\u0302"}
CONSTANT = r"\+ ?const(?:ant)?\.? ?$"
LARGEST_DENOMINATOR = 60


def undecorated(text: str, symbols: Collection[str]) -> str:
    """y_i, mu-hat and b0 are y, mu and beta_0, unless the question has such symbols."""
    for mark, written in DECORATIONS.items():
        if not any(mark in name for name in symbols):
            text = re.sub(written, " ", text)
    if "b" not in symbols and any(name.startswith("beta_") for name in symbols):
        text = re.sub(r"(?<![A-Za-z\\])b(?=_?\d)", "beta", text)
    return re.sub(CONSTANT, "", text)


def without_zero(text: str) -> str:
    """A score is often written as the equation that sets it to zero."""
    rest = re.sub(r"^ ?0 ?=|= ?0 ?$", "", text)
    return text if rest == text or is_label(split_working(rest)[-1]) else rest


def with_fractions(text: str) -> str:
    """0.1111 becomes (1/9): a decimal of three or more figures may be a simple fraction rounded."""

    def fraction(decimal: re.Match[str]) -> str:
        typed = Fraction(decimal[0])
        simple = typed.limit_denominator(LARGEST_DENOMINATOR)
        enough = len(decimal[0].replace(".", "").lstrip("0")) >= 3
        return f"({simple})" if enough and round(simple, len(decimal[1])) == typed else decimal[0]

    return re.sub(r"(?<![\w.,])\d*\.(\d+)(?![\d.]|[eE][-+]?\d)", fraction, text)
