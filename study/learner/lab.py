"""A learner's files and models in the lab. Choices and specifications are their tables' columns."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Table, func, select

from study.learner.database import Records
from study.learner.tables.lab import lab_choices, lab_files, lab_models

MOST_FILES = 50
MOST_STORED_BYTES = 500_000_000  # once compressed
MOST_MODELS = 12  # of each file

Values = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    id: str
    origin: str
    name: str
    made_at: datetime


@dataclass(frozen=True)
class Model:
    id: str
    number: int
    specification: Values
    updated_at: datetime


def pack(content: bytes) -> bytes:
    """Done before the transaction, which then has much less to write."""
    return zlib.compress(content, 1)


def unpack(packed: bytes, limit: int) -> bytes:
    """Empty if it is damaged, as one from an imported progress file may be."""
    try:
        return zlib.decompressobj().decompress(packed, limit + 1)
    except zlib.error:
        return b""


def id_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def load_files(records: Records) -> dict[str, File]:
    """The newest first."""
    query = select(*lab_files.c["id", "origin", "name", "made_at"]).filter_by(**_key(records))
    rows = records.connection.execute(query.order_by(lab_files.c.made_at.desc(), "id"))
    return {row.id: File(*row) for row in rows}


def load_packed(records: Records, file_id: str) -> bytes | None:
    query = select(lab_files.c.content).filter_by(**_key(records, id=file_id))
    packed: bytes | None = records.connection.scalar(query)
    return packed


def add_file(records: Records, file: File, packed: bytes) -> bool:
    """False if the learner has no room for it. A file that is there already stays as it is."""
    sizes = select(lab_files.c.id, func.length(lab_files.c.content)).filter_by(**_key(records))
    stored = {row[0]: row[1] for row in records.connection.execute(sizes)}
    if file.id in stored:
        return True
    if len(stored) >= MOST_FILES or sum(stored.values()) + len(packed) > MOST_STORED_BYTES:
        return False
    records.connection.execute(lab_files.insert(), _key(records, **vars(file), content=packed))
    return True


def delete_file(records: Records, file_id: str) -> None:
    _delete(records, lab_models, file_id=file_id)
    _delete(records, lab_choices, file_id=file_id)
    _delete(records, lab_files, id=file_id)


def load_choices(records: Records, file_id: str) -> Values:
    query = select(lab_choices).filter_by(**_key(records, file_id=file_id))
    return dict(records.connection.execute(query).mappings().first() or {})


def save_choices(records: Records, file_id: str, choices: Values, now: datetime) -> None:
    _delete(records, lab_choices, file_id=file_id)
    row = _key(records, file_id=file_id, updated_at=now, **choices)
    records.connection.execute(lab_choices.insert(), row)


def load_models(records: Records, file_id: str) -> dict[str, Model]:
    """In the order of their numbers."""
    query = select(lab_models).filter_by(**_key(records, file_id=file_id)).order_by("number", "id")
    rows = records.connection.execute(query).mappings()
    return {
        row["id"]: Model(row["id"], row["number"], dict(row), row["updated_at"]) for row in rows
    }


def save_model(records: Records, file_id: str, specification: Values, now: datetime) -> str:
    """Its id. One fitted before keeps its number, and the one fitted longest ago makes room."""
    models = load_models(records, file_id)
    id = id_of(json.dumps(specification, sort_keys=True).encode())
    number = (
        models[id].number
        if id in models
        else 1 + max((model.number for model in models.values()), default=0)
    )
    others = sorted((m for m in models.values() if m.id != id), key=lambda m: m.updated_at)
    for gone in (id, *(model.id for model in others[: 1 - MOST_MODELS])):
        delete_model(records, file_id, gone)
    row = _key(records, file_id=file_id, id=id, number=number, updated_at=now, **specification)
    records.connection.execute(lab_models.insert(), row)
    return id


def delete_model(records: Records, file_id: str, model_id: str) -> None:
    _delete(records, lab_models, file_id=file_id, id=model_id)


def _key(records: Records, **more: object) -> dict[str, object]:
    return {"learner_id": records.learner_id, **more}


def _delete(records: Records, table: Table, **key: str) -> None:
    records.connection.execute(table.delete().filter_by(**_key(records, **key)))
