"""Slows down guessing, in a table, so that every process keeps the same count.

A class may share one address, so no count for an address alone ever stops a right password or an
invitation's link. A browser that has signed in before has its own count, which no one else can
use up (OWASP calls its mark a device cookie).
"""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from math import ceil

from sqlalchemy import Connection, select

from study.learner.accounts.credentials import name_key
from study.learner.accounts.refusal import Refused
from study.learner.tables.people import failures

WINDOW = timedelta(minutes=15)
PER_NAME_AND_SOURCE = 5
PER_NAME = 20
PER_ADDRESS = 50  # past this, the address has one try at each name
CODES_PER_ADDRESS = 10

_CODES = "codes"


def count_password_try(
    connection: Connection, name: str, address: str, browser: str | None, now: datetime
) -> None:
    """Count it as a failure until it proves right, so that tries made at once all count."""
    target, source = _target(name), browser or address
    limit = PER_NAME_AND_SOURCE
    if not browser and len(_recent(connection, now, source=address)) >= PER_ADDRESS:
        limit = 1
    wait = _wait(_recent(connection, now, target=target, source=source), limit, now)
    if not browser:
        wait = max(wait, _wait(_recent(connection, now, target=target), PER_NAME, now))
    if wait:
        raise Refused("too_many_passwords", minutes=wait)
    _count(connection, target, source, now)


def forgive(connection: Connection, name: str, source: str | None = None) -> None:
    """Forget a name's failures from one source, or from all."""
    these = failures.delete().filter_by(target=_target(name))
    connection.execute(these.filter_by(source=source) if source else these)


def allow_code_try(connection: Connection, address: str, now: datetime) -> None:
    tries = _recent(connection, now, target=_CODES, source=address)
    if wait := _wait(tries, CODES_PER_ADDRESS, now):
        raise Refused("too_many_codes", minutes=wait)


def count_wrong_code(connection: Connection, address: str, now: datetime) -> None:
    _count(connection, _CODES, address, now)


def forgive_codes(connection: Connection, address: str) -> None:
    """Once someone there has joined, so that a classroom's slips of the finger do not add up."""
    connection.execute(failures.delete().filter_by(target=_CODES, source=address))


def _target(name: str) -> str:
    return sha256(name_key(name).encode()).hexdigest()  # it may be a password in the wrong box


def _count(connection: Connection, target: str, source: str, now: datetime) -> None:
    connection.execute(failures.delete().where(failures.c.made_at <= now - WINDOW))
    row = {"id": secrets.token_hex(16), "target": target, "source": source, "made_at": now}
    connection.execute(failures.insert(), row)


def _recent(connection: Connection, now: datetime, **which: str) -> list[datetime]:
    times = select(failures.c.made_at).filter_by(**which).where(failures.c.made_at > now - WINDOW)
    return list(connection.scalars(times.order_by(failures.c.made_at)))


def _wait(times: list[datetime], limit: int, now: datetime) -> int:
    """Minutes until fewer than `limit` of these failures are recent."""
    return ceil((times[-limit] + WINDOW - now) / timedelta(minutes=1)) if len(times) >= limit else 0
