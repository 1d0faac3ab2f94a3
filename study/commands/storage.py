"""Where progress is kept: the options that say so, and opening it."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from study.commands import Commands

if TYPE_CHECKING:
    from study.learner import Database


def add_command(
    commands: Commands, name: str, action: Callable[[argparse.Namespace], None], purpose: str
) -> argparse.ArgumentParser:
    """A command that works on stored progress. If storage fails, it ends with a sentence."""

    def run(arguments: argparse.Namespace) -> None:
        from study.learner import StorageError

        try:
            action(arguments)
        except StorageError as error:
            sys.exit(str(error))

    parser = commands.add_parser(name, help=purpose, description=purpose)
    add_storage_options(parser)
    parser.set_defaults(run=run)
    return parser


def add_storage_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        default=argparse.SUPPRESS,  # so that it may stand before the command's name or after it
        help="where progress is kept; default $GLM_STUDY_DATA_DIR, or your user data folder",
    )
    parser.add_argument(
        "--database-url",
        metavar="URL",
        default=argparse.SUPPRESS,
        help="keep it in PostgreSQL instead: postgresql://USER:PASSWORD@HOST/DATABASE; "
        "default $GLM_STUDY_DATABASE_URL, which keeps the password out of the process list",
    )


def data_folder(arguments: argparse.Namespace) -> Path:
    folder = (
        getattr(arguments, "data_dir", None)
        or os.environ.get("GLM_STUDY_DATA_DIR")
        or user_data_path("glm-study", False)
    )
    return Path(folder).expanduser().absolute()


def database_url(arguments: argparse.Namespace) -> str | None:
    return getattr(arguments, "database_url", None) or os.environ.get("GLM_STUDY_DATABASE_URL")


def open_database(arguments: argparse.Namespace) -> "Database":
    """The progress that the options name, or else an exit with a sentence that says why not."""
    from study import learner

    try:
        return learner.Database(database_url(arguments) or data_folder(arguments))
    except learner.StorageError as error:
        sys.exit(str(error))
