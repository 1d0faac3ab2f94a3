"""Tries at each part of an exercise, and mock exams."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _learner_id(table: str) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_learner_id")
    return sa.Column("learner_id", sa.Integer, learner, nullable=False)


def upgrade() -> None:
    op.create_table(
        "tries",
        _learner_id("tries"),
        sa.Column("exercise_id", sa.String),
        sa.Column("seed", sa.BigInteger),
        sa.Column("part_id", sa.String),
        sa.Column("number", sa.Integer),
        sa.Column("marks", sa.Integer, nullable=False),
        sa.Column("out_of", sa.Integer, nullable=False),
        sa.Column("slip", sa.String),
        sa.Column("self_marked", sa.Boolean, nullable=False),
        sa.Column("helped", sa.Boolean, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint(
            "learner_id", "exercise_id", "seed", "part_id", "number", name="pk_tries"
        ),
    )
    op.create_table(
        "exams",
        _learner_id("exams"),
        sa.Column("seed", sa.BigInteger),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("paper", sa.JSON, nullable=False),
        sa.Column("answers", sa.JSON, nullable=False),
        sa.Column("marks", sa.Integer),
        sa.Column("self_marks", sa.Integer),
        sa.Column("out_of", sa.Integer, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "seed", name="pk_exams"),
    )
