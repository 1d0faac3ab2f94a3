"""Reads an export, and refuses one that is wrong in any way, saying where."""

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Table

from study.course import Course
from study.learner.storable import storable
from study.learner.tables.work import attempts, submissions
from study.learner.transfer.questions import check_questions
from study.learner.transfer.rows import (
    TABLES,
    Progress,
    Row,
    columns_of,
    getter,
    key_names,
    split_orphans,
)
from study.learner.transfer.values import reader_of
from study.learner.transfer.writing import FORMAT, VERSION
from study.marking.derivations import LINES
from study.notation.reason import Reason, Unreadable, Value

SIZE_LIMIT = 50 * 10**6  # bytes
TOO_LARGE = Reason("import_too_large", {"limit": SIZE_LIMIT // 10**6})
MOST_BRACKETS = 2_000_000  # each costs far more memory than its byte; a real row takes 100 bytes
MOST_MARKS = 10_000
_BOXES = {attempts: "draft", submissions: "answers"}  # a derivation has only the one
_SIGNATURES = {
    b"SQLite format 3": "import_is_backup",
    b"PK\x03\x04": "import_is_archive",
    b"\x1f\x8b": "import_is_archive",
}


@dataclass(frozen=True)
class ExportFile:
    progress: Progress  # every table, if only with no rows
    files_left_out: int


def read_export(content: bytes, course: Course) -> ExportFile:
    if len(content) > SIZE_LIMIT:
        raise Unreadable(TOO_LARGE.code, **TOO_LARGE.values)
    if not content.strip():
        raise Unreadable("import_empty")
    for signature, code in _SIGNATURES.items():
        if content.startswith(signature):
            raise Unreadable(code)
    if content.count(b"[") + content.count(b"{") > MOST_BRACKETS:
        raise Unreadable("import_not_an_export")
    export = read_document(_parse(content))
    check_questions(export.progress, course)
    return export


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)  # which knows UTF-8, UTF-16 and byte order marks
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content.replace(b"\0", b""):
            raise Unreadable("import_not_an_export") from None
        if _ran_out(error):
            raise Unreadable("import_cut_short") from None
        if isinstance(error, json.JSONDecodeError):
            raise Unreadable("import_not_json", line=error.lineno, place=error.colno) from None
        code = "import_not_utf8" if isinstance(error, UnicodeError) else "import_not_an_export"
        raise Unreadable(code) from None


def _ran_out(error: Exception) -> bool:
    if isinstance(error, UnicodeDecodeError):
        return error.end == len(error.object)
    if not isinstance(error, json.JSONDecodeError) or error.msg == "Extra data":
        return False
    return error.msg.startswith("Unterminated") or "}" not in error.doc[error.pos :]


def read_document(document: Any) -> ExportFile:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable("import_not_an_export")
    version, tables = document.get("version"), document.get("tables")
    left_out = document.get("left_out", [])
    if not isinstance(version, int | float) or not version >= 1:
        raise Unreadable("import_bad_part", name="version")
    if version > VERSION:
        raise Unreadable("import_newer", version=_quoted(version), known=VERSION)
    if not isinstance(tables, dict):
        raise Unreadable("import_bad_part", name="tables")
    if not isinstance(left_out, list):
        raise Unreadable("import_bad_part", name="left_out")
    if unknown := tables.keys() - {table.name for table in TABLES}:
        raise Unreadable("import_unknown_part", name=_quoted(min(unknown)))
    progress: Progress = {}
    for table in TABLES:
        progress[table] = rows = _read_rows(table, tables.get(table.name, []))
        if orphans := split_orphans(table, progress)[1]:
            raise Unreadable("import_orphan", table=table.name, row=rows.index(orphans[0]) + 1)
    return ExportFile(progress, len(left_out))


def _read_rows(table: Table, given: Any) -> list[Row]:
    if not isinstance(given, list):
        raise Unreadable("import_bad_part", name=table.name)
    key = key_names(table)
    readers = {name: reader_of(column, name in key) for name, column in columns_of(table).items()}
    key_of = getter(key)
    rows: dict[Any, Row] = {}
    for number, values in enumerate(given, 1):
        where: dict[str, Value] = {"table": table.name, "row": number}
        if not isinstance(values, dict):
            raise Unreadable("import_not_a_row", **where)
        if not values.keys() <= readers.keys():
            unknown = min(values.keys() - readers.keys())
            raise Unreadable("import_unknown_part", name=_quoted(f"{table.name}.{unknown}"))
        row = {}
        try:
            for name, read in readers.items():
                row[name] = read(values.get(name))
        except Unreadable as refusal:
            wanted = refusal.reason
            raise Unreadable(wanted.code, **wanted.values, **where, name=name) from None
        if "out_of" in row and not _marks_add_up(row):
            raise Unreadable("import_bad_marks", **where)
        if row.get("kind") == "derivation" and row[box := _BOXES[table]].keys() - {LINES}:
            raise Unreadable("import_wants_shape", **where, name=box)
        if rows.setdefault(key_of(row), row) is not row:
            raise Unreadable("import_repeated", **where)
    return list(rows.values())


def _marks_add_up(row: Row) -> bool:
    marks = [row["marks"], row.get("self_marks", 0)]
    if None in marks and row["finished_at"]:  # only an exam's may be null, until it is handed in
        return False
    return bool(sum(filter(None, marks)) <= row["out_of"] and 0 < row["out_of"] <= MOST_MARKS)


def _quoted(value: object) -> str:
    return str(storable(str(value)[:60]))
