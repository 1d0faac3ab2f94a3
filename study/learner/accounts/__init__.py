"""Accounts on a shared server: who may join, and how they prove who they are."""

from study.learner.accounts.refusal import Refused
from study.learner.accounts.roll import Account, find_account, has_accounts, list_accounts

__all__ = ["Account", "Refused", "find_account", "has_accounts", "list_accounts"]
