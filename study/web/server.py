"""Serves the app with waitress."""

import errno
import gc
import logging
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from flask import Flask, g
from waitress.server import BaseWSGIServer, create_server

from study.course import Course
from study.files import LANGUAGES
from study.learner import StorageError
from study.web.bodies import limiting_channel

NOBODY = 0  # no learner has this id


def listen(host: str, port: int) -> socket.socket:
    # Our own socket: on Windows, waitress's would share a port that is in use without a word.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use. If GLM Study is running already, open "
                f"http://127.0.0.1:{port}/; if not, choose another port with --port."
            )
        if number == errno.EACCES:
            sys.exit(f"This system does not allow port {port}. Choose another with --port.")
        sys.exit(
            f"Cannot listen at {host} ({error}). --host takes an address of this computer, "
            "or 0.0.0.0 for all of them."
        )


def serve(app: Flask, listener: socket.socket, https: bool, proxy: str | None) -> None:
    """Until SystemExit is raised; then the requests under way have five seconds to finish."""
    threading.Thread(target=_warm_up, args=[app], daemon=True).start()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's fonts always queue
    create(app, listener, https, proxy).run()


def create(app: Flask, listener: socket.socket, https: bool, proxy: str | None) -> BaseWSGIServer:
    forwarded: dict[str, Any] = {
        "trusted_proxy": proxy,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    server = create_server(
        app,
        sockets=[listener],
        url_scheme="https" if https else "http",
        connection_limit=500,  # select() on Windows takes 512 sockets at most
        asyncore_use_poll=True,  # where there is poll(), which has no such limit
        recv_bytes=2**18,  # an upload in fewer turns of the loop
        **(forwarded if proxy else {}),
    )
    assert isinstance(server, BaseWSGIServer)  # as there is one socket
    server.channel_class = limiting_channel(app)
    return server


def long_pages(course: Course) -> list[str]:
    sections = [section.path for section in course.sections.values()]
    paths = [*sections, "search", "glossary", "formulas", "cards/browse"]
    return [f"/{lang}/{path}" for path in paths for lang in LANGUAGES]


def _warm_up(app: Flask) -> None:
    """Render the long pages once, so that a learner's first visit finds them in the cache."""
    time.sleep(1)  # the learner's own first page goes first
    for path in long_pages(app.extensions["study"].course):
        with app.test_request_context(path, environ_base={"REMOTE_ADDR": "127.0.0.1"}):
            app.preprocess_request()
            g.learner_id = NOBODY
            with suppress(StorageError):  # a learner's own request will report it
                app.dispatch_request()
    gc.collect()
    gc.freeze()  # or each full collection would stall a request to walk through the caches
