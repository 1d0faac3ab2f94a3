"""Copies of a learner's progress, so that an import or a reset can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    learner = sa.ForeignKey("learners.id", name="fk_copies_learner_id")
    op.create_table(
        "copies",
        sa.Column("learner_id", sa.Integer, learner),
        sa.Column("number", sa.Integer),
        sa.Column("occasion", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "number", name="pk_copies"),
    )
