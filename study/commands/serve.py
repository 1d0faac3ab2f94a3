"""`glm-study` with no command: serves the app."""

import argparse
import gc
import os
import signal
import sys
import threading
import webbrowser
from ipaddress import ip_address
from typing import TYPE_CHECKING

from study.commands.addresses import add_public_url, public_url, url_of
from study.commands.storage import add_storage_options, open_database

if TYPE_CHECKING:
    from flask import Flask

    from study.web.sharing import Sharing

DEFAULT_PORT = 8765
LOOPBACK = "127.0.0.1"


def create_app(
    arguments: argparse.Namespace | None = None, sharing: "Sharing | None" = None
) -> "Flask":
    """The app on a learner's data folder, or else an exit with a sentence that says why not."""
    from study import course, web

    database = open_database(arguments or argparse.Namespace())
    if database.backups:
        database.backups.keep_daily()
    try:
        return web.create_app(course.load(), database, sharing=sharing or web.UNSHARED)
    except course.ContentError as error:
        sys.exit(str(error))


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, help="default %(default)s; 0 takes any free one"
    )
    add_storage_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--accounts", action="store_true", help="turn sign-in on, to serve a phone or a class"
    )
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        help="default %(default)s, this computer only; with --accounts, 0.0.0.0 serves its network",
    )
    add_public_url(parser)
    parser.add_argument(
        "--trusted-proxy",
        type=_ip_address,
        metavar="ADDRESS",
        help="believe X-Forwarded-For and X-Forwarded-Proto from the proxy at this IP address",
    )
    parser.set_defaults(run=_serve)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text}")
    return int(text)


def _ip_address(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise argparse.ArgumentTypeError(f"give one such as 127.0.0.1, not {text}") from None


def _serve(arguments: argparse.Namespace) -> None:
    host = LOOPBACK if arguments.host == "localhost" else arguments.host
    public = public_url(arguments)
    if not arguments.accounts and (host != LOOPBACK or public or arguments.trusted_proxy):
        sys.exit(
            f"Serving {f'on {host}' if host != LOOPBACK else 'behind a proxy'} would open your "
            "progress to other computers. Add --accounts to turn sign-in on; your progress is kept."
        )
    _stop_at_once_on(signal.SIGINT, signal.SIGTERM)

    gc.disable()  # nearly all that starting allocates is kept, so collecting would only cost time
    from study import typeset

    # MathJax starts outside Python's lock, so it can do so while the rest is imported.
    threading.Thread(target=typeset.render, args=["$x$", "en"], daemon=True).start()
    from study.commands.welcome import welcome
    from study.web import network, server

    listener = server.listen(host, arguments.port)
    bound, port = listener.getsockname()[:2]
    app = create_app(arguments, _sharing(arguments, public, network.reachable_at(bound), port))
    gc.freeze()
    gc.set_threshold(5_000, 20, 100)  # a request then seldom stops for a long collection
    gc.enable()

    here = url_of(LOOPBACK if ip_address(bound).is_unspecified else bound, port)
    first_page = welcome(app.extensions["study"], here, public)
    if not arguments.no_browser:  # in a thread, as some browsers do not return until closed
        threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # lets the requests under way finish
    https = bool(public and public.startswith("https:"))
    server.serve(app, listener, https, arguments.trusted_proxy)
    os._exit(0)


def _stop_at_once_on(*signals: signal.Signals) -> None:
    # Every answer is committed before it is acknowledged, so there is nothing to wait for; and
    # Python's own way out can hang while MathJax is at work.
    for stop in signals:
        signal.signal(stop, lambda *_: os._exit(0))


def _sharing(
    arguments: argparse.Namespace, public: str | None, own_addresses: list[str], port: int
) -> "Sharing":
    from study.web import network
    from study.web.sharing import Sharing

    addresses = [public] if public else [url_of(address, port) for address in own_addresses]
    names = (*network.own_names(), arguments.host.lower())
    return Sharing(arguments.accounts, tuple(addresses), names)
