"""Puts a backup in the place of the SQLite file, whatever state that file is in."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path, PurePath
from urllib.parse import quote

from study.learner import migrations
from study.learner.backups import LOCK_WAIT, Backups, check_sound
from study.learner.database import Database
from study.learner.failure import StorageError
from study.learner.sqlite import FILE_NAME


def restore(backups: Backups, chosen: Path, now: datetime) -> Path | None:
    """Returns where the progress that it replaced, if there was any, has been kept."""
    try:
        with backups.scratch_folder() as scratch:
            _copy_checked(chosen, scratch / FILE_NAME)
            Database(scratch).close()  # upgraded first, as a running app expects today's schema
            with closing(sqlite3.connect(scratch / FILE_NAME)) as source:
                return _replace(backups, source, now)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot restore {chosen} ({error}).") from error


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes in the path."""
    escaped = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{escaped.removeprefix('/')}?mode=ro"


def _copy_checked(chosen: Path, target: Path) -> None:
    with closing(sqlite3.connect(read_only_uri(chosen.absolute()), uri=True)) as source:
        check_sound(source)
        if not source.execute("PRAGMA table_info(reviews)").fetchone():
            raise sqlite3.DatabaseError("it is not a backup made by GLM Study")
        revision = source.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
        if revision not in migrations.REVISIONS:
            raise sqlite3.DatabaseError("it was saved by a newer GLM Study")
        with closing(sqlite3.connect(target)) as copy:
            source.backup(copy)


def _replace(backups: Backups, source: sqlite3.Connection, now: datetime) -> Path | None:
    """SQLite writes over the file in one transaction, so a running app sees all or nothing."""
    kept = _set_aside_if_damaged(backups, now)
    with closing(sqlite3.connect(backups.live, LOCK_WAIT, isolation_level=None)) as live:
        if backups.live.stat().st_size:
            # The lock is held to the end, so no answer can fall between the backup and the restore.
            live.executescript("BEGIN EXCLUSIVE; PRAGMA locking_mode = EXCLUSIVE; COMMIT")
            kept = backups.make_from(live, "before-restore", now)
        source.backup(live)
    return kept


def _set_aside_if_damaged(backups: Backups, now: datetime) -> Path | None:
    try:
        with closing(sqlite3.connect(backups.live, LOCK_WAIT)) as live:
            check_sound(live)
        return None
    except sqlite3.OperationalError:
        raise  # locked or unreadable, which is not damage
    except sqlite3.DatabaseError:
        aside = backups.free_path("damaged", now).with_suffix(".bin")
        shutil.copyfile(backups.live, aside)
        backups.live.write_bytes(b"")
        return aside
