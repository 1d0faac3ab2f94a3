"""A file -> its table's cells, still as text. Rows are numbered as a spreadsheet shows them."""

import csv
import io
import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from study.lab.arrow import Texts, matching, pick, to_numpy
from study.lab.choices import ENCODINGS, MAX_COLUMNS, MAX_ROWS, Layout, Origin
from study.lab.header import DELIMITERS, Head, column_names, filled, find_head, split
from study.lab.messages import Misread, Note, Refusal, listed, quoted
from study.lab.source import as_text

# Spaces of every kind, and the direction marks that Hebrew spreadsheets leave around a cell.
PADDING = " \t\r\n\xa0\u2009\u202f\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufeff\x1a"
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|סה[\"״']{0,2}כ:?|סך הכו?ל:?|סכום כולל", re.I)
MOST_FOOTNOTES = 10
MOST_LINES = 2 * MAX_ROWS + 1  # some programs write an empty row after each full one

Positions = NDArray[np.integer]


@dataclass(frozen=True)
class TextColumn:
    """Row i holds texts[codes[i]]. All further work is done once for each distinct text."""

    position: int
    codes: Positions
    texts: Texts

    def __getitem__(self, row: int) -> str:
        return str(self.texts[int(self.codes[row])].as_py())

    @property
    def letter(self) -> str:
        return _letter(self.position)

    def only(self, rows: Positions) -> "TextColumn":
        if len(rows) == len(self.codes):
            return self
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        recoded = (used.cumsum() - 1).astype(codes.dtype)[codes]
        return replace(self, codes=recoded, texts=pick(self.texts, np.flatnonzero(used)))


@dataclass(frozen=True)
class Cells:
    columns: dict[str, TextColumn]
    rows: Positions  # the number of each in the file
    header_row: int
    delimiter: str
    origin: Origin
    notes: list[Note]

    @property
    def memory(self) -> int:
        """In bytes, with room for each distinct text's number."""
        sizes = (c.codes.nbytes + c.texts.nbytes + 9 * len(c.texts) for c in self.columns.values())
        return int(self.rows.nbytes + sum(sizes))


def read_cells(file: bytes, layout: Layout) -> Cells:
    text, origin = as_text(file, layout)
    try:
        return _cells(text, origin, layout)
    except Refusal as refusal:
        if len(origin.sheets) > 1 or refusal.code in ("lab_no_header", "lab_row_too_long"):
            raise Misread(refusal, origin) from None
        raise


def _cells(text: bytes, origin: Origin, layout: Layout) -> Cells:
    head = find_head(text, "," if origin.sheet else DELIMITERS, layout.header_row)
    header = head.rows[head.header]
    _check_width(filled(header))
    columns = _read_body(text, head)
    header = header + [""] * (len(columns) - len(header))
    present = [~matching(column.texts, "") for column in columns]
    counts = np.zeros(len(columns[0].codes), np.int16)
    for column, flags in zip(columns, present, strict=True):
        counts += flags[column.codes]
    rows, first_row = np.flatnonzero(counts), head.header + 2
    _check_quotes(text, columns, rows, first_row)
    end = _end_of_data(columns, counts, rows)
    rows, below = rows[:end], rows[end:]
    if not len(rows):
        raise Refusal("lab_no_data")
    _check_length(len(rows))
    columns = [column.only(rows) for column in columns]
    columns = [c for c in columns if header[c.position].strip() or not matching(c.texts, "").all()]
    _check_width(len(columns))
    names, made_up = column_names([header[column.position] for column in columns])
    notes = _origin_notes(origin, layout)
    if any(map(filled, head.rows[: head.header])):
        notes.append(Note("lab_title_skipped", row=head.header + 1))
    if len(below):
        notes.append(Note("lab_footer_skipped", rows=listed(below + first_row)))
    if made_up:
        notes.append(Note("lab_names_made_up", names=listed(made_up)))
    named = dict(zip(names, columns, strict=True))
    return Cells(named, rows + first_row, head.header + 1, head.delimiter, origin, notes)


def _origin_notes(origin: Origin, layout: Layout) -> list[Note]:
    if origin.encoding and origin.is_code_page and not layout.encoding:
        return [Note("lab_encoding_guessed", encoding=ENCODINGS[origin.encoding])]
    if len(origin.sheets) > 1 and not layout.sheet:
        return [Note("lab_sheet_chosen", name=origin.sheet, choices=listed(origin.sheets))]
    return []


def _check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal("lab_too_many_columns", limit=MAX_COLUMNS)


