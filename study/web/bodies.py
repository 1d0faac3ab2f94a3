"""Makes waitress refuse an oversized request as soon as its headers say so.

Left alone, waitress writes a whole body to disk before the app sees any of it, and has one limit
for every address. Here such a request goes to the app at once with no body, so that the app can
word the refusal. The body is then read and dropped: closing the connection on a browser that is
still sending would make it show an error of its own instead.
"""

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from werkzeug.exceptions import HTTPException

from study.web.guards import REQUEST_LIMIT, request_limit


def limiting_channel(app: Flask) -> type[HTTPChannel]:
    """Waitress's class for one connection, with the limits of this app's views."""

    class Channel(HTTPChannel):
        to_drop = 0

        def parser_class(self, _settings: object) -> HTTPRequestParser:  # type: ignore[override]
            return Parser(self)

    class Parser(HTTPRequestParser):
        command: str  # type: ignore[assignment]
        path: str
        headers: dict[str, str]

        def __init__(self, channel: Channel) -> None:
            super().__init__(channel.adj)
            self.channel = channel

        def received(self, data: bytes) -> int:
            if dropped := min(self.channel.to_drop, len(data)):
                self.channel.to_drop -= dropped
                return dropped
            taken = super().received(data)
            if self.chunked and self._is_too_much(self.body_bytes_received):
                self.headers["CONTENT_LENGTH"] = str(self.body_bytes_received)
                self.headers["CONNECTION"] = "close"  # there is no telling how much is to come
                self.completed = True
            return taken

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self._is_too_much(self.content_length):
                # A client that waits for leave to send its body will now never send it.
                self.headers["CONNECTION"] = "close" if self.expect_continue else "keep-alive"
                self.channel.to_drop = self.content_length
                self.body_rcv, self.content_length, self.expect_continue = None, 0, False

        def _is_too_much(self, size: int) -> bool:
            return size > REQUEST_LIMIT and size > _limit_at(app, self.command, self.path)

    return Channel


def _limit_at(app: Flask, method: str, path: str) -> int:
    try:
        return request_limit(app, app.url_map.bind("localhost").match(path, method)[0])
    except HTTPException:
        return REQUEST_LIMIT
