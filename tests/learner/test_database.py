from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from study.learner import migrations
from study.learner.reading import Reading, load_readings, save_reading
from study.learner.tables import metadata
from study.learner.tables.people import learners

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def test_the_migrations_build_exactly_the_schema(database):
    with database.transaction(1) as records:
        assert compare_metadata(MigrationContext.configure(records.connection), metadata) == []
        assert migrations.revision_of(records.connection) == migrations.REVISIONS[-1]


def test_every_row_belongs_to_a_learner_who_exists(database):
    for table in set(metadata.tables.values()) - {learners}:
        assert not table.c.learner_id.nullable
    with pytest.raises(IntegrityError), database.transaction(99, write=True) as records:
        save_reading(records, "1", Reading("1", True), NOW)


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.transaction(1, write=True) as records:
        save_reading(records, "1", Reading("1", True), NOW)
        raise ZeroDivisionError
    with database.transaction(1) as records:
        assert load_readings(records) == {}
