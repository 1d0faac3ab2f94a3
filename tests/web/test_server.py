"""What waitress adds to the app, through a real socket."""

import socket
import threading
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse

import pytest
from flask import request

from study import course, web
from study.web import server
from study.web.guards import takes_up_to


@pytest.fixture
def start(database):
    """Serves the app, with a view that reports what reached it."""
    app = web.create_app(course.load(), database, sharing=web.Sharing(accounts=True))

    def add_view(path, size):
        @web.identity.public
        @takes_up_to(size)
        def report():
            return f"{len(request.get_data())} {request.scheme} {request.remote_addr}"

        app.add_url_rule(path, path, report, methods=["POST"])

    for name, size in [("small", 600_000), ("middling", 1_500_000), ("large", 50_100_000)]:
        add_view(f"/en/{name}", size)
    running = []

    def start(https=False, proxy=None):
        listener = server.listen("127.0.0.1", 0)
        waitress = server.create(app, listener, https, proxy)
        running.append((waitress, threading.Thread(target=waitress.run, daemon=True)))
        running[-1][1].start()
        return listener.getsockname()

    yield start
    for waitress, thread in running:
        waitress.trigger.pull_trigger(waitress.close)
        thread.join(10)
        waitress.task_dispatcher.shutdown()


def post(connection, path, body=b"", **headers):
    connection.request("POST", path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


@pytest.mark.parametrize(
    ("path", "more", "limit"),
    [
        ("/en/cards", "", "256 kB"),
        ("/en/nowhere", "", "256 kB"),
        ("/en/small", "", "600 kB"),
        ("/en/middling", "", "1.5 MB"),
        ("/en/large", "Expect: 100-continue\r\n", "50 MB"),
    ],
)
def test_an_oversized_request_is_refused_before_any_of_its_body_is_sent(start, path, more, limit):
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**11}\r\n{more}\r\n"
    with socket.create_connection(start(), timeout=20) as connection:
        connection.sendall(head.encode())
        with HTTPResponse(connection) as reply:
            reply.begin()
            assert reply.status == 413 and f"more than the {limit}" in reply.read().decode()


def test_a_sender_that_reads_nothing_until_it_has_finished_still_gets_the_refusal(start):
    with closing(HTTPConnection(*start(), timeout=20)) as connection:
        status, page = post(connection, "/en/small", b"x" * 30_000_000, Connection="close")
        assert status == 413 and "600 kB" in page
        assert post(connection, "/en/small", b"x" * 600_000) == (200, "600000 http 127.0.0.1")
        assert post(connection, "/en/small", b"x" * 600_001)[0] == 413


def test_a_body_of_unstated_length_is_refused_as_it_passes_the_limit(start):
    head = b"POST /en/small HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    start_of_chunk = b"ffffff\r\n"
    with socket.create_connection(start(), timeout=20) as connection:
        connection.sendall(head + start_of_chunk.ljust(600_001, b"x"))
        with HTTPResponse(connection) as reply:
            reply.begin()
            assert reply.status == 413 and "600 kB" in reply.read().decode()


@pytest.mark.parametrize(
    ("proxy", "seen"),
    [(None, "http 127.0.0.1"), ("127.0.0.2", "http 127.0.0.1"), ("127.0.0.1", "https 192.0.2.9")],
)
def test_only_the_trusted_proxy_is_believed_and_only_about_its_own_client(start, proxy, seen):
    forwarded = {"X_Forwarded_For": "10.1.1.1, 192.0.2.9", "X_Forwarded_Proto": "https"}
    with closing(HTTPConnection(*start(proxy=proxy), timeout=20)) as connection:
        assert post(connection, "/en/small", **forwarded) == (200, f"0 {seen}")


def test_with_a_public_https_address_requests_are_secure_whatever_the_proxy_sends(start):
    with closing(HTTPConnection(*start(https=True), timeout=20)) as connection:
        assert post(connection, "/en/small") == (200, "0 https 127.0.0.1")


def test_a_view_that_takes_more_takes_it_in_a_form_field_too(database):
    app = web.create_app(course.load(), database)
    view = takes_up_to(900_000)(lambda: str(len(request.form["text"])))
    app.add_url_rule("/en/long", "long", view, methods=["POST"])
    form = {"data": {"text": "x" * 800_000}, "content_type": "multipart/form-data"}
    assert app.test_client().post("/en/long", **form).text == "800000"
