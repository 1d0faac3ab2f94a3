"""Commands that export, import and reset one learner's progress. The app may be running."""

import argparse
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from study.commands import Commands
from study.commands.files import read_up_to, write_whole
from study.commands.storage import add_command, open_database
from study.commands.whose import add_learner_option, chosen_learner
from study.files import LOCALES

if TYPE_CHECKING:
    from study.learner.database import Records
    from study.notation.reason import Reason

UNDO = "To undo this, open “Your data” in the app."


def add_to(commands: Commands) -> None:
    add = partial(add_command, commands)
    export = add("export", _export, "write all your progress to a file")
    export.add_argument("file", type=Path, metavar="FILE.json")
    import_ = add("import", _import, "add the progress in an exported file to yours")
    import_.add_argument("file", type=Path, metavar="FILE.json")
    reset = add("reset", _reset, "clear your progress and start again")
    reset.add_argument("--yes", action="store_true", help="confirm")
    for parser in (export, import_, reset):
        add_learner_option(parser)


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

    content = read_up_to(arguments.file, SIZE_LIMIT + 1)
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


def _summary(records: "Records") -> str:
    from study.learner.transfer.summary import load_summary

    counts = vars(load_summary(records)).items()
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts)


def _in_english(reason: "Reason") -> str:
    import polib

    catalogue = polib.pofile(str(LOCALES / "en" / "reasons" / "data.po"))
    return {entry.msgid: entry.msgstr for entry in catalogue}[reason.code].format(**reason.values)
