"""A column of the caller's data -> numbers or a factor."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from glm.arrays import Floats, Ints, Mask
from glm.formula import MAX_COEFFICIENTS, check_size
from glm.messages import GlmError
from glm.printing import format_number

LOGICAL = ("FALSE", "TRUE")
MISSING = -1
# In the order of Unicode's collation, and before every digit and letter.
PUNCTUATION = {
    mark: rank for rank, mark in enumerate(" _-–—,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$£", -99)
}
MANY_ROWS = 500  # up to here the plainest way to read a column is also the quickest
BUCKETS = 8191  # a prime, so that objects at evenly spaced addresses seldom share one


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
        same = tuple(levels) == self.levels
        return Factor(
            self.codes if same else _recoded(self.codes, self.levels, levels), tuple(levels)
        )

    def used_levels(self) -> list[str]:
        sample = self.codes[:: len(self) // MANY_ROWS + 1]  # it often shows them all
        for codes in (sample, self.codes):
            if all(counts := np.bincount(codes, minlength=len(self.levels)).tolist()):
                break
        used = [level for level, rows in zip(self.levels, counts, strict=True) if rows]
        check_size(len(used) - 1)
        return used if self.in_order else sorted(used, key=dictionary_order)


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


def as_data(data: Data | NDArray[np.void]) -> Data:
    if isinstance(data, np.ndarray) and data.dtype.names:
        return {name: data[name] for name in data.dtype.names}
    if isinstance(data, Sequence | np.ndarray):
        rule = "a dict of columns, a data frame or a structured array"
        raise GlmError("bad_option", name="data", value=f"a plain {type(data).__name__}", rule=rule)
    return data


def read_column(data: Data, name: str) -> Column:
    """Numbers may still share their memory with the data."""
    if name not in data:
        raise GlmError("unknown_column", name=name, choices=list(data))
    source = data[name]
    if isinstance(source, Factor):
        return source
    values = getattr(source, "values", source)  # a data frame's column, without its index
    dtype = getattr(values, "dtype", None)
    kind = getattr(dtype, "kind", "O")
    is_list = isinstance(values, Sequence) and not isinstance(values, str)
    if not (is_list or getattr(values, "ndim", 0) == 1) or kind in "mMc":
        raise GlmError("bad_column", name=name)
    if isinstance(values, np.ma.MaskedArray):
        values, is_list = values.tolist(), True  # which has None wherever it is masked
    elif kind in "fiu":
        return np.asarray(values, dtype=float)
    if hasattr(values, "categories"):
        return Factor(values.codes, tuple(map(_label, np.asarray(values.categories.array, object))))
    if is_list and len(values) and _kind(values[0]) == "number":
        with suppress(TypeError):  # unlike numpy, array() refuses text such as "4"
            return np.frombuffer(array("d", values))
    if len(values) > MANY_ROWS and getattr(dtype, "storage", None) == "pyarrow":
        codes, distinct = values.factorize()  # Arrow holds no Python objects to look up
        return _classify(name, codes, distinct.tolist())
    try:
        coded = _code(values) if is_list else _code_objects(np.asarray(values, dtype=object))
    except TypeError:  # a cell that cannot be looked up, such as a list
        raise GlmError("bad_column", name=name) from None
    return _classify(name, *coded)


def _code(cells: Sequence[Any] | NDArray[np.object_]) -> tuple[Ints, list[Any]]:
    """Each cell's position among the distinct values, and those values."""
    position = defaultdict[Any, int](count().__next__)
    try:
        codes: Ints = np.frombuffer(bytearray(map(position.__getitem__, cells)), np.uint8)
    except ValueError:  # bytes are the quickest to collect, but there are only 256
        codes = np.fromiter(map(position.__getitem__, cells), np.intp, len(cells))
    return codes, list(position)


def _code_objects(cells: NDArray[np.object_]) -> tuple[Ints, list[Any]]:
    """Text read from a file is a few objects referred to many times, so look each up only once."""
    if len(cells) <= MANY_ROWS or len(set(map(id, cells[:MANY_ROWS]))) > MANY_ROWS / 2:
        return _code(cells)
    ids = np.frombuffer(cells.tobytes(), np.intp)
    buckets, example = ids % BUCKETS, np.zeros(BUCKETS, np.intp)
    example[buckets] = np.arange(len(cells))  # a row from each bucket
    others = np.flatnonzero(ids[example].take(buckets) != ids)
    found, distinct = _code(cells[np.append(example, others)])
    codes = found.take(buckets)
    codes[others] = found[BUCKETS:]
    return codes, distinct


def _classify(name: str, codes: Ints, distinct: list[Any]) -> Column:
    """The column whose rows are `distinct[codes]`, where a code may be MISSING."""
    kinds = list(map(_kind, distinct))
    if "number" in kinds:  # among numbers, these are how a file writes a missing one
        pairs = zip(distinct, kinds, strict=True)
        kinds = ["missing" if k == "text" and v.strip() in ("", "NA") else k for v, k in pairs]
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
    labels = [None if cell is None else _label(cell) for cell in cells]
    if "logical" in present:
        return Factor(_recoded(codes, labels, LOGICAL), LOGICAL)
    text = [label for label in labels if label is not None]
    in_order = len(text) <= MAX_COEFFICIENTS
    levels = tuple(sorted(text, key=dictionary_order) if in_order else text)
    return Factor(_recoded(codes, labels, levels), levels, in_order)


def _recoded(codes: Ints, labels: Sequence[str | None], levels: Sequence[str]) -> Ints:
    """Positions in `labels` -> positions in `levels`, in as few bytes as will hold them."""
    position: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
    recode = [position.get(label, MISSING) for label in (*labels, None)]
    return np.array(recode, np.min_scalar_type(-len(levels) - 1)).take(codes)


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


def dictionary_order(label: str) -> tuple[list[int], str, str]:
    """As R sorts text: punctuation, digits, then letters. Accents and case only break ties."""
    spelt_out = unicodedata.normalize("NFD", label)
    letters = (letter for letter in spelt_out.casefold() if not unicodedata.combining(letter))
    ranks = [PUNCTUATION.get(letter) or ord(letter) for letter in letters]
    return ranks, spelt_out.casefold(), spelt_out.swapcase()
