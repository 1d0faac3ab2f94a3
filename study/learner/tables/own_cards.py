"""Cards that learners write."""

from sqlalchemy import Boolean, Column, String, Table

from study.course.cards import FORMS
from study.course.own_cards import LONGEST_SIDE
from study.learner.tables.base import Instant, learner_id_column, metadata

# A deleted card keeps its row, without its text, so that importing an older file cannot revive it.
own_cards = Table(
    "own_cards",
    metadata,
    learner_id_column(primary_key=True),
    Column("card_id", String(40), primary_key=True),
    Column("section", String),
    Column("form", String, nullable=False, info={"among": FORMS}),
    Column("front", String(LONGEST_SIDE), nullable=False),
    Column("back", String(LONGEST_SIDE), nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("made_at", Instant, nullable=False),
    Column("updated_at", Instant, nullable=False),
)
