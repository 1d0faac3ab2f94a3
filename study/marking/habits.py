"""What candidates write in a formula's box that changes nothing: indices, hats, "= 0"."""

import re
from collections.abc import Collection
from fractions import Fraction

from study.marking.answer_box import is_label, split_working
from study.notation.source import Source

INDEX = r"_(?:i\b|\{i\})"
HAT_OVER = r"(?<![^\W\d])\\?(?:wide)?hat\s*[({]\s*(\\?[^\W\d_]+)\s*[)}]"
# The minus of y-hat(beta_1) is a real one, and that of mu-hat(1 - mu-hat) only a hyphen.
HAT = r"\\(?:wide)?hat|(?:[-_^](?!hat[({]\\?\w+[)}]))?hat(?![a-z])|\u0302"
CONSTANT = r"(?i)\+\s*const(?:ant)?\.?\s*$"
LARGEST_DENOMINATOR = 60


def undecorated(text: str, symbols: Collection[str]) -> str:
    """y_i, mu-hat and b0 are y, mu and beta_0, unless the question has such symbols."""
    bare = plain = Source.of(text).text
    if not any("_i" in name for name in symbols):
        bare = re.sub(INDEX, " ", bare)
    if not any("hat" in name for name in symbols):
        bare = re.sub(HAT_OVER, r" \1", bare)
        bare = re.sub(rf"(?:{HAT})(_?)", lambda hat: hat[1] or " ", bare)  # keeping a subscript on
    if "b" not in symbols and any(name.startswith("beta_") for name in symbols):
        bare = re.sub(r"(?<![A-Za-z\\])b(?=(?:_\{?)?\d)", "beta", bare)
    bare = re.sub(CONSTANT, "", bare)
    return text if bare == plain else bare  # so that a refusal can quote what was typed


def without_zero(text: str) -> str:
    """A score is often written as the equation that sets it to zero."""
    rest = re.sub(r"^\s*0\s*=|=\s*0\s*$", "", text)
    return text if rest == text or is_label(split_working(rest)[-1]) else rest


def with_fractions(text: str) -> str:
    """0.1111 becomes (1/9): a decimal of three or more figures may be a simple fraction rounded."""

    def fraction(decimal: re.Match[str]) -> str:
        typed = Fraction(decimal[0])
        simple = typed.limit_denominator(LARGEST_DENOMINATOR)
        enough = len(decimal[0].replace(".", "").lstrip("0")) >= 3
        return f"({simple})" if enough and round(simple, len(decimal[1])) == typed else decimal[0]

    return re.sub(r"(?<![\w.,])\d*\.(\d+)(?![\d.]|[eE][-+]?\d)", fraction, text)
