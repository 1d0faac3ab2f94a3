"""How the lab explains itself: a code of locales/*/reasons/lab.po, and values."""

from collections.abc import Iterable
from itertools import islice

from study.lab.choices import Origin

MOST_LISTED = 12
LONGEST_QUOTE = 60


class Note(Exception):
    """Something that the learner should know."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code, self.values = code, values


class Refusal(Note):
    """Why a file cannot be read, or a model fitted."""


class Misread(Refusal):
    """A refusal that another sheet or another header row may put right."""

    def __init__(self, refusal: Refusal, origin: Origin) -> None:
        super().__init__(refusal.code, **refusal.values)
        self.origin = origin


def quoted(text: str) -> str:
    """A cell, cut short enough for a sentence."""
    line = " ".join(text[: 2 * LONGEST_QUOTE].split())
    return line if len(line) <= LONGEST_QUOTE else line[:LONGEST_QUOTE] + "…"


def listed(items: Iterable[object]) -> tuple[str, ...]:
    first = [quoted(str(item)) for item in islice(items, MOST_LISTED + 1)]
    return (*first[:MOST_LISTED], "…") if len(first) > MOST_LISTED else tuple(first)
