"""Real arithmetic at high precision, and the standard functions."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from threading import Lock
from typing import Any, TypeAlias

from mpmath import MPContext

from study.notation.reason import Unreadable

# An mpmath number; the library has no type annotations.
Real: TypeAlias = Any

# A context of our own, whose precision nothing changes. In float64, log(1 + e^40) is 40.
_context = MPContext()
_context.dps = 120
# mpmath grows its tables of constants without a lock.
_tables = Lock()

ZERO, ONE, TWO = map(_context.mpf, range(3))
CONSTANTS = {"e": +_context.e, "pi": +_context.pi}
RELATIVE_TOLERANCE = _context.mpf("1e-25")
ABSOLUTE_TOLERANCE = _context.mpf("1e-28")
LARGEST_ARGUMENT = 10**6


class Undefined(ArithmeticError):
    """The expression has no real value here."""


class TooLarge(Unreadable):
    def __init__(self) -> None:
        super().__init__("too_large")


@lru_cache(maxsize=4096)
def real(number: Decimal | int) -> Real:
    with _tables:
        return _context.mpf(str(number))


def to_decimal(value: Real, figures: int) -> Decimal:
    with _tables:
        return Decimal(_context.nstr(value, figures))


def exact(value: Real) -> object:
    """A key for the value, which is far quicker to hash than the value itself."""
    return getattr(value, "_mpf_", None)


def close(first: Real, second: Real, floor: Real = ABSOLUTE_TOLERANCE) -> bool:
    gap = abs(first - second)
    return bool(gap <= floor or gap <= RELATIVE_TOLERANCE * abs(first))


def divide(top: Real, bottom: Real) -> Real:
    if not bottom:
        raise Undefined
    return top / bottom


def power(base: Real, exponent: Real) -> Real:
    if not base:
        if exponent < 0:
            raise Undefined
        return ZERO if exponent else ONE
    size = max(1, abs(_context.mag(base)))
    if exponent == TWO and 2 * size <= LARGEST_ARGUMENT:
        return base * base
    _check_size(exponent * size)
    if close(exponent, whole := _context.nint(exponent), ZERO):
        return base ** int(whole)
    return _exp(exponent * _log(base))


def _check_size(argument: Real) -> None:
    if abs(float(argument)) > LARGEST_ARGUMENT:
        raise TooLarge


@lru_cache(maxsize=512)
def _worked_out(function: str, argument: object) -> Real:
    """Two formulas for one thing mostly hold the same logarithms and gamma functions."""
    with _tables:
        return getattr(_context, function)(_context.make_mpf(argument))


def _exp(x: Real) -> Real:
    _check_size(x)
    return _worked_out("exp", exact(x))


def _log(x: Real, base: Real | None = None) -> Real:
    if base is not None:
        return divide(_log(x), _log(base))
    if x <= ZERO:
        raise Undefined
    return _worked_out("ln", exact(x))


def _sqrt(x: Real) -> Real:
    if x < 0:
        raise Undefined
    return _context.sqrt(x)


def _gamma(x: Real) -> Real:
    _check_size(x)
    if x < ABSOLUTE_TOLERANCE and close(x, _context.nint(x)):
        raise Undefined
    return _worked_out("gamma", exact(x))


def _choose(n: Real, k: Real) -> Real:
    return _gamma(n + 1) / (_gamma(k + 1) * _gamma(n - k + 1))


def _logit(p: Real) -> Real:
    return _log(divide(p, 1 - p))


# Each function, and its cost in steps of work.
FUNCTIONS: dict[str, tuple[Callable[..., Real], int]] = {
    "log": (_log, 8),
    "ln": (_log, 8),
    "exp": (_exp, 8),
    "sqrt": (_sqrt, 3),
    "abs": (abs, 1),
    "sign": (lambda x: real((x > 0) - (x < 0)), 1),
    "percent": (lambda x: x / 100, 1),
    "gamma": (_gamma, 60),
    "factorial": (lambda x: _gamma(x + 1), 60),
    "choose": (_choose, 180),
    "lgamma": (lambda x: _log(_gamma(x)), 70),
    "lfactorial": (lambda x: _log(_gamma(x + 1)), 70),
    "lchoose": (lambda n, k: _log(_choose(n, k)), 190),
    "log1p": (lambda x: _log(1 + x), 8),
    "expm1": (lambda x: _exp(x) - 1, 8),
    "logit": (_logit, 10),
    "qlogis": (_logit, 10),
    "plogis": (lambda x: 1 / (1 + _exp(-x)), 10),
    "sinh": (lambda x: (_exp(x) - _exp(-x)) / 2, 16),
    "cosh": (lambda x: (_exp(x) + _exp(-x)) / 2, 16),
    "tanh": (lambda x: 1 - 2 / (1 + _exp(2 * x)), 10),
}
POWER_COST, SQUARE_COST = 16, 3
