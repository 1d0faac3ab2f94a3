"""Marking a number in an exercise: how near is near enough, and which slip explains the rest."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, product

from study.marking.numbers import ENOUGH_FIGURES, NumberVerdict, TypedNumber, half_unit, mark_number
from study.marking.parts import Earlier, NumberPart

CARRIED = 0.0015  # the share by which three values, each rounded to four figures, move a product


def judge(part: NumberPart, typed: TypedNumber, value: float) -> NumberVerdict:
    """Whether the typed number is `value`, as nearly as this part asks."""
    if part.exact:
        return mark_number(typed, value, exact=True)
    if part.decimals is not None:
        meant = typed.meant(value)
        error = abs(meant.value - value)
        if error <= reach(part, value):
            return "right"
        digits = meant.digits or Decimal(0)
        # The zeros of 1200 may only be holding places, but those of 12.00 are claimed.
        last_place = int(digits.as_tuple().exponent) or int(digits.normalize().as_tuple().exponent)
        is_rounded = meant.digits and error <= min(10.0**last_place / 2, half_unit(value, 2))
        return "more_figures" if is_rounded else "wrong"
    slack = _slack(part, value)
    # Sound working may end anywhere within the slack, and be rounded from there.
    verdicts = [mark_number(typed, value, slack)]
    if not typed.digits or len(typed.digits.as_tuple().digits) >= ENOUGH_FIGURES:
        ends = (float(f"{value + side:.{ENOUGH_FIGURES}g}") for side in (-slack, slack))
        verdicts += [mark_number(typed, end, exact=True) for end in ends]
    return "right" if "right" in verdicts else verdicts[0]


def reach(part: NumberPart, value: float) -> float:
    """The furthest that a number can lie from `value` and be taken for it."""
    if part.exact:
        return 1e-9
    if part.decimals is not None:
        return part.tolerance + 0.51 * 10.0**-part.decimals
    slack = _slack(part, value)
    return slack + half_unit(abs(value) + slack, ENOUGH_FIGURES) + 1e-9


def followed(part: NumberPart, earlier: Earlier) -> Iterator[float]:
    for route in part.routes:
        try:
            value = route(earlier)
        except (ArithmeticError, ValueError, LookupError):  # as from a negative rate
            continue
        if not isinstance(value, complex) and math.isfinite(value):
            yield value


def slips_stand_apart(part: NumberPart) -> bool:
    """Whether each slip can be told from the answer, from rounding, and from the other slips."""
    slips, sound = part.slips.values(), [part.answer, *part.also_right, *part.rounded_early]
    return all(
        abs(one - other) > reach(part, one) + reach(part, other)
        for one, other in [*combinations(slips, 2), *product(slips, sound)]
    )


def _slack(part: NumberPart, value: float) -> float:
    return max(part.tolerance, CARRIED * abs(value))
