"""`glm-study` with no command: serves the app."""

import argparse
import gc
import os
import signal
import sys
import threading
from typing import TYPE_CHECKING

from study.commands.storage import add_storage_options, open_database

if TYPE_CHECKING:
    from flask import Flask

DEFAULT_PORT = 8765


def create_app(arguments: argparse.Namespace | None = None) -> "Flask":
    """The app on a learner's data folder, or else an exit with a sentence that says why not."""
    from study import course, web

    try:
        return web.create_app(course.load(), open_database(arguments or argparse.Namespace()))
    except course.ContentError as error:
        sys.exit(str(error))


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, help="default %(default)s; 0 takes any free one"
    )
    parser.add_argument("--host", default="127.0.0.1", help="this computer only: %(default)s")
    add_storage_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_serve)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text}")
    return int(text)


def _serve(arguments: argparse.Namespace) -> None:
    if arguments.host not in ("127.0.0.1", "localhost"):
        sys.exit(
            f"Serving on {arguments.host} would open your progress to other computers. That needs "
            "sign-in (--accounts), which this version does not have. Leave out --host."
        )
    # Every answer is committed before it is acknowledged, so there is nothing to wait for.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os._exit(0))

    gc.disable()  # nearly all that starting allocates is kept, so collecting would only cost time
    from study import typeset

    # MathJax starts outside Python's lock, so it can do so while the rest is imported.
    threading.Thread(target=typeset.render, args=["$x$", "en"], daemon=True).start()
    from study.web import server

    listener = server.listen(arguments.port)
    app = create_app(arguments)
    gc.freeze()
    gc.enable()
    server.serve(app, listener, open_browser=not arguments.no_browser)
