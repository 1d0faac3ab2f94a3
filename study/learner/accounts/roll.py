"""The list of accounts."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from study.learner.accounts.credentials import name_key
from study.learner.accounts.refusal import Refused
from study.learner.tables.people import accounts, sessions


@dataclass(frozen=True)
class Account:
    learner_id: int
    name: str
    password_hash: str = field(repr=False)
    joined_at: datetime


_ALL = select(
    accounts.c.learner_id, accounts.c.name, accounts.c.password_hash, accounts.c.joined_at
)


def has_accounts(connection: Connection) -> bool:
    return connection.execute(_ALL.limit(1)).first() is not None


def list_accounts(connection: Connection) -> list[Account]:
    return [Account(*row) for row in connection.execute(_ALL.order_by(accounts.c.name_key))]


def find_account(connection: Connection, name: str) -> Account | None:
    row = connection.execute(_ALL.filter_by(name_key=name_key(name))).first()
    return Account(*row) if row else None


def account_of(connection: Connection, learner_id: int) -> Account | None:
    row = connection.execute(_ALL.filter_by(learner_id=learner_id)).first()
    return Account(*row) if row else None


def add_account(connection: Connection, account: Account) -> None:
    if find_account(connection, account.name):
        raise Refused("name_taken")
    connection.execute(accounts.insert(), vars(account) | {"name_key": name_key(account.name)})


def set_password(connection: Connection, learner_id: int, password_hash: str) -> None:
    """It signs every browser out."""
    connection.execute(
        accounts.update().filter_by(learner_id=learner_id).values(password_hash=password_hash)
    )
    connection.execute(sessions.delete().filter_by(learner_id=learner_id))


def remove_account(connection: Connection, learner_id: int) -> None:
    """The name and password only: the learner's progress stays."""
    for table in (sessions, accounts):
        connection.execute(table.delete().filter_by(learner_id=learner_id))
