"""Writes the export: JSON with a row on each line. docs/your-data.md describes it."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import accumulate

from sqlalchemy import LargeBinary, Table, func, select

from study.learner.database import Records
from study.learner.transfer.rows import (
    BULKY,
    LAB,
    TABLES,
    Progress,
    Row,
    key_names,
    load_matching,
    load_rows,
    split_orphans,
)

FORMAT, VERSION = "glm-study-progress", 1
ROOM_FOR_FILES = 20 * 10**6  # bytes; as text they take a third more, and an import has a limit


@dataclass(frozen=True)
class LabFile:
    table: Table
    key: Row
    name: str
    size: int


def export_progress(records: Records, now: datetime) -> bytes:
    fitting, left_out = sort_out_files(records)
    progress = {
        table: load_matching(records, table, [file.key for file in fitting if file.table is table])
        if table in BULKY
        else load_rows(records, table)
        for table in TABLES
    }
    for table in LAB:
        progress[table], _ = split_orphans(table, progress)
    return write_export(progress, now, [file.name for file in left_out])


def sort_out_files(records: Records) -> tuple[list[LabFile], list[LabFile]]:
    """The lab's files that an export has room for, the smallest first, and the rest."""
    files = []
    for table in BULKY:
        names = key_names(table)
        sizes = [func.length(each) for each in table.c if isinstance(each.type, LargeBinary)]
        query = select(table.c.name, sum(sizes[1:], sizes[0]), *table.c[names])
        mine = query.where(table.c.learner_id == records.learner_id).order_by(*table.c[names])
        for name, size, *key in records.connection.execute(mine):
            files.append(LabFile(table, dict(zip(names, key, strict=True)), name, size))
    files.sort(key=lambda file: file.size)
    count = sum(total <= ROOM_FOR_FILES for total in accumulate(file.size for file in files))
    return files[:count], files[count:]


def write_export(progress: Progress, now: datetime, left_out: Sequence[str] = ()) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    head = {"format": FORMAT, "version": VERSION, "exported_at": now, "left_out": left_out}
    tables = ",\n".join(
        f'"{table.name}":[' + ",".join("\n" + encode(row) for row in rows) + "]"
        for table, rows in progress.items()
    )
    # The release stored JSON that may hold half a surrogate pair.
    return f'{encode(head)[:-1]},"tables":{{\n{tables}\n}}}}\n'.encode(errors="backslashreplace")


def _as_text(value: date | bytes) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()
