"""What a view works with: the course, the learner's records, and the learner's time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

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


def transaction(*, write: bool = False) -> AbstractContextManager[Records]:
    """On the rows of the learner whose request this is, and no one else's."""
    return services().database.transaction(g.learner_id, write=write)


def now() -> datetime:
    """The time in the zone that the browser named, or else in this computer's."""
    try:
        zone = ZoneInfo(request.cookies["glm-study-zone"])
    except (KeyError, OSError, ValueError, ZoneInfoNotFoundError):
        zone = None
    return services().clock().astimezone(zone)


def wants_fragment() -> bool:
    """Whether a script is asking for one piece of a page, to put in place."""
    return "X-Fragment" in request.headers
