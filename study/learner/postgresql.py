"""What is particular to keeping progress in PostgreSQL, behind any number of processes."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from study.learner.failure import StorageError

OUR_LOCKS = 0x474C4D  # "GLM", to keep clear of any other program's advisory locks
# Each statement after the lock must see what its last holder wrote, whatever the server's default.
BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED"


class Postgresql:
    path = None
    backups = None  # they are pg_dump's job

    def __init__(self, url: str) -> None:
        self._url = _parse(url)
        host = self._url.host or self._url.query.get("host") or "this computer"
        self.name = f"the PostgreSQL database {self._url.database or '(unnamed)'} at {host}"

    def create_engine(self, **options: Any) -> Engine:
        # With autocommit the driver leaves BEGIN to us. A ping replaces connections that a restart
        # of the database has cut.
        settings = {"autocommit": True, "client_encoding": "utf8"}
        try:
            return create_engine(
                self._url, connect_args=settings, pool_pre_ping=True, pool_size=16, **options
            )
        except ImportError:
            raise StorageError(
                "PostgreSQL needs the psycopg package. Install it with: "
                'pip install "psycopg[binary]" (it is GLM Study\'s "class" extra).'
            ) from None

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def begin_writing(self, connection: Connection, learner_id: int | None) -> None:
        connection.exec_driver_sql(
            f"{BEGIN_WRITING}; SET LOCAL lock_timeout = '30s'; "
            f"SELECT pg_advisory_xact_lock({OUR_LOCKS}, {learner_id or 0:d})"
        )

    def begin_migrating(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"{BEGIN_WRITING}; SELECT pg_advisory_xact_lock({OUR_LOCKS})")

    def check_migrated(self, connection: Connection) -> None:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise StorageError(
                f"Cannot keep Hebrew in {self.name}: its encoding is {encoding}. "
                "Make it with: createdb --encoding UTF8 --template template0"
            )


def _parse(text: str) -> URL:
    """No message quotes the text, as it may hold a password."""
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # After a second @, the end of the password would be taken for the host, and printed.
    if not url or url.get_backend_name() not in ("postgresql", "postgres") or text.count("@") > 1:
        raise StorageError(
            "The database URL should look like postgresql://USER:PASSWORD@HOST/DATABASE. "
            "In a password, write @ as %40."
        )
    return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "5", **url.query})
