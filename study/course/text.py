"""Content files, read so that every piece of text remembers its file and line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from study.files import LANGUAGES


class ContentError(Exception):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}:{line}: {problem}")


@dataclass(frozen=True)
class Text:
    markdown: str
    path: Path
    line: int = 1

    def line_at(self, offset: int) -> int:
        return self.line + self.markdown.count("\n", 0, offset)

    def error(self, problem: str, offset: int = 0) -> ContentError:
        return ContentError(self.path, self.line_at(offset), problem)

    def part(self, start: int, end: int | None = None) -> "Text":
        piece = self.markdown[start:end]
        blank = len(piece) - len(piece.lstrip())
        return Text(piece.strip(), self.path, self.line_at(start + blank))

    def quote(self, markdown: str, after: str = "") -> "Text":
        """A string that TOML read from this file, placed where its first line next stands."""
        start = max(self.markdown.find(after), 0)
        found = self.markdown.find(markdown.strip().partition("\n")[0], start)
        return Text(markdown.strip(), self.path, self.line_at(max(found, start)))


Bilingual = Mapping[str, Text]


def read(path: Path) -> Text:
    try:
        return Text(path.read_text(encoding="utf-8-sig"), path)
    except FileNotFoundError:
        raise ContentError(path, 1, "this file is missing") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ContentError(path, line, "save this file as UTF-8") from None


def parse_toml(file: Text) -> dict[str, Any]:
    try:
        return tomllib.loads(file.markdown)
    except tomllib.TOMLDecodeError as error:
        named = re.search(r"at line (\d+)", str(error))
        line = int(named[1]) if named else file.line_at(len(file.markdown.rstrip()))
        raise ContentError(file.path, line, str(error)) from None


def entries(file: Text) -> Iterator[tuple[str, dict[str, Any]]]:
    """The tables of a file of cards or terms, each of which points to a passage."""
    for entry_id, entry in parse_toml(file).items():
        if not isinstance(entry, dict) or not isinstance(entry.get("passage"), str):
            raise file.quote(entry_id).error(f'{entry_id} needs a passage, such as "1.2"')
        yield entry_id, entry


def bilingual(file: Text, table: dict[str, Any], key: str, header: str = "") -> Bilingual:
    texts = {}
    for lang in LANGUAGES:
        wording = table[key].get(lang) if isinstance(table.get(key), dict) else None
        if not isinstance(wording, str) or not wording.strip():
            raise file.quote(header).error(f"{key}.{lang} is missing")
        texts[lang] = file.quote(wording, after=header)
    return texts


def split_title(file: Text) -> tuple[Text, Text]:
    """The opening `# Title`, and all that follows it."""
    title = re.match(r"\s*# +(\S.*)", file.markdown)
    if not title:
        raise file.error("the file must open with '# Title'")
    return file.part(*title.span(1)), file.part(title.end())


def split_blocks(text: Text) -> list[tuple[Text, Text]]:
    """Each `@name ...` line, without its @, with the text under it. The first has no name."""
    marks = list(re.finditer(r"^@(.*)$", text.markdown, re.MULTILINE))
    names = [text.part(0, 0), *(text.part(*mark.span(1)) for mark in marks)]
    starts = [0, *(mark.end() for mark in marks)]
    ends = [*(mark.start() for mark in marks), None]
    return list(zip(names, map(text.part, starts, ends), strict=True))


def split_at_headings(text: Text) -> list[Text]:
    """The text in pieces, each but the first opening with its `## ` heading."""
    starts = [0, *(found.start() for found in re.finditer("^## ", text.markdown, re.MULTILINE))]
    return [piece for piece in map(text.part, starts, [*starts[1:], None]) if piece.markdown]
