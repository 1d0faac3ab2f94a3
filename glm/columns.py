"""A column of the caller's data -> numbers or a factor."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Protocol

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.messages import GlmError
from glm.printing import format_number

LOGICAL = ("FALSE", "TRUE")
MISSING = -1
PUNCTUATION = "\t _-–—,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$£"  # in the order of Unicode's collation
MANY_ROWS = 500  # from here on a data frame codes its own text faster than a dict does


class Data(Protocol):
    """Names mapped to columns: a dict or a data frame."""

    def __getitem__(self, name: str, /) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, name: str, /) -> bool: ...


@dataclass(frozen=True)
class Factor:
    codes: Ints  # each row's position in `levels`, or MISSING
    levels: tuple[str, ...]  # the first is the base

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints) -> "Factor":
        return Factor(self.codes[rows], self.levels)

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values under other levels. A value that is not among them becomes missing."""
        if tuple(levels) == self.levels:
            return self
        position = {level: code for code, level in enumerate(levels)}
        recode = [position.get(level, MISSING) for level in self.levels]
        return Factor(np.array([*recode, MISSING], np.int32)[self.codes], tuple(levels))

    def used_levels(self) -> list[str]:
        counts = np.bincount(self.codes, minlength=len(self.levels)).tolist()
        return [level for level, count in zip(self.levels, counts, strict=True) if count]


Column = Floats | Factor


def is_missing(column: Column) -> Mask:
    return column.codes == MISSING if isinstance(column, Factor) else np.isnan(column)


def as_factor(column: Column) -> Factor:
    """Numbers become levels in numerical order: 1, 2, 10."""
    if isinstance(column, Factor):
        return column
    values = np.unique(column)
    labels = tuple(format_number(value, digits=15) for value in values.tolist())
    # Numbers that differ only beyond the fifteenth digit share a label, and so a level.
    return Factor(values.searchsorted(column), labels).with_levels(list(dict.fromkeys(labels)))


def read_column(data: Data, name: str) -> Column:
    if name not in data:
        raise GlmError("unknown_column", name=name, choices=list(data))
    source = data[name]
    if isinstance(source, Factor):
        return source
    values = getattr(source, "array", source)  # a data frame's column, without its index
    if isinstance(values, str | dict | set) or not hasattr(values, "__len__"):
        raise GlmError("bad_column", name=name)
    if getattr(values, "ndim", 1) != 1:
        raise GlmError("bad_column", name=name)
    if hasattr(values, "categories"):
        labels = tuple(map(_label, values.categories.tolist()))
        return Factor(np.array(values.codes), labels)
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if kind in "fiu":
        return np.array(values, dtype=float)
    if kind in "mMc":
        raise GlmError("bad_column", name=name)
    return _classify(name, *_distinct_values(name, values))


def _label(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return LOGICAL[int(value)]
    return format_number(value, digits=15) if isinstance(value, float) else str(value)


def _dictionary_order(label: str) -> tuple[list[int], str, str]:
    """As R sorts text: punctuation, digits, then letters. Accents and case only break ties."""
    spelt_out = unicodedata.normalize("NFD", label)
    ranks = [
        PUNCTUATION.index(character) - len(PUNCTUATION)
        if character in PUNCTUATION
        else ord(character)
        for character in spelt_out.casefold()
        if not unicodedata.combining(character)
    ]
    return ranks, spelt_out.casefold(), spelt_out.swapcase()


def _distinct_values(name: str, values: Any) -> tuple[Ints, list[Any]]:
    """Each row's code, and the values that the codes stand for, by first appearance."""
    if len(values) > MANY_ROWS and hasattr(values, "factorize"):
        codes, distinct = values.factorize()
        return codes, list(distinct)
    cells = np.asarray(values, dtype=object).tolist() if hasattr(values, "dtype") else values
    try:
        position = {value: code for code, value in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise GlmError("bad_column", name=name) from None
    return np.fromiter(map(position.__getitem__, cells), np.int32, len(cells)), list(position)


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool | np.bool_):
        return "logical"
    if isinstance(value, float | int | Real | Decimal):
        return "number" if value == value else "missing"
    return "missing" if value is None or str(value) == "<NA>" else "other"


def _classify(name: str, codes: Ints, distinct: list[Any]) -> Column:
    kinds = [_kind(value) for value in distinct]
    present = set(kinds) - {"missing"}
    if "other" in present:
        raise GlmError("bad_column", name=name)
    if "text" in present and len(present) > 1:
        is_text = np.array([kind == "text" for kind in [*kinds, "missing"]])[codes]
        is_number = np.array([kind in ("number", "logical") for kind in [*kinds, "missing"]])[codes]
        row = int(min(is_text, is_number, key=np.count_nonzero).argmax())
        raise GlmError("mixed_column", name=name, row=row + 1, value=str(distinct[codes[row]]))
    cells = [None if kind == "missing" else v for v, kind in zip(distinct, kinds, strict=True)]
    if present not in ({"text"}, {"logical"}):
        return np.array([*cells, None], dtype=float)[codes]
    labels = [_label(cell) for cell in cells if cell is not None]
    levels = LOGICAL if "logical" in present else tuple(sorted(set(labels), key=_dictionary_order))
    position = {level: code for code, level in enumerate(levels)}
    recode = [MISSING if cell is None else position[_label(cell)] for cell in cells]
    return Factor(np.array([*recode, MISSING], np.int32).take(codes), levels)
