"""Dated copies of the whole SQLite file, in a folder beside it."""

import logging
import re
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from study.learner.failure import StorageError

DAILY = "daily"
LOCK_WAIT = 30  # seconds
# Of the daily backups, the latest is kept from each of so many days, weeks and months.
PERIODS_KEPT = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 6}
KEPT_FOR_EACH_OCCASION = 5
# Lab files can make backups large. Past this many bytes, only the latest few are sure to stay.
ROOM, ALWAYS_KEPT = 10**9, 3

_STAMP = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)-([a-z-]+)\.sqlite3")


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    occasion: str
    size: int


class Backups:
    def __init__(self, live: Path) -> None:
        self.live = live
        self.folder = live.parent / "backups"
        self.failing = False  # whether the last try at a daily backup failed

    def latest_first(self) -> list[Backup]:
        found = []
        for path in self.folder.glob("*.sqlite3"):
            # Another process may be thinning them, and other files are not ours to count.
            with suppress(FileNotFoundError, ValueError):
                if name := _NAME.fullmatch(path.name):
                    made_at = datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC)
                    found.append(Backup(path, made_at, name[2], path.stat().st_size))
        return sorted(found, key=lambda backup: backup.made_at, reverse=True)

    def make(self, occasion: str, now: datetime) -> Path:
        """Copies what is committed, so it may be called in a transaction that has yet to write."""
        with closing(sqlite3.connect(self.live, LOCK_WAIT)) as source:
            path = self.make_from(source, occasion, now)
        self._thin(spare=path)
        return path

    def make_from(self, source: sqlite3.Connection, occasion: str, now: datetime) -> Path:
        try:
            with self.scratch_folder() as scratch:  # so that half a backup never has a name
                with closing(sqlite3.connect(scratch / "copy")) as copy:
                    source.backup(copy)
                    check_sound(copy)  # damage must not push the sound backups out
                return (scratch / "copy").replace(self.free_path(occasion, now))
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"Cannot make a backup in {self.folder} ({error}).") from error

    def make_if_due(self, now: datetime) -> None:
        """One a day, unless nothing has changed since the last."""
        dailies = [backup for backup in self.latest_first() if backup.occasion == DAILY]
        if any(backup.made_at.date() == now.astimezone(UTC).date() for backup in dailies):
            return
        if not dailies or dailies[0].path.stat().st_mtime <= self.live.stat().st_mtime:
            self.make(DAILY, now)

    def try_daily(self, now: datetime) -> None:
        """A failure is reported, and stops no one from studying."""
        try:
            self.make_if_due(now)
            self.failing = False
        except (StorageError, OSError) as error:
            self.failing = True
            logging.getLogger(__name__).error("%s It will be tried again in an hour.", error)

    def keep_daily(self) -> None:
        """For as long as this process runs."""
        arguments = partial(datetime.now, UTC), time.sleep
        threading.Thread(target=self.check_hourly, args=arguments, daemon=True).start()

    def check_hourly(self, clock: Callable[[], datetime], wait: Callable[[float], None]) -> None:
        while True:
            self.try_daily(clock())
            wait(3600)

    def free_path(self, occasion: str, now: datetime) -> Path:
        """No two share a second, so that their names give their order."""
        moment = now.astimezone(UTC).replace(microsecond=0)
        for backup in reversed(self.latest_first()):
            if moment <= backup.made_at < moment + timedelta(minutes=1):
                moment = backup.made_at + timedelta(seconds=1)
        return self.folder / f"{moment:{_STAMP}}-{occasion}.sqlite3"

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="unfinished-", dir=self.folder) as scratch:
            yield Path(scratch)

    def _thin(self, spare: Path) -> None:
        backups = self.latest_first()
        # With the clock put back, the one just made may look like the oldest.
        kept = {backup.path for backup in worth_keeping(backups)} | {spare}
        for backup in backups:
            if backup.path not in kept:
                with suppress(OSError):  # it is in use, and can go next time
                    backup.path.unlink()
        for left_by_a_kill in self.folder.glob("unfinished-*"):
            with suppress(OSError):
                if time.time() - left_by_a_kill.stat().st_mtime > 3600:
                    shutil.rmtree(left_by_a_kill)


def worth_keeping(latest_first: Sequence[Backup]) -> list[Backup]:
    """Periods with no backup do not count, so a long break from studying costs none."""
    kept: set[Backup] = set()
    for occasion in {backup.occasion for backup in latest_first}:
        alike = [backup for backup in latest_first if backup.occasion == occasion]
        if occasion != DAILY:
            kept.update(alike[:KEPT_FOR_EACH_OCCASION])
            continue
        for period, count in PERIODS_KEPT.items():
            latest_of_each = {backup.made_at.strftime(period): backup for backup in reversed(alike)}
            kept.update(list(latest_of_each.values())[-count:])
    in_order = [backup for backup in latest_first if backup in kept]
    while len(in_order) > ALWAYS_KEPT and sum(backup.size for backup in in_order) > ROOM:
        in_order.pop()
    return in_order


def check_sound(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("the database is damaged")
