"""Copies a whole installation, with every learner and account, from SQLite to PostgreSQL."""

from sqlalchemy import Connection, func, select

from study.learner.database import Database
from study.learner.failure import StorageError
from study.learner.tables import metadata
from study.learner.tables.people import learners


def copy_everything(source: Database, target: Database) -> int:
    """All or nothing, and only into a database that is empty. Returns the number of rows."""
    copied = 0
    with source.shared_transaction() as old, target.shared_transaction(write=True) as new:
        if not _is_empty(new):
            raise StorageError(f"There is already progress or an account in {target.name}.")
        new.execute(learners.delete())
        for table in metadata.sorted_tables:
            at_once = 1 if table.info.get("bulky") else 5000
            for rows in old.execute(select(table)).mappings().partitions(at_once):
                new.execute(table.insert(), [dict(row) for row in rows])
                copied += len(rows)
            if (counter := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, counter.name)
                new.execute(select(func.setval(sequence, func.max(counter))))
    return copied


def _is_empty(connection: Connection) -> bool:
    counts = (select(func.count()).select_from(table) for table in metadata.sorted_tables)
    return sum(connection.execute(count).scalar_one() for count in counts) == 1  # the sole learner
