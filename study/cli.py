"""The `glm-study` command."""

import argparse
import sys
from io import TextIOWrapper

from study.commands import accounts, anki, check, fit, progress, serve


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # on Windows, a pipe's code page may lack Hebrew
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="glm-study",
        description="Study generalised linear models. With no command, opens the app in a browser.",
    )
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (fit, anki, progress, accounts, check):
        command.add_to(commands)
    arguments = parser.parse_args()
    arguments.run(arguments)
