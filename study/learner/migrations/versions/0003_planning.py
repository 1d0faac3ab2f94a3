"""The study plan, suspended cards, and how each card stood before its last day."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _learner_id(table: str) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_learner_id")
    return sa.Column("learner_id", sa.Integer, learner, nullable=False)


def upgrade() -> None:
    op.create_table(
        "plans",
        _learner_id("plans"),
        sa.Column("exam_day", sa.Date),
        sa.Column("new_a_day", sa.Integer, nullable=False),
        sa.Column("weekdays_off", sa.JSON, nullable=False),
        sa.Column("holidays", sa.String),
        sa.Column("breaks", sa.JSON, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", name="pk_plans"),
    )
    op.create_table(
        "suspensions",
        _learner_id("suspensions"),
        sa.Column("card_id", sa.String),
        sa.Column("suspended", sa.Boolean, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "card_id", name="pk_suspensions"),
    )
    op.create_index("ix_reviews_learner_id_day", "reviews", ["learner_id", "day"])
    op.add_column("cards", sa.Column("earlier_last_day", sa.Date))
    op.add_column("cards", sa.Column("earlier_due_day", sa.Date))
    # These two only share out the work of last_day itself, so close values will do: the log's
    # previous day, and a card that was answered on the day it fell due.
    op.execute(
        """UPDATE cards SET earlier_last_day = (
            SELECT max(day) FROM reviews
            WHERE reviews.learner_id = cards.learner_id AND reviews.card_id = cards.card_id
            AND reviews.day < cards.last_day
        )"""
    )
    op.execute("UPDATE cards SET earlier_due_day = last_day WHERE earlier_last_day IS NOT NULL")
