"""Cells -> columns of numbers and factors. Where the cells leave doubt, the column says so."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from glm.arrays import Floats, Mask
from glm.columns import LOGICAL, MISSING, Factor, as_factor, dictionary_order
from glm.formula import MAX_COEFFICIENTS
from study.lab.arrow import literally, matching
from study.lab.cells import Cells, TextColumn
from study.lab.choices import Meaning
from study.lab.header import one_line
from study.lab.messages import Note, Refusal, listed, quoted
from study.lab.numbers import MARKS, Numbers, may_be_thousands, plain_numbers, read_numbers

MOST_LEVELS = MAX_COEFFICIENTS + 1
MANY_NUMBERS = 20  # so many different ones are not the levels of a factor
LONGEST_LEVEL = 1000

Value = TypeVar("Value")


@dataclass(frozen=True)
class Column:
    name: str
    cells: TextColumn
    kind: str  # "number" or "factor"
    missing: Mask  # like the next two, with an entry for each distinct text
    numbers: Floats | None = None  # of a column that holds nothing else, whatever its kind
    factor: Factor | None = None  # its base level comes first
    problem: Refusal | None = None  # why no model can use it
    note: Note | None = None

    def values(self) -> Floats | Factor:
        if self.problem:
            raise Refusal(self.problem.code, **self.problem.values)
        distinct = self.numbers if self.factor is None else self.factor
        assert distinct is not None
        return distinct[self.cells.codes]

    def shown(self, row: int) -> str:
        """A cell as a model will read it."""
        code = self.cells.codes[row]
        if self.missing[code]:
            return "NA"
        if self.numbers is None or self.problem:
            return quoted(self.cells[row])
        return f"{self.numbers[code]:.12g}"

    @property
    def span(self) -> tuple[float, float] | None:
        if self.numbers is None:
            return None
        return float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers))

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing[self.cells.codes])) if self.missing.any() else 0


class Table:
    """A column is typed when it is first asked for, so one that no model uses costs nothing."""

    def __init__(self, cells: Cells, meaning: Meaning) -> None:
        self.cells, self.meaning = cells, meaning
        self.names, self.rows = list(cells.columns), cells.rows
        self._missing = "|".join(map(literally, ["", "NA", *meaning.missing]))
        self._typed: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._typed:
            self._typed[name] = self._type(name)
        return self._typed[name]

    @property
    def columns(self) -> list[Column]:
        return [self[name] for name in self.names]

    def adapted(self, renamed: dict[str, str], factors: Collection[str]) -> "Table":
        """The same table with some columns under other names, and some as factors."""
        if not renamed and not factors:
            return self

        def rename(by_name: dict[str, Value]) -> dict[str, Value]:
            return {renamed.get(name, name): value for name, value in by_name.items()}

        kinds = rename(self.meaning.kinds) | dict.fromkeys(factors, "factor")
        meaning = replace(self.meaning, kinds=kinds, bases=rename(self.meaning.bases))
        return Table(replace(self.cells, columns=rename(self.cells.columns)), meaning)

    def _type(self, name: str) -> Column:
        cells, chosen = self.cells.columns[name], self.meaning.kinds.get(name)
        missing = matching(cells.texts, self._missing)
        column = Column(name, cells, "number", missing)
        if missing.all():
            return replace(column, problem=Refusal("lab_empty_column", name=name))
        numbers, doubtful = self._numbers(cells, ~missing)
        unread = ~missing & ~numbers.read
        if not unread.any():
            column = replace(column, numbers=numbers.values)
            if doubtful.any():
                column = self._in_doubt(column, doubtful)
            return self._as_factor(column) if chosen == "factor" else column
        if chosen != "number" and not _mostly(numbers.read, unread, cells):
            return self._as_factor(column)
        count, place = int(np.count_nonzero(unread[cells.codes])), self._first(column, unread)
        if chosen == "factor":
            return self._as_factor(replace(column, note=Note("lab_text_among_numbers", **place)))
        if count == 1:
            return replace(column, problem=Refusal("lab_bad_cell", **place))
        return replace(column, problem=Refusal("lab_bad_cells", count=f"{count:,}", **place))

    def _first(self, column: Column, flags: Mask) -> dict[str, object]:
        """Where the first of the flagged texts stands."""
        place = int(flags[column.cells.codes].argmax())
        row, value = int(self.rows[place]), quoted(column.cells[place])
        cell = f"{column.cells.letter}{row}"
        return {"name": column.name, "row": row, "cell": cell, "value": value}

    def _numbers(self, cells: TextColumn, present: Mask) -> tuple[Numbers, Mask]:
        """The likeliest reading, and the texts such as 1,234 whose reading nothing settles."""
        none = np.zeros(len(present), bool)
        plain = plain_numbers(cells.texts, present)
        if plain and not may_be_thousands(cells.texts, plain):
            return plain, none
        if stated := self.meaning.decimal:
            return read_numbers(cells.texts, present, stated), none
        point, comma = (read_numbers(cells.texts, present, mark) for mark in MARKS)
        if lead := int(point.read.sum()) - int(comma.read.sum()):
            return (point if lead > 0 else comma), none
        differing = point.read & (point.values != comma.values)
        if not differing.any() or self._marks_shown == {"."}:
            return point, none
        if plain and plain.mark == "." and self.cells.delimiter == ",":  # as a program writes it
            return plain, differing if "," in self._marks_shown else none
        return (comma, none) if self._marks_shown == {","} else (point, differing)

    @cached_property
    def _marks_shown(self) -> set[str]:
        """The decimal marks of the columns that can be read in only one way."""
        shown = set()
        for cells in self.cells.columns.values():
            present = ~matching(cells.texts, self._missing)
            whole = [m for m in MARKS if read_numbers(cells.texts, present, m).read[present].all()]
            shown.update(whole if len(whole) == 1 else [])
        return shown

    def _in_doubt(self, column: Column, doubtful: Mask) -> Column:
        """Commas between cells go with a decimal point. Other delimiters go with either mark."""
        place = self._first(column, doubtful)
        if self.cells.delimiter == "," and not self._marks_shown:
            return replace(column, note=Note("lab_thousands_assumed", **place))
        return replace(column, problem=Refusal("lab_decimal_unclear", **place))

    def _as_factor(self, column: Column) -> Column:
        column, present = replace(column, kind="factor"), ~column.missing
        count = int(present.sum())
        if count > 2 * MOST_LEVELS:  # some may yet prove to be the same level
            return _with_too_many_levels(column, count)
        if column.numbers is None:
            pairs = zip(column.cells.texts.to_pylist(), present, strict=True)
            factor = _text_factor([one_line(text[:LONGEST_LEVEL]) for text, kept in pairs if kept])
        elif len(np.unique(column.numbers[present])) <= MOST_LEVELS:
            factor = as_factor(column.numbers[present])
        else:
            return _with_too_many_levels(column, count)
        if len(factor.levels) > MOST_LEVELS:
            return _with_too_many_levels(column, count)
        base = self.meaning.bases.get(column.name)
        factor = factor.with_levels(sorted(factor.levels, key=lambda level: level != base))
        codes = np.full(len(present), MISSING, np.min_scalar_type(-len(factor.levels) - 1))
        codes[present] = factor.codes
        note = column.note or _near_twins(column.name, factor.levels)
        return replace(column, factor=Factor(codes, factor.levels), note=note)


def _mostly(read: Mask, unread: Mask, cells: TextColumn) -> bool:
    """Whether a column of numbers and other texts is one of numbers, some of them spoilt."""
    if read.sum() > max(MANY_NUMBERS, unread.sum()):
        return True
    rows = np.bincount(cells.codes, minlength=len(read))
    return bool(rows[read].sum() >= rows[unread].sum())


def _with_too_many_levels(column: Column, count: int) -> Column:
    values = {"name": column.name, "count": f"{count:,}", "limit": MAX_COEFFICIENTS}
    return replace(column, problem=Refusal("lab_too_many_levels", **values))


def _text_factor(labels: list[str]) -> Factor:
    if {label.upper() for label in labels} <= set(LOGICAL) or set(labels) == {"T", "F"}:
        return Factor(np.array([label[0] in "Tt" for label in labels], int), LOGICAL)
    levels = sorted(set(labels), key=dictionary_order)
    return Factor(np.arange(len(labels)), tuple(labels)).with_levels(levels)


def _near_twins(name: str, levels: tuple[str, ...]) -> Note | None:
    first: dict[str, str] = {}
    for level in levels:
        plain = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if (twin := first.setdefault(plain, level)) != level:
            return Note("lab_levels_alike", name=name, levels=listed([twin, level]))
    return None
