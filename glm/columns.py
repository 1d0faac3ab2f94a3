"""A column of the caller's data -> numbers or a factor."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any, Protocol

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.formula import check_size
from glm.messages import GlmError
from glm.printing import format_number

LOGICAL = ("FALSE", "TRUE")
MISSING = -1
# In the order of Unicode's collation, and before every digit and letter.
PUNCTUATION = {
    mark: rank for rank, mark in enumerate(" _-–—,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$£", -99)
}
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
    in_order: bool = True  # text is sorted only once it is known to have few enough levels

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """The same values under other levels, which include every one that is used."""
        if tuple(levels) == self.levels:
            return Factor(self.codes, self.levels)
        position = {level: code for code, level in enumerate(levels)}
        recode = np.array([position.get(level, MISSING) for level in self.levels], np.int16)
        return Factor(recode.take(self.codes), tuple(levels))

    def used_levels(self) -> list[str]:
        for codes in (self.codes[:MANY_ROWS], self.codes):  # the first rows often show them all
            if all(counts := np.bincount(codes, minlength=len(self.levels)).tolist()):
                break
        used = [level for level, count in zip(self.levels, counts, strict=True) if count]
        check_size(len(used) - 1)
        return used if self.in_order else sorted(used, key=_dictionary_order)


Column = Floats | Factor


def is_missing(column: Column) -> Mask:
    return column.codes == MISSING if isinstance(column, Factor) else np.isnan(column)


def as_factor(column: Column) -> Factor:
    """Numbers become levels in numerical order: 1, 2, 10."""
    if isinstance(column, Factor):
        return column
    values = np.unique(column)
    check_size(len(values) - 1)
    labels = tuple(map(_label, values.tolist()))
    # Numbers that differ only beyond the fifteenth digit share a label, and so a level.
    return Factor(values.searchsorted(column), labels).with_levels(list(dict.fromkeys(labels)))


def read_column(data: Data, name: str) -> Column:
    """Numbers may still share their memory with the data."""
    if name not in data:
        raise GlmError("unknown_column", name=name, choices=list(data))
    source = data[name]
    values = getattr(source, "values", source)  # a data frame's column, without its index
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    is_list = isinstance(values, Sequence) and not isinstance(values, str)
    if not (is_list or getattr(values, "ndim", 0) == 1) or kind in "mMc":
        raise GlmError("bad_column", name=name)
    if kind in "fiu" or (is_list and set(map(type, values)) <= {int, float}):
        return np.asarray(values, dtype=float)
    if hasattr(values, "categories"):
        return Factor(values.codes, tuple(map(_label, np.asarray(values.categories.array, object))))
    if len(values) > MANY_ROWS and hasattr(source, "factorize"):
        codes, distinct = source.factorize()
        narrow = codes.astype(np.min_scalar_type(-len(distinct) - 1))
        return _classify(name, narrow, distinct.tolist())
    cells = values if is_list else np.asarray(values, dtype=object).tolist()
    try:
        position = {value: code for code, value in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise GlmError("bad_column", name=name) from None
    codes = np.fromiter(map(position.__getitem__, cells), np.int32, len(cells))
    return _classify(name, codes, list(position))


def _classify(name: str, codes: Ints, distinct: list[Any]) -> Column:
    """The column whose rows are `distinct[codes]`, where a code may be MISSING."""
    kinds = list(map(_kind, distinct))
    if set(kinds) == {"text"}:
        return Factor(codes, tuple(map(str, distinct)), in_order=False)
    present = set(kinds) - {"missing"}
    if "other" in present:
        raise GlmError("bad_column", name=name)
    cells = [None if kind == "missing" else v for v, kind in zip(distinct, kinds, strict=True)]
    if "text" not in present and present != {"logical"}:
        return np.array([*cells, None], dtype=float)[codes]
    if len(present) > 1:  # blame the first cell of whichever kind is rarer
        by_row = np.array([*kinds, "missing"])[codes]
        row = int(min((by_row == kind for kind in sorted(present)[::-1]), key=np.sum).argmax())
        raise GlmError("mixed_column", name=name, row=row + 1, value=str(distinct[codes[row]]))
    levels = LOGICAL if "logical" in present else tuple(str(c) for c in cells if c is not None)
    position = {level: code for code, level in enumerate(levels)}
    recode = [MISSING if cell is None else position[_label(cell)] for cell in [*cells, None]]
    return Factor(np.array(recode)[codes], levels, in_order="logical" in present)


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool | np.bool_):
        return "logical"
    if isinstance(value, Real | Decimal):
        return "number" if value == value else "missing"
    return "missing" if value is None or str(value) == "<NA>" else "other"


def _label(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return LOGICAL[int(value)]
    return format_number(value, digits=15) if isinstance(value, float) else str(value)


def _dictionary_order(label: str) -> tuple[list[int], str, str]:
    """As R sorts text: punctuation, digits, then letters. Accents and case only break ties."""
    spelt_out = unicodedata.normalize("NFD", label)
    letters = (letter for letter in spelt_out.casefold() if not unicodedata.combining(letter))
    ranks = [PUNCTUATION.get(letter) or ord(letter) for letter in letters]
    return ranks, spelt_out.casefold(), spelt_out.swapcase()
