"""What a view works with: the course, the learner's records, and the learner's time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from flask import current_app, g, request

from study.course import Course
from study.learner.database import Database, Records
from study.web.sharing import Sharing


@dataclass(frozen=True)
class Services:
    course: Course
    database: Database
    clock: Callable[[], datetime]
    sharing: Sharing


def services() -> Services:
    found: Services = current_app.extensions["study"]
    return found


def course() -> Course:
    return services().course


@contextmanager
def transaction(*, write: bool = False) -> Iterator[Records]:
    """On the rows of the learner whose request this is. A read joins one that is already open."""
    if "records" in g:
        assert not write, "a write would wait for the transaction around it"
        yield g.records
        return
    with services().database.transaction(g.learner_id, write=write) as g.records:
        try:
            yield g.records
        finally:
            del g.records


def now() -> datetime:
    """The time in the zone that the browser named, or else in this computer's."""
    try:
        zone = ZoneInfo(request.cookies["glm-study-zone"])
    except (KeyError, OSError, RecursionError, TypeError, ValueError):  # it imports by the name
        zone = None
    return services().clock().astimezone(zone)


def wants_fragment() -> bool:
    """Whether a script is asking for one piece of a page, to put in place."""
    return "X-Fragment" in request.headers
