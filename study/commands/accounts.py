"""Commands for the owner of a shared server."""

from study.commands import Commands


def add_to(commands: Commands) -> None:
    pass
