"""Typed access to a task's parsed TOML, with errors that name the key at fault."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from study.notation.parser import read_formula
from study.notation.reason import Unreadable
from study.notation.tree import Node
from study.notation.vocabulary import Vocabulary

LANGUAGES = ("en", "he")

Value = TypeVar("Value")
Prose = Mapping[str, str]


class TaskError(ValueError):
    """A mistake in a task's file. `key` is the TOML key, or the text, at fault."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key = key


class Table:
    def __init__(self, name: str, data: object, keys: str | None = None) -> None:
        """`keys` lists those allowed, so that a misspelt one is not silently ignored."""
        if not isinstance(data, Mapping):
            raise TaskError(name, "should be a table")
        self.name = name
        self.data: Mapping[str, Any] = data
        if keys is not None:
            check_known(self.data, keys.split(), f"a key of {name}")

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        if key not in self.data and default is None:
            raise TaskError(self.name, f"needs the key {key}")
        value = self.data.get(key, default)
        if not isinstance(value, kind):
            raise TaskError(key, f"should be of type {kind.__name__}")
        return value

    def table(self, key: str, keys: str | None = None) -> Table:
        return Table(key, self.data.get(key, {}), keys)

    def tables(self, key: str, keys: str) -> list[Table]:
        return [Table(key, entry, keys) for entry in self.get(key, list, [])]

    def texts(self, key: str) -> tuple[str, ...]:
        texts = self.get(key, list, [])
        if not all(isinstance(text, str) for text in texts):
            raise TaskError(key, "should be a list of strings")
        return tuple(texts)

    def words(self, key: str) -> tuple[str, ...]:
        """Names, written in one string with spaces between them."""
        return tuple(self.get(key, str, "").split())

    def prose(self, key: str) -> Prose:
        if key not in self.data:
            raise TaskError(self.name, f"needs the key {key}")
        table = self.table(key, " ".join(LANGUAGES))
        return {language: table.get(language, str).strip() for language in LANGUAGES}

    def formula(self, key: str, vocabulary: Vocabulary) -> Node:
        return authored(self.get(key, str), vocabulary)

    def formulas(self, key: str, vocabulary: Vocabulary) -> tuple[Node, ...]:
        """None, one, or a list."""
        texts = [self.data[key]] if isinstance(self.data.get(key), str) else self.texts(key)
        return tuple(authored(text, vocabulary) for text in texts)

    def equation(self, key: str, vocabulary: Vocabulary) -> tuple[Node, ...]:
        """Its two sides, or nothing if the key is absent."""
        text = self.get(key, str, "")
        if text and text.count("=") != 1:
            raise TaskError(text, "should be one equation")
        return tuple(authored(side.strip(), vocabulary) for side in text.split("=") if text)

    def each(self) -> Iterator[tuple[str, str]]:
        """Each name and its key, where one key may list several names."""
        return ((name, key) for key in self.data for name in key.split())


def authored(text: str, vocabulary: Vocabulary) -> Node:
    try:
        return read_formula(text, vocabulary)
    except Unreadable as error:
        place = error.reason.values.get("text", text)
        raise TaskError(text, f"cannot be read ({error.reason.code} at '{place}')") from None


def check_known(names: Collection[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise TaskError(name, f"is not {what}")
