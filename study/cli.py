"""The `glm-study` command. Heavy imports wait until a command needs them."""

import argparse
import gc
import os
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from study.files import CONTENT

if TYPE_CHECKING:
    from flask import Flask

DEFAULT_PORT = 8765


def main() -> None:
    arguments = _parser().parse_args()
    arguments.run(arguments)


def create_app(data_dir: Path | None = None) -> "Flask":
    """The app on a learner's data folder, or else an exit with a sentence that says why not."""
    from study import course, learner, web

    folder = data_dir or os.environ.get("GLM_STUDY_DATA_DIR") or user_data_path("glm-study", False)
    try:
        return web.create_app(course.load(), learner.Database(Path(folder).expanduser().absolute()))
    except (course.ContentError, learner.StorageError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="glm-study",
        description="Study generalised linear models. With no command, opens the app in a browser.",
    )
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, help="default %(default)s; 0 takes any free one"
    )
    parser.add_argument("--host", default="127.0.0.1", help="this computer only: %(default)s")
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="where progress is kept; default $GLM_STUDY_DATA_DIR, or your user data folder",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_serve)

    commands = parser.add_subparsers(title="commands")
    check = commands.add_parser("check", help="validate the course's content")
    check.add_argument("folder", nargs="?", type=Path, default=CONTENT, help="default: the app's")
    check.set_defaults(run=_check)
    return parser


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
    app = create_app(arguments.data_dir)
    gc.freeze()
    gc.enable()
    server.serve(app, listener, open_browser=not arguments.no_browser)


def _check(arguments: argparse.Namespace) -> None:
    from study.course.check import check_content

    if not any(arguments.folder.glob("*/chapter.toml")):
        sys.exit(f"There is no course in {arguments.folder}: no folder there has a chapter.toml.")
    if problems := check_content(arguments.folder):
        sys.exit("\n".join([*problems, f"Problems found: {len(problems)}."]))
    print("The content is in order.")
