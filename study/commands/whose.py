"""Which learner a command is about."""

import argparse
import sys
from typing import TYPE_CHECKING

from study.commands.accounts import named_account

if TYPE_CHECKING:
    from study.learner import Database


def add_learner_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--learner", metavar="NAME", help="whose, if there are accounts")


def chosen_learner(database: "Database", arguments: argparse.Namespace) -> int:
    """Their id, or else an exit with a sentence that asks for a name."""
    from study.learner.accounts import list_accounts
    from study.learner.database import SOLE_LEARNER

    if arguments.learner:
        return named_account(database, arguments.learner).learner_id
    with database.shared_transaction() as connection:
        if any(account.learner_id != SOLE_LEARNER for account in list_accounts(connection)):
            sys.exit("There are accounts here. Say whose with --learner NAME.")
    return SOLE_LEARNER
