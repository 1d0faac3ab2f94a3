"""Opens the progress database, brings its schema up to date, and hands out transactions."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError

from study.learner import migrations

FILE_NAME = "progress.sqlite3"
SOLE_LEARNER = 1  # the first migration makes this row


class StorageError(Exception):
    """Progress cannot be read or written. The message is a sentence for a terminal."""


@dataclass(frozen=True)
class Records:
    """One learner's rows, inside one transaction."""

    connection: Connection
    learner_id: int


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # SQLite writes its journal here
        except OSError as error:
            raise StorageError(
                f"Cannot write to the data folder {folder} ({error.strerror}). "
                "Choose another with --data-dir."
            ) from None
        self._engine = create_engine(URL.create("sqlite", database=str(self.path)))
        event.listen(self._engine, "connect", _configure)
        try:
            self._migrate()
        except DatabaseError as error:
            raise StorageError(
                f"Cannot use the progress file {self.path} ({error.orig}). "
                "It has been left as it was."
            ) from None
        finally:
            self.close()  # the migration's connection has foreign keys off

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, learner_id: int, *, write: bool = False) -> Iterator[Records]:
        """Commits on leaving the block, or rolls everything back."""
        try:
            with self._engine.begin() as connection:
                # A read that later turns into a write would fail at once if another came between.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield Records(connection, learner_id)
        except OperationalError as error:
            raise StorageError(f"Cannot use {self.path} ({error.orig}).") from error

    def _migrate(self) -> None:
        with self._engine.begin() as connection:
            # A migration may rebuild a table, which must not take its children with it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            revision = migrations.revision_of(connection)
            if revision == migrations.REVISIONS[-1]:
                return
            if revision and revision not in migrations.REVISIONS:
                raise StorageError(
                    f"The progress in {self.path} was saved by a newer GLM Study. "
                    "Update GLM Study to open it; nothing has been changed."
                )
            migrations.upgrade(connection)
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(f"{self.path} is damaged: a row refers to one that is gone.")


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we issue BEGIN ourselves; the driver skips it for DDL
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
