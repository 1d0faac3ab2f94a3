"""What the course is made of. Wording is held by language; everything else is shared."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from study.course.cards import Card
from study.course.exam import Chain
from study.course.exercises import Exercise
from study.course.figures import Figure
from study.course.text import Bilingual, Text
from study.marking import DerivationTask

Task = DerivationTask | Exercise


@dataclass(frozen=True)
class Embed:
    """An `@example area-frequency` line in a section's text."""

    kind: str
    id: str
    source: Text


@dataclass(frozen=True)
class Heading:
    number: str
    title: Text


@dataclass(frozen=True)
class Section:
    id: str  # its § number, which is unique across chapters
    chapter: str
    title: Bilingual
    summary: Bilingual
    body: Mapping[str, Sequence[Text | Embed]]
    headings: Mapping[str, Sequence[Heading]]
    cards: Sequence[Card]
    derivations: Sequence[DerivationTask]
    derivation_files: Mapping[str, Text]
    exercises: Sequence[Exercise]  # each is also a worked example
    figures: Sequence[Figure]

    @property
    def tasks(self) -> list[tuple[str, Task]]:
        """Each with its kind, in the order in which they are offered."""
        return [
            *(("derivation", task) for task in self.derivations),
            *(("exercise", task) for task in self.exercises),
        ]

    @property
    def path(self) -> str:
        return f"read/{self.chapter}/{self.id}"

    def passages(self, lang: str) -> dict[str, list[Text | Embed]]:
        """The body by § number: the section's own for its opening, then each subsection's."""
        starts = {heading.title.line: heading.number for heading in self.headings[lang]}
        passages: dict[str, list[Text | Embed]] = {self.id: []}
        number = self.id
        for block in self.body[lang]:
            if isinstance(block, Text):
                number = starts.get(block.line, number)
            passages.setdefault(number, []).append(block)
        return passages

    def side_by_side(self) -> Iterable[Mapping[str, Text | Embed]]:
        """Each block of the body with its translation, by language."""
        rows: dict[tuple[int, int, bool], dict[str, Text | Embed]] = {}
        for lang in self.body:
            for place, blocks in enumerate(self.passages(lang).values()):
                embeds = 0
                for block in blocks:
                    embeds += isinstance(block, Embed)
                    rows.setdefault((place, embeds, isinstance(block, Text)), {})[lang] = block
        return [rows[key] for key in sorted(rows)]


@dataclass(frozen=True)
class Term:
    id: str
    name: Bilingual
    also: Sequence[str]  # other names, in either language
    meaning: Bilingual
    passage: str
    everyday: bool  # too common a word to link wherever it is used

    @property
    def names(self) -> list[str]:
        return [*(name.markdown for name in self.name.values()), *self.also]


@dataclass(frozen=True)
class Sheet:
    title: Bilingual
    topics: Mapping[str, Sequence[Text]]


@dataclass(frozen=True)
class Chapter:
    id: str
    title: Bilingual
    sections: Sequence[Section]


@dataclass(frozen=True, eq=False)  # hashed by identity, so that it can key a cache
class Course:
    chapters: Sequence[Chapter]
    glossary: Mapping[str, Term]
    formula_sheet: Sheet | None
    chains: Sequence[Chain]

    @cached_property
    def sections(self) -> dict[str, Section]:
        return {section.id: section for chapter in self.chapters for section in chapter.sections}

    @cached_property
    def cards(self) -> dict[str, Card]:
        return {card.id: card for section in self.sections.values() for card in section.cards}

    @cached_property
    def derivations(self) -> dict[str, DerivationTask]:
        return {task.id: task for section in self.sections.values() for task in section.derivations}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {each.id: each for section in self.sections.values() for each in section.exercises}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {each.id: each for section in self.sections.values() for each in section.figures}

    @cached_property
    def passages(self) -> dict[str, str]:
        """The path of each section and subsection, by its § number."""
        paths = {}
        for section in self.sections.values():
            paths[section.id] = section.path
            for heading in section.headings["en"]:
                paths[heading.number] = f"{section.path}#{heading.number}"
        return paths

    def neighbours(self, section: Section) -> tuple[Section | None, Section | None]:
        padded = [None, *self.sections.values(), None]
        place = padded.index(section)
        return padded[place - 1], padded[place + 1]

    def section_of(self, passage: str) -> Section:
        return self.sections[passage.partition(".")[0]]

    def title_of(self, passage: str, lang: str) -> Text:
        section = self.section_of(passage)
        titles = {heading.number: heading.title for heading in section.headings[lang]}
        return titles.get(passage, section.title[lang])
