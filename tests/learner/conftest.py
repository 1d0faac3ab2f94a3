import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import select

from study import course
from study.learner import Database
from study.learner.tables import metadata
from study.learner.transfer.changes import import_progress
from study.learner.transfer.reading import read_export
from study.learner.transfer.writing import export_progress

NOW = datetime(2027, 3, 1, 18, tzinfo=UTC)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    """Every test here that uses a database runs on both."""
    return request.param


class Machine:
    """One learner in one database."""

    def __init__(self, database, learner_id=1):
        self.database, self.learner_id = database, learner_id

    def do(self, change, *arguments):
        with self.database.transaction(self.learner_id, write=True) as records:
            return change(records, *arguments)

    def export(self):
        return self.do(export_progress, NOW)

    def take(self, content):
        theirs = read_export(content, course.load())
        return self.do(import_progress, theirs.progress, self.database.backups, NOW)

    def table(self, name):
        return json.loads(self.export())["tables"][name]

    def rows(self):
        """Straight from the database, so that no fault in the export can hide a change."""
        with self.database.shared_transaction() as connection:
            queries = {
                name: select(table).filter_by(learner_id=self.learner_id)
                for name, table in metadata.tables.items()
                if "learner_id" in table.c
            }
            found = {name: connection.execute(query).all() for name, query in queries.items()}
        return {name: sorted(rows, key=repr) for name, rows in found.items() if rows}


@pytest.fixture
def machine():
    return Machine


@pytest.fixture
def here(database):
    return Machine(database)


@pytest.fixture
def there(new_place):
    other = Database(new_place("there"))
    yield Machine(other)
    other.close()


@pytest.fixture(scope="session")
def sample():
    """An export in version 1 of the format, with a row in every table. It must always import."""
    return (Path(__file__).parent / "cases" / "export-v1.json").read_bytes()
