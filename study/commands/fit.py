"""`glm-study fit`: fits a model to a file."""

from study.commands import Commands


def add_to(commands: Commands) -> None:
    pass
