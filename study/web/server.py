"""Serves the app to this computer."""

import errno
import logging
import socket
import sys
import threading
import time
import webbrowser

import waitress
from flask import Flask

from study.files import LANGUAGES

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    # Our own socket: on Windows, waitress's would share a port that is in use without a word.
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use. If GLM Study is running already, open "
                f"http://{HOST}:{port}/; if not, choose another port with --port."
            )
        sys.exit(f"Cannot use port {port} ({error.strerror}). Choose another with --port.")


def serve(app: Flask, listener: socket.socket, open_browser: bool) -> None:
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    print(f"GLM Study is at {address} (Ctrl-C stops it).", flush=True)
    if open_browser:  # in a thread, as some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    threading.Thread(target=_warm_up, args=[app], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's fonts always queue
    # Well above the app's own limit, so that the app can word most refusals itself.
    waitress.serve(app, sockets=[listener], max_request_body_size=2**30)


def _warm_up(app: Flask) -> None:
    """Visit the long pages once, so that the learner's first visit finds them in the cache."""
    time.sleep(1)  # the learner's own first page goes first
    visitor = app.test_client(use_cookies=False)
    sections = app.extensions["study"].course.sections.values()
    for path in [*(section.path for section in sections), "search", "glossary", "formulas"]:
        for lang in LANGUAGES:
            visitor.get(f"/{lang}/{path}")
