"""Commands that export, import and restore progress."""

from study.commands import Commands


def add_to(commands: Commands) -> None:
    pass
