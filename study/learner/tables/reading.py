"""How far each section has been read."""

from sqlalchemy import (
    Boolean,
    Column,
    String,
    Table,
)

from study.learner.tables.base import Instant, learner_id_column, metadata

readings = Table(
    "readings",
    metadata,
    learner_id_column(primary_key=True),
    Column("section_id", String, primary_key=True),
    Column("passage", String, nullable=False),  # where the reader last was
    Column("finished", Boolean, nullable=False),
    Column("updated_at", Instant, nullable=False),
)
