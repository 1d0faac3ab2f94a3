"""Writes the export: JSON with a row on each line. docs/your-data.md describes it."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import accumulate

from sqlalchemy import func, select

from study.learner.database import Records
from study.learner.tables.lab import lab_files
from study.learner.transfer.rows import (
    LAB,
    Progress,
    load_progress,
    split_orphans,
)

FORMAT, VERSION = "glm-study-progress", 1
ROOM_FOR_FILES = 20 * 10**6  # bytes; as text they take a third more, and an import has a limit


@dataclass(frozen=True)
class LabFile:
    id: str
    name: str
    size: int


def export_progress(records: Records, now: datetime) -> bytes:
    fitting, left_out = sort_out_files(records)
    progress = load_progress(records, [file.id for file in fitting])
    for table in LAB:
        progress[table], _ = split_orphans(table, progress)
    return write_export(progress, now, [file.name for file in left_out])


def load_file_sizes(records: Records) -> list[LabFile]:
    """The smallest first."""
    size = func.length(lab_files.c.content)
    query = select(lab_files.c.id, lab_files.c.name, size).order_by(size, lab_files.c.id)
    mine = query.where(lab_files.c.learner_id == records.learner_id)
    return [LabFile(*row) for row in records.connection.execute(mine)]


def sort_out_files(records: Records) -> tuple[list[LabFile], list[LabFile]]:
    """The lab's files that an export has room for, and the rest."""
    files = load_file_sizes(records)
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
