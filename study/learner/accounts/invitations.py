"""Invitations to join. Each has a short code to type, and a long token for its link."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, or_, select

from study.learner.accounts.roll import account_of
from study.learner.database import SOLE_LEARNER
from study.learner.tables.people import invitations

ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that looks like another
CODE_LENGTH = 12
TOKEN_LENGTH = 24
OWNERS_TIME = timedelta(days=1)


@dataclass(frozen=True)
class Invitation:
    code: str
    token: str
    places: int
    for_learner: int | None
    expires_at: datetime


def random_letters(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def in_groups(letters: str) -> str:
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def bare_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def invite(
    connection: Connection, places: int, expires_at: datetime, for_learner: int | None = None
) -> Invitation:
    code, token = random_letters(CODE_LENGTH), random_letters(TOKEN_LENGTH)
    invitation = Invitation(code, token, places, for_learner, expires_at)
    connection.execute(invitations.insert(), vars(invitation))
    return invitation


def owners_invitation(connection: Connection, now: datetime) -> Invitation | None:
    """The only way to the progress made without an account, until an account has taken it."""
    if account_of(connection, SOLE_LEARNER):
        return None
    for waiting in open_invitations(connection, now):  # as when several processes start
        if waiting.for_learner:
            _change(connection, waiting, expires_at=now + OWNERS_TIME)
            return waiting
    return invite(connection, 1, now + OWNERS_TIME, SOLE_LEARNER)


def open_invitations(connection: Connection, now: datetime) -> list[Invitation]:
    query = select(invitations).where(invitations.c.places > 0, invitations.c.expires_at > now)
    return [Invitation(*row) for row in connection.execute(query.order_by("expires_at"))]


def find_invitation(connection: Connection, typed: str) -> Invitation | None:
    """By its code or its token, whether or not it is still open."""
    bare = bare_code(typed)
    query = select(invitations).where(or_(invitations.c.code == bare, invitations.c.token == bare))
    row = connection.execute(query).first()
    return Invitation(*row) if row else None


def take_place(connection: Connection, invitation: Invitation) -> None:
    _change(connection, invitation, places=invitation.places - 1)


def close_invitation(connection: Connection, invitation: Invitation, now: datetime) -> None:
    _change(connection, invitation, expires_at=now)


def _change(connection: Connection, invitation: Invitation, **values: object) -> None:
    connection.execute(invitations.update().filter_by(code=invitation.code).values(values))