def _check_length(rows: int, limit: int = MAX_ROWS) -> None:
    if rows > limit:
        raise Refusal("lab_too_many_rows", limit=f"{MAX_ROWS:,}")


def _read_body(text: bytes, head: Head) -> list[TextColumn]:
    """Arrow reads a regular table. Any other is first made regular, row by row."""
    width = len(head.rows[head.header])
    spaced_quotes = b'"' in text and any(
        f'{start} "'.encode() in text for start in (head.delimiter, "\n")
    )
    if width <= 2 * MAX_COLUMNS and not spaced_quotes:
        try:
            return _parse(_below_header(text, head), head.delimiter, width)
        except pa.ArrowInvalid:
            pass
    width = max(place for place, name in enumerate(head.rows[head.header], 1) if name.strip())
    _check_width(width // 2)
    try:
        return _parse(memoryview(_regular(text, head, width)), ",", width)
    except pa.ArrowInvalid:  # a single row of megabytes
        raise Refusal("lab_not_a_table") from None


def _below_header(text: bytes, head: Head) -> memoryview:
    """A quoted cell may hold line ends, so the header's row is not always its line."""
    cells = (cell for row in head.rows[: head.header + 1] for cell in row)
    line_end = r"\r\n|\r|\n"
    lines = head.header + sum(len(re.findall(line_end, cell)) for cell in cells)
    end = next(islice(re.finditer(line_end.encode(), text), lines, None), None)
    return memoryview(text)[end.end() if end else len(text) :]


def _regular(text: bytes, head: Head, width: int) -> bytes:
    """The rows below the header, each of its width. As in R, a short row ends in empty cells."""
    regular = io.StringIO()
    write, number = csv.writer(regular).writerow, head.header + 1
    try:
        for row in islice(split(text, head.delimiter), number, None):
            number += 1
            if len(row) > width and (extra := "".join(row[width:]).strip()):
                raise Refusal("lab_row_too_long", row=number, width=width, value=quoted(extra))
            _check_length(number - head.header, MOST_LINES)
            write(row[:width] + [""] * (width - len(row)) if row else row)
            if regular.tell() > 4 * len(text) + 1_000_000:  # nearly every row is far too short
                raise Refusal("lab_not_a_table")
    except csv.Error:
        raise Refusal("lab_open_quote", row=number + 1) from None
    return regular.getvalue().encode()


def _parse(body: memoryview, delimiter: str, width: int) -> list[TextColumn]:
    if not len(body):
        raise Refusal("lab_no_data")
    names = list(map(str, range(width)))
    reader = pyarrow.csv.open_csv(
        pa.py_buffer(body),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**22),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        ),
    )
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        rows += batch.num_rows
        _check_length(rows, MOST_LINES)
        if rows * width > 2 * len(body) + 10_000_000:  # an empty line costs a whole row's memory
            raise Refusal("lab_not_a_table")
    columns = []
    for position, column in enumerate(pa.Table.from_batches(batches, reader.schema).columns):
        coded = column.combine_chunks()
        codes = to_numpy(coded.indices).astype(np.min_scalar_type(-len(coded.dictionary) - 1))
        columns.append(TextColumn(position, codes, pc.utf8_trim(coded.dictionary, PADDING)))
    return columns


def _check_quotes(text: bytes, columns: list[TextColumn], rows: Positions, first: int) -> None:
    """A quotation mark that is never closed takes the rest of the file into one cell."""
    several_lines = len(rows) and any("\n" in column[rows[-1]] for column in columns)
    if several_lines and text.count(b'"') % 2:
        raise Refusal("lab_open_quote", row=int(rows[-1]) + first)


def _end_of_data(columns: list[TextColumn], counts: Positions, rows: Positions) -> int:
    """How many of the rows come before the totals and the footnotes."""

    def is_footer(row: int) -> bool:
        first = next(cell for column in columns if (cell := column[row]))
        is_remark = counts[row] == 1 < counts[rows[0]] and " " in first
        return bool(is_remark or TOTAL.fullmatch(first)) and _is_unique(first, columns, row)

    end = len(rows)
    while end > max(1, len(rows) - MOST_FOOTNOTES) and is_footer(rows[end - 1]):
        end -= 1
    return end


def _is_unique(cell: str, columns: list[TextColumn], row: int) -> bool:
    """A word that other rows share is a level, such as a "Total" loss."""
    codes = next(column.codes for column in columns if column[row] == cell)
    return int(np.count_nonzero(codes == codes[row])) == 1


def _letter(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letter(before - 1) if before else "") + chr(ord("A") + last)
