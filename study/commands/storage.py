"""Where progress is kept: the options that say so, and opening it."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

if TYPE_CHECKING:
    from study.learner import Database


def add_storage_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        default=argparse.SUPPRESS,  # so that it may stand before the command's name or after it
        help="where progress is kept; default $GLM_STUDY_DATA_DIR, or your user data folder",
    )


def open_database(arguments: argparse.Namespace) -> "Database":
    """The progress that the options name, or else an exit with a sentence that says why not."""
    from study import learner

    folder = (
        getattr(arguments, "data_dir", None)
        or os.environ.get("GLM_STUDY_DATA_DIR")
        or user_data_path("glm-study", False)
    )
    try:
        return learner.Database(Path(folder).expanduser().absolute())
    except learner.StorageError as error:
        sys.exit(str(error))
