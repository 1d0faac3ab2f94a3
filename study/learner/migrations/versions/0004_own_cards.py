"""Learners' own cards."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    learner = sa.ForeignKey("learners.id", name="fk_own_cards_learner_id")
    op.create_table(
        "own_cards",
        sa.Column("learner_id", sa.Integer, learner, nullable=False),
        sa.Column("card_id", sa.String(40)),
        sa.Column("section", sa.String),
        sa.Column("form", sa.String, nullable=False),
        sa.Column("front", sa.String(2000), nullable=False),
        sa.Column("back", sa.String(2000), nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "card_id", name="pk_own_cards"),
    )
