"""What a learner's progress was before an import or a reset."""

from sqlalchemy import Column, Integer, LargeBinary, String, Table

from study.learner.tables.base import Instant, learner_id_column, metadata

copies = Table(
    "copies",
    metadata,
    learner_id_column(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("occasion", String, nullable=False),
    Column("content", LargeBinary, nullable=False),  # an export, compressed
    Column("made_at", Instant, nullable=False),
    info={"local": True},  # not exported, as each would then hold all the others
)
