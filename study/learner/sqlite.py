"""What is particular to keeping progress in one SQLite file."""

import sqlite3
from pathlib import Path
from secrets import token_hex
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from study.learner.backups import LOCK_WAIT, Backups
from study.learner.failure import StorageError

FILE_NAME = "progress.sqlite3"


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.backups = Backups(self.path)
        self.name = f"the progress file {self.path}"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite writes its journal here. On Windows, tempfile would retry a refusal for ever.
            trial = folder / f"trial-{token_hex(8)}"
            trial.touch(exist_ok=False)
            trial.unlink()
        except OSError as error:
            raise StorageError(
                f"Cannot write to the data folder {folder} ({error.strerror}). "
                "Choose another with --data-dir."
            ) from None

    def create_engine(self, **options: Any) -> Engine:
        url = URL.create("sqlite", database=str(self.path))
        engine = create_engine(url, connect_args={"timeout": LOCK_WAIT}, **options)
        event.listen(engine, "connect", _configure)
        return engine

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def begin_writing(self, connection: Connection, learner_id: int | None) -> None:
        # A read that later turns into a write would fail at once if another came between.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def begin_migrating(self, connection: Connection) -> None:
        # A migration may rebuild a table, which must not take its children with it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        self.begin_writing(connection, None)

    def check_migrated(self, connection: Connection) -> None:
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageError(f"{self.path} is damaged: a row refers to one that is gone.")


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we issue BEGIN ourselves; the driver skips it for DDL
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
