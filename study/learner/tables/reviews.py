"""Flashcard answers, and the schedule that follows from them."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    Double,
    Index,
    Integer,
    String,
    Table,
)

from study.learner.tables.base import Instant, learner_id_column, metadata

# The record of flashcard answers, only ever added to. A row with no grade is an undo.
reviews = Table(
    "reviews",
    metadata,
    learner_id_column(primary_key=True),
    Column("card_id", String, primary_key=True),
    Column("version", Integer, primary_key=True),  # counts from 1 for each card
    Column("grade", Integer, info={"range": (1, 4)}),
    Column("day", Date, nullable=False),
    Column("made_at", Instant, nullable=False),
    Index("ix_reviews_learner_id_day", "learner_id", "day"),
)

# What replaying a card's reviews gives. All but the version is null once they are all undone.
cards = Table(
    "cards",
    metadata,
    learner_id_column(primary_key=True),
    Column("card_id", String, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("stability", Double),
    Column("difficulty", Double),
    Column("last_day", Date),
    Column("due_day", Date),
    Column("reviewed_at", Instant),
    # The last and due days as they stood on the morning of last_day; null if it was new then.
    Column("earlier_last_day", Date),
    Column("earlier_due_day", Date),
    info={"derived": True},
)

# Cards that the learner has taken out of the drill. Putting one back keeps its row.
suspensions = Table(
    "suspensions",
    metadata,
    learner_id_column(primary_key=True),
    Column("card_id", String, primary_key=True),
    Column("suspended", Boolean, nullable=False),
    Column("updated_at", Instant, nullable=False),
)
