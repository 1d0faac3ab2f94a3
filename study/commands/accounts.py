"""`glm-study accounts`: what the owner of a shared server does. The server may be running."""

import argparse
import sys
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from study.commands import Commands
from study.commands.addresses import add_public_url, invitation_link, public_url
from study.commands.storage import add_command, add_storage_options, open_database

if TYPE_CHECKING:
    from study.learner import Database
    from study.learner.accounts import Account
    from study.learner.accounts.invitations import Invitation

Action = Callable[["Database", argparse.Namespace], None]

_SEE_LIST = "To see them all: glm-study accounts list"


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("accounts", help="invite learners, list them, reset a password")
    add_storage_options(parser)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, action: Action, purpose: str) -> argparse.ArgumentParser:
        return add_command(actions, name, lambda args: action(open_database(args), args), purpose)

    invite = add("invite", _invite, "make an invitation to join")
    invite.add_argument("--people", type=_count, default=1, metavar="N", help="default 1")
    invite.add_argument("--days", type=_count, default=14, metavar="N", help="default 14")
    add_public_url(invite)
    add_public_url(add("list", _list, "show the accounts and the open invitations"))
    add("cancel", _cancel, "close an invitation").add_argument("code")
    add("reset-password", _reset_password, "give a learner a new password").add_argument("name")
    delete = add("delete", _delete, "delete an account and all its progress")
    delete.add_argument("name")
    delete.add_argument("--yes", action="store_true", help="confirm; it cannot be undone")
    add("off", _turn_off, "go back to one learner with no sign-in, keeping that learner's progress")


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 10_000):
        raise argparse.ArgumentTypeError(f"give a number from 1 to 10000, not {text}")
    return int(text)


def _invite(database: "Database", arguments: argparse.Namespace) -> None:
    from study.learner.accounts.invitations import invite

    site = public_url(arguments)
    expires_at = datetime.now(UTC) + timedelta(days=arguments.days)
    with database.shared_transaction(write=True) as connection:
        invitation = invite(connection, arguments.people, expires_at)
    _print_invitation(invitation, site)


def _print_invitation(invitation: "Invitation", site: str | None) -> None:
    from study.learner.accounts.invitations import in_groups

    who = "1 person" if invitation.places == 1 else f"{invitation.places} people"
    if invitation.for_learner:
        who = "you, keeping the progress made without an account"
    print(f"Invitation for {who}, open until {invitation.expires_at.astimezone():%Y-%m-%d %H:%M}")
    print(f"  Code: {in_groups(invitation.code)}")
    link = invitation_link(site or "", invitation.token)
    print(f"  Link: {link}" if site else f"  Link: the server's address, then {link}")


def _list(database: "Database", arguments: argparse.Namespace) -> None:
    from study.learner.accounts import list_accounts
    from study.learner.accounts.invitations import open_invitations

    site = public_url(arguments)
    with database.shared_transaction() as connection:
        accounts = list_accounts(connection)
        invitations = open_invitations(connection, datetime.now(UTC))
    print(f"Accounts in {database.name}: {len(accounts)}")
    for account in accounts:  # the name last, where its direction cannot disturb the line
        print(f"  joined {account.joined_at.astimezone():%Y-%m-%d}  {account.name}")
    for invitation in invitations:
        _print_invitation(invitation, site)


def _cancel(database: "Database", arguments: argparse.Namespace) -> None:
    from study.learner.accounts.invitations import close_invitation, find_invitation

    with database.shared_transaction(write=True) as connection:
        invitation = find_invitation(connection, arguments.code)
        if not invitation:
            sys.exit(f"No invitation has that code. {_SEE_LIST}")
        close_invitation(connection, invitation, datetime.now(UTC))
    print("No one else can join with that invitation.")


def _reset_password(database: "Database", arguments: argparse.Namespace) -> None:
    from study.learner.accounts.access import reset_password

    account = named_account(database, arguments.name)
    print(f"New password: {reset_password(database, account)}")
    print(f"It can be changed on the Account page. Signed out everywhere: {account.name}")


def _delete(database: "Database", arguments: argparse.Namespace) -> None:
    from study.learner.accounts.access import expel

    account = named_account(database, arguments.name)
    if not arguments.yes:
        sys.exit("This deletes the account and all its progress for good. To go on, add --yes.")
    expel(database, account)
    print(f"Deleted, with all their progress: {account.name}")


def _turn_off(database: "Database", _arguments: argparse.Namespace) -> None:
    from study.learner.accounts.roll import list_accounts, remove_account
    from study.learner.database import SOLE_LEARNER

    with database.shared_transaction(write=True) as connection:
        if any(account.learner_id != SOLE_LEARNER for account in list_accounts(connection)):
            sys.exit(
                "Other learners have accounts here, and would lose the way to their progress. "
                "Let them export it, and remove each with: glm-study accounts delete NAME"
            )
        remove_account(connection, SOLE_LEARNER)
    print("Sign-in is off, and your progress is kept. Start GLM Study again, without --accounts.")


def named_account(database: "Database", name: str) -> "Account":
    """Or else an exit with a sentence that says there is none."""
    from study.learner.accounts import find_account

    with database.shared_transaction() as connection:
        account = find_account(connection, name)
    return account or sys.exit(f"No account in {database.name} has that name. {_SEE_LIST}")
