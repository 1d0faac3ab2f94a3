"""`glm-study anki`: writes the cards as an Anki deck."""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

from study.commands import Commands
from study.commands.files import write_whole
from study.commands.storage import add_command, open_database
from study.commands.whose import add_learner_option, chosen_learner
from study.files import LANGUAGES


def add_to(commands: Commands) -> None:
    purpose = "write the course's cards and your own as a deck for Anki"
    anki = add_command(commands, "anki", _export, purpose)
    anki.add_argument("file", type=Path, metavar="FILE.apkg")
    anki.add_argument("--lang", choices=LANGUAGES, default="en", help="default: en")
    add_learner_option(anki)


def _export(arguments: argparse.Namespace) -> None:
    from study import course
    from study.course.anki import anki_package
    from study.learner.own_cards import load_own_cards

    path = arguments.file
    if path.suffix.lower() != ".apkg":
        sys.exit(f"Anki opens only a file whose name ends in .apkg, and {path} does not.")
    database = open_database(arguments)
    with database.transaction(chosen_learner(database, arguments)) as records:
        own = load_own_cards(records)
    write_whole(path, anki_package(course.load(), own, arguments.lang, datetime.now(UTC)))
    print(
        f"Wrote {path}. Cards of the course: {len(course.load().cards)}; your own: {len(own)}.\n"
        "In Anki, choose File, then Import."
    )
