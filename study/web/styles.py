"""The style sheets that every page needs, served as one so that a first visit waits less."""

from functools import cache

from flask import Flask, Response

from study.files import STATIC

JOINED = "css/every-page.css"  # beside its parts, so that their relative addresses hold
PARTS = ("theme", "frame", "prose", "practice", "exercise", "card", "drill", "figures", "reference")


class StyledFlask(Flask):
    def send_static_file(self, filename: str) -> Response:
        if filename != JOINED:
            return super().send_static_file(filename)
        response = Response(_joined(), mimetype="text/css")
        response.cache_control.public = True
        response.cache_control.max_age = self.get_send_file_max_age(filename)
        return response


@cache
def _joined() -> bytes:
    return b"\n".join((STATIC / "css" / f"{name}.css").read_bytes() for name in PARTS)
