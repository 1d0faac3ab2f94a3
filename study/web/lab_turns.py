"""Large work in the lab takes turns, as one fit can need gigabytes of memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import abort, g

LARGE_FILE, LARGE_TABLE = 2_000_000, 20_000  # bytes, and rows
TOO_BUSY = 429

# One at work and two waiting, which leaves the last of the server's four threads to other pages.
_places = threading.BoundedSemaphore(3)
_at_work = threading.Lock()


@contextmanager
def turn(is_large: bool) -> Iterator[None]:
    if not is_large or "has_turn" in g:
        yield
        return
    if not _places.acquire(blocking=False):
        abort(TOO_BUSY)
    g.has_turn = True
    try:
        with _at_work:
            yield
    finally:
        del g.has_turn
        _places.release()
