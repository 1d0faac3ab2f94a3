"""Accounts, their sessions, invitations and failed attempts."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _learner(table: str, column: str, nullable: bool = False) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Integer, learner, nullable=nullable)


def upgrade() -> None:
    op.create_table(
        "accounts",
        _learner("accounts", "learner_id"),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("name_key", sa.String, nullable=False),
        sa.Column("password_hash", sa.String, nullable=False),
        sa.Column("joined_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", name="pk_accounts"),
        sa.UniqueConstraint("name_key", name="uq_accounts_name_key"),
    )
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.String),
        _learner("sessions", "learner_id"),
        sa.Column("renewed_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_sessions"),
    )
    op.create_table(
        "invitations",
        sa.Column("code", sa.String),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("places", sa.Integer, nullable=False),
        _learner("invitations", "for_learner", nullable=True),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_invitations"),
        sa.UniqueConstraint("token", name="uq_invitations_token"),
    )
    op.create_table(
        "failures",
        sa.Column("id", sa.String),
        sa.Column("target", sa.String, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_failures"),
    )
