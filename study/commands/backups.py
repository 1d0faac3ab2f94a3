"""Commands that back up, restore and move the whole database. The app may be running."""

import argparse
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from study.commands import Commands
from study.commands.storage import add_command, data_folder, database_url

if TYPE_CHECKING:
    from study.learner.backups import Backups


def add_to(commands: Commands) -> None:
    add = partial(add_command, commands)
    add("backups", _list, "list the backups").add_argument(
        "--now", action="store_true", help="make one first"
    )
    add("restore", _restore, "go back to a backup, after backing up what is there").add_argument(
        "backup", metavar="BACKUP", help="a name from `glm-study backups`, or a file"
    )
    add("copy-to-postgresql", _copy, "copy everything in the data folder to --database-url")


def _list(arguments: argparse.Namespace) -> None:
    backups = _backups(arguments)
    if arguments.now:
        if not backups.live.exists():
            sys.exit(f"There is no progress in {backups.live.parent} to back up.")
        backups.make("on-request", datetime.now(UTC))
    if not (found := backups.latest_first()):
        print(f"There are no backups in {backups.folder} yet.")
        return
    print(f"Backups in {backups.folder}, the latest first:")
    for backup in found:
        made_at, size = backup.made_at.astimezone(), backup.size / 10**6
        print(f"  {made_at:%Y-%m-%d %H:%M} {size:7.1f} MB  {backup.path.name}")
    print("To go back to one: glm-study restore NAME")


def _restore(arguments: argparse.Namespace) -> None:
    from study.learner.restoring import restore

    backups, name = _backups(arguments), arguments.backup
    paths = backups.folder / name, backups.folder / f"{name}.sqlite3", Path(name)
    if not (chosen := next((path for path in paths if path.is_file()), None)):
        sys.exit(f"There is no backup {name}. To see them all: glm-study backups")
    kept = restore(backups, chosen, datetime.now(UTC))
    print(f"Restored {chosen.name}. If the app is open, reload its page.")
    if kept:
        print(f"What was there before is kept as {kept}")


def _copy(arguments: argparse.Namespace) -> None:
    from study.learner import Database
    from study.learner.moving import copy_everything
    from study.learner.sqlite import FILE_NAME

    folder, url = data_folder(arguments), database_url(arguments)
    if not url:
        sys.exit("Name the PostgreSQL database with --database-url or $GLM_STUDY_DATABASE_URL.")
    if not (folder / FILE_NAME).exists():
        sys.exit(f"There is no progress in {folder} to copy.")
    source, target = Database(folder), Database(url)
    count = copy_everything(source, target)
    print(f"Copied {count} rows to {target.name}. The data folder is as it was.")


def _backups(arguments: argparse.Namespace) -> "Backups":
    """Without opening the progress file, which may be the trouble."""
    from study.learner.sqlite import Sqlite

    if database_url(arguments):
        sys.exit("PostgreSQL is backed up with its own pg_dump, and restored with pg_restore.")
    return Sqlite(data_folder(arguments)).backups
