"""`glm-study check`: validates the course's content."""

import argparse
import sys
from pathlib import Path

from study.commands import Commands
from study.files import CONTENT


def add_to(commands: Commands) -> None:
    check = commands.add_parser("check", help="validate the course's content")
    check.add_argument("folder", nargs="?", type=Path, default=CONTENT, help="default: the app's")
    check.set_defaults(run=_check)


def _check(arguments: argparse.Namespace) -> None:
    from study.course.check import check_content

    if not any(arguments.folder.glob("*/chapter.toml")):
        sys.exit(f"There is no course in {arguments.folder}: no folder there has a chapter.toml.")
    if problems := check_content(arguments.folder):
        sys.exit("\n".join([*problems, f"Problems found: {len(problems)}."]))
    print("The content is in order.")
