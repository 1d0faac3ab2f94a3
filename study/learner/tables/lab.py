"""The lab: a learner's files, how each is to be read, and the models fitted to it."""

from sqlalchemy import (
    JSON,
    Column,
    Double,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    String,
    Table,
)

from study.learner.tables.base import Instant, learner_id_column, metadata


def _of_file(table: str) -> ForeignKeyConstraint:
    file = ["lab_files.learner_id", "lab_files.id"]
    return ForeignKeyConstraint(["learner_id", "file_id"], file, name=f"fk_{table}_file_id")


# A row never changes, since SQLite would write its whole content again.
lab_files = Table(
    "lab_files",
    metadata,
    learner_id_column(primary_key=True),
    Column("id", String(32), primary_key=True),  # from a hash of the file
    Column(
        "origin", String, nullable=False, info={"among": ("file", "paste", "sample", "exercise")}
    ),
    Column("name", String(200), nullable=False),  # of the file, or the id of a sample or exercise
    Column("made_at", Instant, nullable=False),
    Column("content", LargeBinary, nullable=False),  # compressed with zlib
    info={"bulky": True},
)

lab_choices = Table(
    "lab_choices",
    metadata,
    learner_id_column(primary_key=True),
    Column("file_id", String(32), primary_key=True),
    Column("encoding", String, info={"among": ("utf_8", "utf_16", "cp1255", "cp1252")}),
    Column("sheet", String(200)),
    Column("header_row", Integer, info={"range": (1, 10_000)}),
    Column("decimal", String, info={"among": (".", ",")}),
    Column("missing", JSON, nullable=False, info={"shape": list[str]}),
    Column("kinds", JSON, nullable=False, info={"shape": dict[str, str]}),
    Column("bases", JSON, nullable=False, info={"shape": dict[str, str]}),
    Column("updated_at", Instant, nullable=False),
    _of_file("lab_choices"),
)

lab_models = Table(
    "lab_models",
    metadata,
    learner_id_column(primary_key=True),
    Column("file_id", String(32), primary_key=True),
    Column("id", String(32), primary_key=True),  # from a hash of the specification
    Column("number", Integer, nullable=False, info={"range": (1, 1_000_000)}),  # what it is called
    Column("formula", String, nullable=False),
    Column("family", String, nullable=False),
    Column("link", String),
    Column("weights", String),
    Column("power", Double),
    Column("k", Double),
    Column("dispersion", Double),
    Column("updated_at", Instant, nullable=False),
    _of_file("lab_models"),
)
