"""Commands that export, import, reset, back up and restore progress. The app may be running."""

import argparse
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from study.commands import Commands
from study.commands.saving import write_whole
from study.commands.storage import add_storage_options, data_folder, database_url, open_database
from study.commands.whose import add_learner_option, chosen_learner
from study.files import LOCALES

if TYPE_CHECKING:
    from study.learner.backups import Backups
    from study.learner.database import Records
    from study.notation.reason import Reason

Action = Callable[[argparse.Namespace], None]

UNDO = "To undo this, open “Your data” in the app."


def add_to(commands: Commands) -> None:
    def add(name: str, action: Action, purpose: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=purpose, description=purpose)
        add_storage_options(parser)
        parser.set_defaults(run=lambda arguments: _run(action, arguments))
        return parser

    export = add("export", _export, "write all your progress to a file")
    export.add_argument("file", type=Path, metavar="FILE.json")
    import_ = add("import", _import, "add the progress in an exported file to yours")
    import_.add_argument("file", type=Path, metavar="FILE.json")
    reset = add("reset", _reset, "clear your progress and start again")
    reset.add_argument("--yes", action="store_true", help="confirm")
    for parser in (export, import_, reset):
        add_learner_option(parser)
    add("backups", _list, "list the backups").add_argument(
        "--now", action="store_true", help="make one first"
    )
    add("restore", _restore, "go back to a backup, after backing up what is there").add_argument(
        "backup", metavar="BACKUP", help="a name from `glm-study backups`, or a file"
    )
    add("copy-to-postgresql", _copy, "copy everything in the data folder to --database-url")


def _run(action: Action, arguments: argparse.Namespace) -> None:
    from study.learner import StorageError

    try:
        action(arguments)
    except StorageError as error:
        sys.exit(str(error))


def _export(arguments: argparse.Namespace) -> None:
    from study.learner.transfer.writing import ROOM_FOR_FILES, export_progress, sort_out_files

    if arguments.file.suffix.lower() != ".json" and arguments.file.exists():
        sys.exit(f"{arguments.file} is there already. Give a name that ends in .json.")
    database = open_database(arguments)
    with database.transaction(chosen_learner(database, arguments)) as records:
        content, summary = export_progress(records, datetime.now(UTC)), _summary(records)
        _, left_out = sort_out_files(records)
    write_whole(arguments.file, content)
    print(f"Exported to {arguments.file}: {summary}.")
    for file in left_out:
        print(f"Left out, as lab files may take {ROOM_FOR_FILES // 10**6} MB in all: {file.name}")


def _import(arguments: argparse.Namespace) -> None:
    from study import course
    from study.learner.transfer.changes import import_progress
    from study.learner.transfer.reading import SIZE_LIMIT, read_export
    from study.notation.reason import Unreadable

    try:
        with arguments.file.open("rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        sys.exit(f"Cannot read {arguments.file} ({error.strerror}).")
    try:
        theirs = read_export(content, course.load())
        database = open_database(arguments)
        with database.transaction(chosen_learner(database, arguments), write=True) as records:
            changed = import_progress(records, theirs.progress, database.backups, datetime.now(UTC))
            summary = _summary(records)
    except Unreadable as error:
        sys.exit(f"Nothing was imported. {_in_english(error.reason)}")
    print(f"Imported. You now have: {summary}.\n{UNDO}" if changed else "Nothing in it was new.")
    if theirs.files_left_out:
        print(f"Lab files that were too large for the export: {theirs.files_left_out}.")


def _reset(arguments: argparse.Namespace) -> None:
    from study.learner.transfer.changes import reset_progress

    database = open_database(arguments)
    learner_id = chosen_learner(database, arguments)
    if not arguments.yes:
        sys.exit("This clears reading, reviews, tasks, exams and the plan. To go on, add --yes.")
    with database.transaction(learner_id, write=True) as records:
        reset_progress(records, database.backups, datetime.now(UTC))
    print(f"Progress has been reset. {UNDO}")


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


def _summary(records: "Records") -> str:
    from study.learner.transfer.summary import load_summary

    counts = vars(load_summary(records)).items()
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts)


def _in_english(reason: "Reason") -> str:
    import polib

    catalogue = polib.pofile(str(LOCALES / "en" / "reasons" / "data.po"))
    return {entry.msgid: entry.msgstr for entry in catalogue}[reason.code].format(**reason.values)
