"""Reading a typed number, and marking it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from study.marking.answer_box import ambiguity, count_commas, split_working
from study.notation.arithmetic import TooLarge, Undefined
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.parser import formula_readings
from study.notation.reason import Tex, Unreadable
from study.notation.tex import to_tex
from study.notation.tree import Builtin, Negative, Node, Number, Power, Product
from study.notation.vocabulary import Vocabulary

NumberVerdict = Literal["right", "more_figures", "wrong"]
ENOUGH_FIGURES = 3
# What float arithmetic may leave in an expected value.
RELATIVE_NOISE, ABSOLUTE_NOISE = 1e-9, 1e-12
# Words that say what a number counts. "Thousand" would change it, and so is not among them.
NOUNS = "day|month|year|pound|claim|death|lapse|parameter|row|level"
RATE = "per (?:policy|year)[-a-z ]{0,20}"
UNIT = re.compile(
    rf"(?<=[\d)%])\s?(?:(?:{NOUNS})s?(?: {RATE})?|{RATE}|GBP|d\.?f\.?|degrees? of freedom"
    r"|ימים|חודשים|שנים|תביעות|פרמטרים|שורות|רמות|דרגות חופש|ליש[״\"]ט)\.?\s?$"
)
BOUND = re.compile(r"^\s?(?:x|age)\s?(?:[<>]=?|[≤≥])")  # answers "above what value of x?"
EITHER_SIGN = re.compile(r"(?:^|(?<==))\s?(?:±|\+/-|\\pm)")  # of a two-sided critical value


@dataclass(frozen=True)
class TypedNumber:
    value: float
    tex: Tex
    # The digits as typed, trailing zeros included; None for arithmetic such as ln(1.8).
    digits: Decimal | None = None
    # What 1,234 is if its comma is a decimal point; `value` takes it for thousands.
    with_decimal_comma: TypedNumber | None = None

    def meant(self, expected: float) -> TypedNumber:
        """The reading nearer to the expected value, to show back and to carry forward."""
        other = self.with_decimal_comma
        is_nearer = other and abs(other.value - expected) < abs(self.value - expected)
        return other if other and is_nearer else self


@lru_cache(maxsize=4096)  # every box is read again whenever one of them is saved
def read_number(text: str) -> TypedNumber:
    """The last value of `label = working = value`. Raises `Unreadable`."""
    bare = BOUND.sub("=", EITHER_SIGN.sub("", UNIT.sub("", text)))
    first, *others = formula_readings(split_working(bare)[-1], Vocabulary())
    work = Work()
    try:
        value = _value(first, work)
    except Undefined:
        raise Unreadable("no_value", formula=to_tex(first)) from None
    with_decimal_comma = None
    for other in others:
        try:
            other_value = _value(other, work)
        except (Undefined, TooLarge):
            continue
        if count_commas(other) == count_commas(first) and not math.isclose(other_value, value):
            raise ambiguity(first, other)
        if count_commas(first) and not count_commas(other) and with_decimal_comma is None:
            with_decimal_comma = TypedNumber(other_value, to_tex(other), _digits(other))
    return TypedNumber(value, to_tex(first), _digits(first), with_decimal_comma)


def _value(node: Node, work: Work) -> float:
    value = float(Point({}, work).value(node))
    if math.isinf(value):
        raise TooLarge
    return value


def _digits(node: Node) -> Decimal | None:
    match node:
        case Number(value):
            return value
        case Negative(operand) if (digits := _digits(operand)) is not None:
            return digits.copy_negate()
        case Builtin("percent", (Number(value),)):
            return value.scaleb(-2)
        case Product((Number(value), Power(Number(base), exponent))) if base == 10:
            places = _digits(exponent)
            if places is not None and places == int(places):
                return value.scaleb(int(places))
    return None


def mark_number(
    typed: TypedNumber, expected: float, tolerance: float = 0.0, exact: bool = False
) -> NumberVerdict:
    """`tolerance` is absolute. `exact` is for counts and degrees of freedom."""
    typed = typed.meant(expected)
    error = abs(typed.value - expected)
    noise = RELATIVE_NOISE * abs(expected) if expected else ABSOLUTE_NOISE
    if error <= noise:
        return "right"
    if exact:
        return "wrong"
    if error <= tolerance + noise:
        return "right"
    if typed.digits is None:
        return "right" if error <= half_unit(expected, ENOUGH_FIGURES) else "wrong"
    # Whatever is as near as the rounding to three figures is as good as it.
    rounding_error = abs(float(f"{expected:.{ENOUGH_FIGURES}g}") - expected)
    figures = len(typed.digits.as_tuple().digits)
    if figures >= ENOUGH_FIGURES and error <= rounding_error + noise:
        return "right"
    # Trailing zeros are often left off: -2.9 for -2.900.
    if error <= half_unit(expected, ENOUGH_FIGURES + 1):
        return "right"
    return "more_figures" if _is_coarse_rounding(typed.digits, expected, noise) else "wrong"


def half_unit(number: float, figures: int) -> float:
    """The most that rounding to so many significant figures can move the number."""
    return 5 * 10.0 ** (Decimal(number).adjusted() - figures) if number else 0.0


def _is_coarse_rounding(digits: Decimal, expected: float, noise: float) -> bool:
    error = abs(float(digits) - expected) - noise
    last_place = int(digits.as_tuple().exponent)
    if not digits:
        return last_place < 0 and error <= 10.0**last_place / 2
    if last_place == 0:  # the zeros of 1200 may only be holding places
        last_place = int(digits.normalize().as_tuple().exponent)
    return error <= min(10.0**last_place / 2, half_unit(expected, 1))
