"""Joining, signing in, and changing or closing an account.

Hashing a password is slow on purpose, so it is done between transactions, and whatever the first
one found is checked again in the second.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from study.learner.accounts import credentials, invitations, roll, throttle
from study.learner.accounts.invitations import Invitation
from study.learner.accounts.refusal import Refused
from study.learner.accounts.roll import Account
from study.learner.accounts.sessions import start_session
from study.learner.database import Database
from study.learner.learners import add_learner, delete_learner


@dataclass(frozen=True)
class Caller:
    """Where a request comes from, and when."""

    address: str
    mark: str  # from the browser's last sign-in, if it had one
    now: datetime


@dataclass(frozen=True)
class Pass:
    """What a browser keeps once it is signed in."""

    token: str
    mark: str


def join(database: Database, code: str, name: str, password: str, caller: Caller) -> Pass:
    name = credentials.tidy_name(name)
    _check_code(database, code, caller)
    credentials.check_name(name)
    credentials.check_new_password(password, name)
    password_hash = credentials.hash_password(password)
    with database.shared_transaction(write=True) as connection:
        invitation = _still_open(invitations.find_invitation(connection, code), caller.now)
        invitations.take_place(connection, invitation)
        learner_id = invitation.for_learner or add_learner(connection)
        account = Account(learner_id, name, password_hash, caller.now)
        roll.add_account(connection, account)
        throttle.forgive_codes(connection, caller.address)
        return _admit(connection, account, caller.now)


def sign_in(database: Database, name: str, password: str, caller: Caller) -> Pass:
    with _proven(database, name, password, caller) as (connection, account):
        return _admit(connection, account, caller.now)


def change_password(database: Database, name: str, old: str, new: str, caller: Caller) -> Pass:
    """Every session ends, and the caller's starts afresh."""
    credentials.check_new_password(new, name)
    new_hash = credentials.hash_password(new)
    with _proven(database, name, old, caller) as (connection, account):
        roll.set_password(connection, account.learner_id, new_hash)
        return _admit(connection, replace(account, password_hash=new_hash), caller.now)


def delete_account(database: Database, name: str, password: str, caller: Caller) -> None:
    with _proven(database, name, password, caller) as (_, account):
        pass  # the rows are deleted under the learner's own lock, not this one
    expel(database, account)


def expel(database: Database, account: Account) -> None:
    """Delete an account and all its progress, after any write of theirs that is under way."""
    with database.transaction(account.learner_id, write=True) as records:
        delete_learner(records.connection, account.learner_id)


def reset_password(database: Database, account: Account) -> str:
    """For the server's owner: a new random password, which works at once."""
    password = invitations.in_groups(invitations.random_letters(16)).lower()
    password_hash = credentials.hash_password(password)
    with database.shared_transaction(write=True) as connection:
        roll.set_password(connection, account.learner_id, password_hash)
        throttle.forgive(connection, account.name)
    return password


def linked_invitation(database: Database, token: str, now: datetime) -> Invitation | None:
    """The open invitation of a link. Never that of a short code, as these looks are not counted."""
    with database.shared_transaction() as connection:
        invitation = invitations.find_invitation(connection, token)
    return _still_open(invitation, now) if invitation and invitation.token == token else None


def _check_code(database: Database, code: str, caller: Caller) -> None:
    is_short = len(invitations.bare_code(code)) != invitations.TOKEN_LENGTH
    with database.shared_transaction(write=True) as connection:
        invitation = invitations.find_invitation(connection, code)
        if is_short or not invitation:  # no one could guess a link's token, so it always works
            throttle.allow_code_try(connection, caller.address, caller.now)
        if not invitation:
            throttle.count_wrong_code(connection, caller.address, caller.now)
    _still_open(invitation, caller.now)


def _still_open(invitation: Invitation | None, now: datetime) -> Invitation:
    if not invitation:
        raise Refused("unknown_code")
    if not invitation.places:
        raise Refused("used_code")
    if invitation.expires_at <= now:
        raise Refused("expired_code")
    return invitation


@contextmanager
def _proven(
    database: Database, name: str, password: str, caller: Caller
) -> Iterator[tuple[Connection, Account]]:
    """A transaction in which this is the account's password."""
    if len(name) > credentials.LONGEST_PASSWORD or len(password) > credentials.LONGEST_PASSWORD:
        raise Refused("wrong_password")
    with database.shared_transaction(write=True) as connection:
        account = roll.find_account(connection, name)
        known = account and credentials.is_browser_mark(account.password_hash, caller.mark)
        browser = caller.mark.partition(".")[0] if known else None
        throttle.count_password_try(connection, name, caller.address, browser, caller.now)
    matches = credentials.password_matches(account.password_hash if account else None, password)
    if not (account and matches):
        raise Refused("wrong_password")
    with database.shared_transaction(write=True) as connection:
        if roll.account_of(connection, account.learner_id) != account:
            raise Refused("wrong_password")
        throttle.forgive(connection, name, browser or caller.address)
        yield connection, account


def _admit(connection: Connection, account: Account, now: datetime) -> Pass:
    token = start_session(connection, account.learner_id, now)
    return Pass(token, credentials.browser_mark(account.password_hash))
