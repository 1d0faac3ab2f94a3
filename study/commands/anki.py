"""`glm-study anki`: writes the cards as an Anki deck."""

from study.commands import Commands


def add_to(commands: Commands) -> None:
    pass
