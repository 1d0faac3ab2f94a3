"""The `glm-study` command."""

import argparse
import os
import sys
from io import TextIOWrapper

from study.commands import accounts, anki, backups, check, fit, progress, serve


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
    for command in (fit, anki, progress, backups, accounts, check):
        command.add_to(commands)
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as with `| head`. Python would flush again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
