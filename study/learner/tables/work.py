"""Work on derivations, exercises and mock exams."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    UniqueConstraint,
)

from study.files import LANGUAGES
from study.learner.tables.base import Instant, learner_id_column, metadata

# Work on one derivation, or on one seed of an exercise.
attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    learner_id_column(),
    Column("kind", String, nullable=False, info={"among": ("derivation", "guided", "exercise")}),
    Column("task_id", String, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("numbers", JSON, nullable=False, info={"shape": dict[str, Any]}),
    Column("draft", JSON, nullable=False, info={"shape": dict[str, str]}),
    Column("hints", Integer, nullable=False),  # how many; for an exercise, a bit for each part
    Column("solution_seen", Boolean, nullable=False),
    Column("updated_at", Instant, nullable=False),
    UniqueConstraint("learner_id", "kind", "task_id", "seed"),
)

# Each set of answers that was checked, only ever added to.
submissions = Table(
    "submissions",
    metadata,
    learner_id_column(),
    Column("attempt_id", ForeignKey("attempts.id"), primary_key=True),
    Column("number", Integer, primary_key=True),  # counts from 1 for each attempt
    Column("answers", JSON, nullable=False, info={"shape": dict[str, str]}),
    Column("marks", Integer, nullable=False),
    Column("out_of", Integer, nullable=False),
    Column("self_marked", Boolean, nullable=False),
    Column("helped", Boolean, nullable=False),
    Column("made_at", Instant, nullable=False),
)

# Each answer to a part of an exercise that earned or lost marks, only ever added to.
tries = Table(
    "tries",
    metadata,
    learner_id_column(primary_key=True),
    Column("exercise_id", String, primary_key=True),
    Column("seed", BigInteger, primary_key=True),
    Column("part_id", String, primary_key=True),
    Column("number", Integer, primary_key=True),  # counts from 1 for each part
    Column("marks", Integer, nullable=False),
    Column("out_of", Integer, nullable=False),
    Column("slip", String),
    Column("self_marked", Boolean, nullable=False),
    Column("helped", Boolean, nullable=False),
    Column("made_at", Instant, nullable=False),
)

# A mock exam. It holds its questions' numbers, and its marks once it is handed in.
exams = Table(
    "exams",
    metadata,
    learner_id_column(primary_key=True),
    Column("seed", BigInteger, primary_key=True),
    Column("language", String, nullable=False, info={"among": LANGUAGES}),
    Column("paper", JSON, nullable=False, info={"shape": list[list[dict[str, Any]]]}),
    Column("answers", JSON, nullable=False, info={"shape": dict[str, str]}),
    Column("marks", Integer),
    Column("self_marks", Integer),
    Column("out_of", Integer, nullable=False),
    Column("started_at", Instant, nullable=False),
    Column("finished_at", Instant),
    Column("updated_at", Instant, nullable=False),
)
