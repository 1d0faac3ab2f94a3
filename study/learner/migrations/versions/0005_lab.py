"""The lab's files, choices and models."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _learner_id(table: str) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_learner_id")
    return sa.Column("learner_id", sa.Integer, learner, nullable=False)


def _of_file(table: str) -> sa.ForeignKeyConstraint:
    file = ["lab_files.learner_id", "lab_files.id"]
    return sa.ForeignKeyConstraint(["learner_id", "file_id"], file, name=f"fk_{table}_file_id")


def upgrade() -> None:
    op.create_table(
        "lab_files",
        _learner_id("lab_files"),
        sa.Column("id", sa.String(32)),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("name", sa.String(200), nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "id", name="pk_lab_files"),
    )
    op.create_table(
        "lab_choices",
        _learner_id("lab_choices"),
        sa.Column("file_id", sa.String(32)),
        sa.Column("encoding", sa.String),
        sa.Column("sheet", sa.String(200)),
        sa.Column("header_row", sa.Integer),
        sa.Column("decimal", sa.String),
        sa.Column("missing", sa.JSON, nullable=False),
        sa.Column("kinds", sa.JSON, nullable=False),
        sa.Column("bases", sa.JSON, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "file_id", name="pk_lab_choices"),
        _of_file("lab_choices"),
    )
    op.create_table(
        "lab_models",
        _learner_id("lab_models"),
        sa.Column("file_id", sa.String(32)),
        sa.Column("id", sa.String(32)),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("formula", sa.String, nullable=False),
        sa.Column("family", sa.String, nullable=False),
        sa.Column("link", sa.String),
        sa.Column("weights", sa.String),
        sa.Column("power", sa.Double),
        sa.Column("k", sa.Double),
        sa.Column("dispersion", sa.Double),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "file_id", "id", name="pk_lab_models"),
        _of_file("lab_models"),
    )
