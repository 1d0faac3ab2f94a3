"""An exercise: its generator, joined with its texts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from study.course.filling import define, fill
from study.course.text import ContentError, Text
from study.exercises import Generator, Numbers, Question
from study.exercises.drawing import number_parts
from study.marking.parts import ChoicePart, ChoicesPart, ExplainPart, Part, TablePart

BLANK = re.compile(r"\[\[(\w+)\]\]")  # a cell to complete, by its id
PASSAGE = re.compile(r"§(\d+(?:\.\d+)?)")


@dataclass(frozen=True, eq=False)  # hashed by identity, so that it can key a cache
class Exercise:
    id: str
    section: str
    generator: Generator
    title: Mapping[str, Text]
    blocks: Mapping[str, Mapping[str, Text]]  # by language, then by name: "part beta_0"

    def pose(self, seed: int, numbers: Numbers | None = None) -> "Posed":
        """The question for a seed, or for the numbers that were stored with it."""
        numbers = numbers or self.generator.draw(seed)
        return Posed(self, seed, numbers, self.generator.pose(numbers))

    def slip_title(self, slip: str, lang: str) -> Text | None:
        """A slip's short name, with no numbers in it. None if the slip has been retired."""
        return self.blocks[lang].get(f"slip {slip} title")

    def slip_passage(self, slip: str) -> str:
        """The passage that a slip's explanation points to."""
        text = self.blocks["en"].get(f"slip {slip}")
        found = text and PASSAGE.search(text.markdown)
        return found[1] if found else self.section

    def check_slips(self) -> Iterator[ContentError]:
        for blocks in self.blocks.values():
            for name, text in blocks.items():
                if re.fullmatch(r"slip \S+", name) and not PASSAGE.search(text.markdown):
                    yield text.error(f"@{name} must point to a passage, such as §1.2")
                if name.endswith(" title") and "<<" in text.markdown:
                    yield text.error("a slip's title is shown alone, so it can quote no value")


@dataclass(frozen=True)
class Posed:
    exercise: Exercise
    seed: int
    numbers: Numbers
    question: Question
    _values: dict[str, Mapping[str, object]] = field(default_factory=dict)

    def values(self, lang: str) -> Mapping[str, object]:
        """What the texts may quote: the question's values, and whatever `@words` defines."""
        if lang not in self._values:
            words, values = self.exercise.blocks[lang].get("words"), self.question.values
            self._values[lang] = {**values, **define(words, values)} if words else values
        return self._values[lang]

    def text(self, block: str, lang: str) -> str:
        found = self.exercise.blocks[lang].get(block)
        return fill(found, self.values(lang)).markdown if found else ""

    def printed_prompt(self, part: Part, lang: str) -> str:
        return BLANK.sub("?", self.text(f"part {part.id}", lang))

    @property
    def slips(self) -> set[str]:
        parts = self.question.parts
        found = {
            slip
            for part in (*parts, *number_parts(parts))
            for slip in getattr(part, "slips", ())  # an explanation and a whole table have none
        }
        return found | {"rounded_early" for part in number_parts(parts) if part.rounded_early}

    def needed_blocks(self) -> list[str]:
        names = ["question", "solution", *["alternative"] * bool(self.question.plots)]
        names += [f"axis {axis.name}" for plot in self.question.plots for axis in (plot.x, plot.y)]
        names += [f"slip {slip}{more}" for slip in sorted(self.slips) for more in ("", " title")]
        for part in self.question.parts:
            names += [f"part {part.id}", f"hint {part.id}"]
            if isinstance(part, ChoicePart | ChoicesPart):
                names += [f"option {option}" for option in part.options]
            if isinstance(part, ExplainPart):
                names += [f"point {point}" for point in part.points]
        return names

    def check_blanks(self, lang: str) -> Iterator[ContentError]:
        for part in self.question.parts:
            name, cells = f"part {part.id}", part.boxes if isinstance(part, TablePart) else []
            if sorted(BLANK.findall(self.text(name, lang))) != sorted(cells):
                yield self.exercise.title[lang].error(f"@{name} must have the blanks {cells}")
