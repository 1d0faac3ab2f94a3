"""Exams, planning, learners' own cards, the lab, accounts, and copies to go back to."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_tries_and_exams()
    _add_planning()
    _add_own_cards()
    _add_lab()
    _add_accounts()
    _add_copies()


def _learner_id(table: str, column: str = "learner_id", nullable: bool = False) -> sa.Column[int]:
    learner = sa.ForeignKey("learners.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Integer, learner, nullable=nullable)


def _of_file(table: str) -> sa.ForeignKeyConstraint:
    file = ["lab_files.learner_id", "lab_files.id"]
    return sa.ForeignKeyConstraint(["learner_id", "file_id"], file, name=f"fk_{table}_file_id")


def _add_tries_and_exams() -> None:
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


def _add_planning() -> None:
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


def _add_own_cards() -> None:
    op.create_table(
        "own_cards",
        _learner_id("own_cards"),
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


def _add_lab() -> None:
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


def _add_accounts() -> None:
    op.create_table(
        "accounts",
        _learner_id("accounts"),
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
        _learner_id("sessions"),
        sa.Column("renewed_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_sessions"),
    )
    op.create_table(
        "invitations",
        sa.Column("code", sa.String),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("places", sa.Integer, nullable=False),
        _learner_id("invitations", "for_learner", nullable=True),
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


def _add_copies() -> None:
    op.create_table(
        "copies",
        _learner_id("copies"),
        sa.Column("number", sa.Integer),
        sa.Column("occasion", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("learner_id", "number", name="pk_copies"),
    )
