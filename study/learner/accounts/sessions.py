"""Browsers that are signed in. Only a token's hash is stored, so a backup signs no one in."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import Connection, bindparam, select

from study.learner.tables.people import sessions

LIFETIME = timedelta(days=30)  # from the last day on which it saved anything

# Built once, as every request runs it.
_BY_TOKEN = select(sessions.c.learner_id, sessions.c.renewed_at).filter_by(
    token_hash=bindparam("token_hash")
)


@dataclass(frozen=True)
class Session:
    learner_id: int
    renewed_at: datetime

    def wants_renewing(self, now: datetime) -> bool:
        return now - self.renewed_at > timedelta(days=1)


def start_session(connection: Connection, learner_id: int, now: datetime) -> str:
    """The token for the browser to keep."""
    connection.execute(sessions.delete().where(sessions.c.renewed_at <= now - LIFETIME))
    token = secrets.token_urlsafe(32)
    connection.execute(
        sessions.insert(), _key(token) | {"learner_id": learner_id, "renewed_at": now}
    )
    return token


def find_session(connection: Connection, token: str, now: datetime) -> Session | None:
    row = connection.execute(_BY_TOKEN, _key(token)).first()
    return Session(*row) if row and now - row.renewed_at < LIFETIME else None


def renew_session(connection: Connection, token: str, now: datetime) -> None:
    connection.execute(sessions.update().filter_by(**_key(token)).values(renewed_at=now))


def end_session(connection: Connection, token: str) -> None:
    connection.execute(sessions.delete().filter_by(**_key(token)))


def _key(token: str) -> dict[str, str]:
    return {"token_hash": sha256(token.encode()).hexdigest()}
