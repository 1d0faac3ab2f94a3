"""Finds a table's delimiter and its header from its first rows, and names its columns."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise

from study.lab.messages import Refusal

DELIMITERS = "\t;,|"  # a comma comes after those that let it be a decimal mark
HEAD_BYTES, HEAD_ROWS = 1_000_000, 200
LONGEST_NAME = 200
VALUE = re.compile(r"NA|[-+−(]?[₪$€£]?\s?[.,]?\d[\d\s.,']*(?:[eE][-+]?\d+)?\s?[%)₪$€£]?")
SPACED_NUMBER = re.compile(r"[-−₪$€£ ]*\d{1,3}( \d{3})*([.,]\d+)? ?[%₪$€£]?")

Row = list[str]


@dataclass(frozen=True)
class Head:
    delimiter: str
    rows: list[Row]
    header: int  # its position among the rows


def split(text: bytes, delimiter: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "ignore", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def find_head(text: bytes, delimiters: str, header_row: int | None) -> Head:
    splits = {each: _first_rows(text, each, header_row or 0) for each in delimiters}
    delimiter = max(delimiters, key=lambda each: _regularity(splits[each]))
    if not _regularity(splits[delimiter]):  # a single column, whose commas are its own
        delimiter = delimiters[0]
        if len(delimiters) > 1 and _is_spaced(spaced := _first_rows(text, " ", header_row or 0)):
            delimiter, splits[" "] = " ", spaced
    rows = splits[delimiter]
    if not any(map(filled, rows)):
        raise Refusal("lab_empty")
    if delimiter != "," and _has_row_names(rows):  # an extra comma may be that of 1,200
        rows[0].insert(0, "")
    if header_row is None:
        return Head(delimiter, rows, _header(rows))
    if not (0 < header_row <= len(rows) and filled(rows[header_row - 1])):
        raise Refusal("lab_empty_header", row=header_row)
    return Head(delimiter, rows, header_row - 1)


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_rows(text: bytes, delimiter: str, more: int) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # a cell that never ends: the full reading will name it
        rows.extend(islice(split(text[:HEAD_BYTES], delimiter), HEAD_ROWS + more))
    return rows


def _regularity(rows: list[Row]) -> int:
    """How many rows share the commonest width above one, unless the split is not a table's."""
    rows = [row for row in rows if filled(row)]
    wide = [row for row in rows if len(row) > 1]
    if not wide or len(rows[-1]) == len(rows[len(rows) // 2]) == 1:
        return 0
    if len(rows[0]) == 1 and all(len(row) == 2 and VALUE.fullmatch(",".join(row)) for row in wide):
        return 0
    return max(Counter(map(len, wide)).values())


def _is_spaced(rows: list[Row]) -> bool:
    """As R's read.table wants it. One column's cells may have spaces too, so the test is strict."""
    names, *body = [row for row in rows if filled(row)] or [[]]
    width = filled(names) + _has_row_names(rows)
    return (
        filled(names) > 1
        and {filled(row) for row in body} == {width}
        and any(VALUE.fullmatch(cell) for cell in body[0])
        and not all(SPACED_NUMBER.fullmatch(" ".join(row).strip()) for row in body)
    )


def _has_row_names(rows: list[Row]) -> bool:
    """R numbers the rows that it writes, in a column for which the header has no cell."""
    body = [row for row in rows[1:] if filled(row)]
    return len(body) > 1 and all(
        row[0] == str(number) and len(row) == len(rows[0]) + 1 and row[-1].strip()
        for number, row in enumerate(body, 1)
    )


def _header(rows: list[Row]) -> int:
    """The fullest row above the first values. A title or a remark has fewer cells."""
    counts = {place: count for place, row in enumerate(rows) if (count := filled(row))}
    tally = Counter(counts.values())
    usual = max(tally, key=lambda count: (count > 1, tally[count], count))
    valued = {place for place in counts if any(VALUE.fullmatch(c.strip()) for c in rows[place])}
    # A remark such as "Year, 2024" holds a value too, but the row after it does not.
    pairs = pairwise([*counts, max(counts)])
    start = next((a for a, b in pairs if counts[a] >= usual and {a, b} <= valued), None)
    wordy = [place for place in counts if place not in valued and counts[place] > usual / 2]
    above = [place for place in wordy if start is None or place < start]
    if not above:
        raise Refusal("lab_no_header", row=min(valued) + 1 if start is None else start + 1)
    widest = max(count for place, count in counts.items() if place >= (start or 0))
    # Of two that are equally full, a title is the one with an empty row under it.
    return max(above, key=lambda at: (min(counts[at], widest), bool(start and at + 1 in counts)))


def column_names(header: Row) -> tuple[list[str], list[str]]:
    """A different name for each column, and those of them that are not the header's own.

    As in R, a column with no name is X, and a second `age` is `age.1`.
    """
    cleaned = list(map(_clean, header))
    names: dict[str, str] = {}
    for own in cleaned:
        name = stem = own if own.strip(".") else "X"
        repeats = 0
        while name in names or (name != own and name in cleaned):
            repeats += 1
            name = f"{stem}.{repeats}"
        names[name] = own
    return list(names), [name for name, own in names.items() if name != own]


def one_line(text: str) -> str:
    """Without direction marks, line breaks or runs of spaces, none of which can be seen."""
    kept = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc"))
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _clean(name: str) -> str:
    return one_line(name[:LONGEST_NAME]).replace("`", "'")  # a formula quotes names in backticks
