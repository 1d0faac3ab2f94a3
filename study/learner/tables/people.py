"""Who the learners are."""

from sqlalchemy import (
    Column,
    Integer,
    Table,
)

from study.learner.tables.base import metadata

learners = Table("learners", metadata, Column("id", Integer, primary_key=True))
