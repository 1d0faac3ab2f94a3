"""Learners, reading, flashcards and attempts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _learner_id(table: str) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_learner_id")
    return sa.Column("learner_id", sa.Integer, learner, nullable=False)


def upgrade() -> None:
    learners = op.create_table(
        "learners", sa.Column("id", sa.Integer), sa.PrimaryKeyConstraint("id", name="pk_learners")
    )
    op.execute(learners.insert())  # the one who needs no sign-in
    op.create_table(
        "readings",
        _learner_id("readings"),
        sa.Column("section_id", sa.String),
        sa.Column("passage", sa.String, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "section_id", name="pk_readings"),
    )
    op.create_table(
        "reviews",
        _learner_id("reviews"),
        sa.Column("card_id", sa.String),
        sa.Column("version", sa.Integer),
        sa.Column("grade", sa.Integer),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "card_id", "version", name="pk_reviews"),
    )
    op.create_table(
        "cards",
        _learner_id("cards"),
        sa.Column("card_id", sa.String),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("stability", sa.Double),
        sa.Column("difficulty", sa.Double),
        sa.Column("last_day", sa.Date),
        sa.Column("due_day", sa.Date),
        sa.Column("reviewed_at", sa.DateTime),
        sa.PrimaryKeyConstraint("learner_id", "card_id", name="pk_cards"),
    )
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer),
        _learner_id("attempts"),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("task_id", sa.String, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("numbers", sa.JSON, nullable=False),
        sa.Column("draft", sa.JSON, nullable=False),
        sa.Column("hints", sa.Integer, nullable=False),
        sa.Column("solution_seen", sa.Boolean, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_attempts"),
        sa.UniqueConstraint(
            "learner_id", "kind", "task_id", "seed", name="uq_attempts_learner_id_kind_task_id_seed"
        ),
    )
    op.create_table(
        "submissions",
        _learner_id("submissions"),
        sa.Column(
            "attempt_id", sa.Integer, sa.ForeignKey("attempts.id", name="fk_submissions_attempt_id")
        ),
        sa.Column("number", sa.Integer),
        sa.Column("answers", sa.JSON, nullable=False),
        sa.Column("marks", sa.Integer, nullable=False),
        sa.Column("out_of", sa.Integer, nullable=False),
        sa.Column("self_marked", sa.Boolean, nullable=False),
        sa.Column("helped", sa.Boolean, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("attempt_id", "number", name="pk_submissions"),
    )
