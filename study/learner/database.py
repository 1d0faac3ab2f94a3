"""Opens the progress database, brings its schema up to date, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, event, exc

from study.learner import migrations
from study.learner.backups import Backups
from study.learner.failure import StorageError
from study.learner.postgresql import Postgresql
from study.learner.sqlite import Sqlite
from study.learner.storable import storable, storable_json

SOLE_LEARNER = 1  # the first migration makes this row


@dataclass(frozen=True)
class Records:
    """One learner's rows, inside one transaction."""

    connection: Connection
    learner_id: int


class Database:
    def __init__(self, place: Path | str) -> None:
        """`place` is the data folder of an SQLite file, or the URL of a PostgreSQL database."""
        self._kind = Sqlite(place) if isinstance(place, Path) else Postgresql(place)
        self.path: Path | None = self._kind.path
        self.backups: Backups | None = self._kind.backups
        self.name = self._kind.name  # for messages, and so without the password
        self._engine = self._kind.create_engine(hide_parameters=True, json_serializer=storable_json)
        event.listen(self._engine, "before_cursor_execute", _make_storable, retval=True)
        try:
            self._migrate()
        except exc.DBAPIError as error:
            raise StorageError(f"{self._cannot_use(error)} It has been left as it was.") from None
        finally:
            self.close()  # the migration's connection may have foreign keys off

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, learner_id: int, *, write: bool = False) -> Iterator[Records]:
        """Commits on leaving the block, or rolls back. One learner's writes take turns."""
        with self._begin(learner_id, write) as connection:
            yield Records(connection, learner_id)

    @contextmanager
    def shared_transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """For what belongs to no one learner, such as signing in. These writes take turns too."""
        with self._begin(None, write) as connection:
            yield connection

    @contextmanager
    def _begin(self, learner_id: int | None, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if write:
                    self._kind.begin_writing(connection, learner_id)
                else:
                    self._kind.begin_reading(connection)
                yield connection
        except (exc.IntegrityError, exc.ProgrammingError, exc.DataError):
            raise  # the statement is at fault, not the storage
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise StorageError(self._cannot_use(error)) from error

    def _cannot_use(self, error: Exception) -> str:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        return f"Cannot use {self.name} ({cause})."

    def _migrate(self) -> None:
        with self._engine.begin() as connection:
            self._kind.begin_migrating(connection)  # of several that start at once, one migrates
            revision = migrations.revision_of(connection)
            if revision == migrations.REVISIONS[-1]:
                return
            if revision and revision not in migrations.REVISIONS:
                raise StorageError(
                    f"What is in {self.name} was saved by a newer GLM Study. "
                    "Update GLM Study to open it; nothing has been changed."
                )
            if revision and self.backups:
                self.backups.make("before-upgrade", datetime.now(UTC))
            migrations.upgrade(connection)
            self._kind.check_migrated(connection)


def _make_storable(
    _connection: Connection, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    return statement, storable(parameters)
