"""The schema. Any change here needs a migration in migrations/versions."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData(
    # SQLite can alter only the constraints that have names.
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)


class Instant(TypeDecorator[datetime]):
    """A moment, stored and returned in UTC; SQLite itself would drop the offset."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _learner_id(primary_key: bool = False) -> Column[int]:
    return Column("learner_id", ForeignKey("learners.id"), primary_key=primary_key, nullable=False)


learners = Table("learners", metadata, Column("id", Integer, primary_key=True))

readings = Table(
    "readings",
    metadata,
    _learner_id(primary_key=True),
    Column("section_id", String, primary_key=True),
    Column("passage", String, nullable=False),  # where the reader last was
    Column("finished", Boolean, nullable=False),
    Column("updated_at", Instant, nullable=False),
)

# The record of flashcard answers, only ever added to. A row with no grade is an undo.
reviews = Table(
    "reviews",
    metadata,
    _learner_id(primary_key=True),
    Column("card_id", String, primary_key=True),
    Column("version", Integer, primary_key=True),  # counts from 1 for each card
    Column("grade", Integer),
    Column("day", Date, nullable=False),
    Column("made_at", Instant, nullable=False),
)

# What replaying a card's reviews gives. All but the version is null once they are all undone.
cards = Table(
    "cards",
    metadata,
    _learner_id(primary_key=True),
    Column("card_id", String, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("stability", Double),
    Column("difficulty", Double),
    Column("last_day", Date),
    Column("due_day", Date),
    Column("reviewed_at", Instant),
)

# Work on one derivation, or on one seed of an exercise.
attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    _learner_id(),
    Column("kind", String, nullable=False),
    Column("task_id", String, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("numbers", JSON, nullable=False),
    Column("draft", JSON, nullable=False),
    Column("hints", Integer, nullable=False),
    Column("solution_seen", Boolean, nullable=False),
    Column("updated_at", Instant, nullable=False),
    UniqueConstraint("learner_id", "kind", "task_id", "seed"),
)

# Each set of answers that was checked, only ever added to.
submissions = Table(
    "submissions",
    metadata,
    _learner_id(),
    Column("attempt_id", ForeignKey("attempts.id"), primary_key=True),
    Column("number", Integer, primary_key=True),  # counts from 1 for each attempt
    Column("answers", JSON, nullable=False),
    Column("marks", Integer, nullable=False),
    Column("out_of", Integer, nullable=False),
    Column("self_marked", Boolean, nullable=False),
    Column("helped", Boolean, nullable=False),
    Column("made_at", Instant, nullable=False),
)
