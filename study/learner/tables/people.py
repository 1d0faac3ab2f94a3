"""Who the learners are, and how they prove it. A private table is never exported or imported."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table

from study.learner.tables.base import Instant, learner_id_column, metadata

learners = Table("learners", metadata, Column("id", Integer, primary_key=True))

accounts = Table(
    "accounts",
    metadata,
    learner_id_column(primary_key=True),
    Column("name", String, nullable=False),
    Column("name_key", String, nullable=False, unique=True),  # the same however the name is typed
    Column("password_hash", String, nullable=False),
    Column("joined_at", Instant, nullable=False),
    info={"private": True},
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", String, primary_key=True),
    learner_id_column(),
    Column("renewed_at", Instant, nullable=False),
    info={"private": True},
)

invitations = Table(
    "invitations",
    metadata,
    Column("code", String, primary_key=True),  # short, to be typed
    Column("token", String, nullable=False, unique=True),  # long, for a link
    Column("places", Integer, nullable=False),  # how many more may join with it
    Column("for_learner", ForeignKey("learners.id")),  # whose progress the new account takes over
    Column("expires_at", Instant, nullable=False),
    info={"private": True},
)

# Recent wrong passwords and codes.
failures = Table(
    "failures",
    metadata,
    Column("id", String, primary_key=True),
    Column("target", String, nullable=False),
    Column("source", String, nullable=False),
    Column("made_at", Instant, nullable=False),
    info={"private": True},
)
