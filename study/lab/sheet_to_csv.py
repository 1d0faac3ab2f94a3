"""A script: a workbook on standard input -> a line that names its sheets, then one of them as CSV.

It runs as a process of its own because calamine lays a sheet out in full. One stray cell in the
far corner asks for gigabytes, and running out of them would take the whole app down.
"""

import csv
import io
import json
import sys
from contextlib import suppress

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MOST_MEMORY = 1_500_000_000


def main(wanted: str | None) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a tighter limit already
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        names = [each.name for each in sheets]
        sheet = _load(book, wanted) if wanted in names else _first_table(book, names)
    except (CalamineError, IndexError) as error:
        if "limit exceeded" in str(error):
            raise
        print(json.dumps({"locked": isinstance(error, PasswordError)}))
        return
    print(json.dumps({"sheets": names, "sheet": sheet.name}))
    if sheet.start:
        margin = [""] * sheet.start[1]  # so that a message gives each column its own letter
        rows = sheet.iter_rows(preserve_errors=True)
        csv.writer(sys.stdout).writerows([*margin, *map(_text, row)] for row in rows)


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Passes over an empty sheet, or a cover."""
    sheets = (_load(book, name) for name in names)
    tables = (sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1)
    return next(tables, None) or _load(book, names[0])


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
