"""Reads one value of an export, refusing any that its column could not or should not hold.

A column narrows its type with `info`: `range`, `among`, or for JSON a `shape`.
"""

import sys
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import Any, get_args, get_origin

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Float, Integer, LargeBinary, String

from study.learner.storable import storable
from study.learner.tables.base import Instant
from study.notation.reason import Unreadable

YEARS = range(1970, 2200)
LONGEST_KEY, LONGEST_TEXT = 200, 1_000_000  # PostgreSQL cannot index a long key
DEEPEST = 20


def reader_of(column: Column[Any], in_key: bool) -> Callable[[Any], Any]:
    """A function that returns a value as it is stored, or raises Unreadable with what it wants."""
    read, among = _reader_of_type(column, in_key), column.info.get("among")

    def read_value(value: Any) -> Any:
        if value is None:
            if column.nullable:
                return None
            raise Unreadable("import_wants_value")
        value = read(value)
        if among is not None and value not in among:
            raise Unreadable("import_wants_choice", choices=", ".join(map(str, among)))
        return value

    return read_value


def _reader_of_type(column: Column[Any], in_key: bool) -> Callable[[Any], Any]:
    match column.type:
        case Boolean():
            return _truth
        case Integer():
            largest = 2**63 - 1 if isinstance(column.type, BigInteger) else 2**31 - 1
            return partial(_whole_number, *column.info.get("range", (0, largest)))
        case Float():
            return _number
        case String(length=length):
            return partial(_text, length or (LONGEST_KEY if in_key else LONGEST_TEXT))
        case Date():
            return _day
        case Instant():
            return _instant
        case LargeBinary():
            return _bytes
        case JSON():
            return partial(_json, column.info.get("shape", Any))
    raise TypeError(f"{column} is of a type that cannot be imported")


def _truth(value: Any) -> bool:
    if type(value) is not bool:
        raise Unreadable("import_wants_truth")
    return value


def _whole_number(least: int, most: int, value: Any) -> int:
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise Unreadable("import_wants_whole_number", least=least, most=most)
    return value


def _number(value: Any) -> float:
    if not fits(value, float):
        raise Unreadable("import_wants_number")
    return float(value)


def _text(longest: int, value: Any) -> str:
    if type(value) is not str or len(value) > longest:
        raise Unreadable("import_wants_text", longest=longest)
    stored: str = storable(value)
    return stored


def _day(value: Any) -> date:
    try:
        if (day := date.fromisoformat(value)).year in YEARS:
            return day
    except (TypeError, ValueError):
        pass
    raise Unreadable("import_wants_day", first=YEARS[0], last=YEARS[-1])


def _instant(value: Any) -> datetime:
    try:
        if (moment := datetime.fromisoformat(value)).tzinfo and moment.year in YEARS:
            return moment.astimezone(UTC)
    except (TypeError, ValueError):
        pass
    raise Unreadable("import_wants_time", first=YEARS[0], last=YEARS[-1])


def _bytes(value: Any) -> bytes:
    with suppress(TypeError, ValueError):
        return b64decode(value, validate=True)
    raise Unreadable("import_wants_base64")


def _json(shape: Any, value: Any) -> Any:
    if not fits(value, shape):
        raise Unreadable("import_wants_shape")
    return storable(value)


def fits(value: Any, shape: Any, depth: int = DEEPEST) -> bool:
    """Whether a JSON value is of the type `shape`, has finite numbers, and is not too deep."""
    origin, parts = get_origin(shape) or shape, get_args(shape)
    if type(value) is list:
        item = parts[0] if parts else Any
        fitting = (fits(each, item, depth - 1) for each in value)
        return origin in (list, Any) and depth > 0 and all(fitting)
    if type(value) is dict:
        item = parts[1] if parts else Any
        fitting = (fits(each, item, depth - 1) for each in value.values())
        return origin in (dict, Any) and depth > 0 and all(fitting)
    if type(value) in (int, float):
        return origin in (type(value), float, Any) and abs(value) <= sys.float_info.max
    return origin in (type(value), Any)
