"""What a learner typed, read line by line with the names that they brought in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from study.marking.script import HAT, Chain, Supposition, chains_of
from study.marking.setting import Setting
from study.notation.limits import MAX_LINES, Work
from study.notation.lines import Line, read_line, split_comment
from study.notation.own_names import extended, introduced, spelt_out
from study.notation.reason import Reason, Unreadable
from study.notation.source import Source, visible
from study.notation.tex import to_tex
from study.notation.tree import Node, Symbol, names_in
from study.notation.vocabulary import Signatures, Vocabulary

STEPS_PER_CHARACTER_READ = 4
# The rest of an expression that began on the line above, and the start of one that goes on.
RUNS_ON = re.compile(r"\s*(?:[+/]|[-*](?!\s+[^\W\d]{4,}\s))[^=<>]+")
BREAKS_OFF = tuple("-+*/")
MOST_LINES_TO_JOIN = 10 * MAX_LINES  # any more are refused as they stand
SUPPOSES = re.compile(
    r"(?i)\s*(?:(?:now|so|and|but|let us|let's|כעת|עכשיו|אבל),?\s+)*"
    r"(?:if|suppos(?:e|ing)|assum(?:e|ing)|ו?(?:אם|נניח|בהנחה))\b(?! and only| ורק)"
)


@dataclass(frozen=True)
class TypedLine:
    # None if it cannot be read.
    line: Line | None
    comment: str = ""
    refusal: Reason | None = None
    text: str = ""
    words: str = ""
    introduces: tuple[str, ...] = ()
    supposing: Supposition | None = None
    # Parsed only if the line turns out false.
    other_readings: Iterator[Line] = field(default_factory=lambda: iter(()))

    @property
    def is_hypothetical(self) -> bool:
        return bool(SUPPOSES.match(self.text))


def split_block(block: str) -> list[str]:
    """The lines of a pasted block, less the empty ones, with any broken expression joined up."""
    typed = [line for each in block.splitlines() if (line := visible(each).strip())]
    if len(typed) > MOST_LINES_TO_JOIN:
        return typed
    lines: list[str] = []
    above = ""
    for line in typed:
        plain = ""
        with suppress(Unreadable):
            plain = Source.of(line).text
        if (
            "#" not in above
            and "=" in above
            and (RUNS_ON.fullmatch(plain) or above.rstrip().endswith(BREAKS_OFF))
        ):
            lines[-1] += f" {line}"
            above += plain
        else:
            lines.append(line)
            above = plain
    return lines


def read_script(setting: Setting, texts: Sequence[str], work: Work) -> list[TypedLine]:
    """A name may be used above the line that says what it is, as it is before "where"."""
    split = [_split(text) for text in texts]
    work.spend(STEPS_PER_CHARACTER_READ * sum(len(maths.text) for maths, _, _ in split))
    names = [introduced(maths, setting.vocabulary) for maths, _, _ in split]
    own = {name: label for each in names for name, label in each.items()}
    work.spend(len(own) * sum(len(maths.text) for maths, _, _ in split))
    vocabulary = extended(setting.vocabulary, own) if own else setting.vocabulary
    return [
        TypedLine(None, refusal=refusal)
        if refusal
        else _read(setting, vocabulary, maths, said, new)
        for (maths, said, refusal), new in zip(split, names, strict=True)
    ]


def _split(text: str) -> tuple[Source, str, Reason | None]:
    try:
        return *split_comment(text), None
    except Unreadable as error:
        return Source.of(""), "", error.reason


def _read(
    setting: Setting, vocabulary: Vocabulary, maths: Source, comment: str, names: Signatures
) -> TypedLine:
    try:
        readings, words = read_line(maths, vocabulary)
        line, supposing = _with_supposition(setting, next(readings), words, maths.text)
    except Unreadable as error:
        return TypedLine(None, comment, error.reason, maths.text)
    said = f"{words} {comment}".lower()
    supposing = supposing or next(
        (case for word, case in setting.cases.items() if word in said), None
    )
    return TypedLine(line, comment, None, maths.text, words, tuple(names), supposing, readings)


def _with_supposition(
    setting: Setting, line: Line, words: str, text: str
) -> tuple[Line, Supposition | None]:
    """An instruction such as "put t = 0" would be false as a claim."""
    sides, supposing = list(line), None
    for at, (first, second) in enumerate(pairwise(line)):
        if not isinstance(first.node, Symbol) or second.relation != "=":
            continue
        # With no word of explanation, an estimate equated to something is a claim.
        name = first.node.name.replace(HAT, "") if words else first.node.name
        is_number = not names_in(second.node)
        if name in setting.settable and (is_number or second.node in setting.set_to):
            supposing = first.node.name, second.node
            if not first.relation and not any(side.relation for side in line[at + 2 : at + 3]):
                sides[at : at + 2] = (replace(side, supposed=True) for side in (first, second))
        elif SUPPOSES.match(text):
            continue
        elif is_number and not first.relation and setting.is_drawn(first.node.name):
            raise Unreadable("sets_a_value", symbol=to_tex(first.node))
    return tuple(sides), supposing


def script_chains(typed: Sequence[TypedLine], work: Work) -> list[Chain]:
    """The chains, with the learner's own names spelt out."""
    meanings: dict[str, Node] = {}
    for each in typed:
        meanings = _meanings(each, meanings, work) | meanings
    lines = []
    for each in typed:
        meanings |= _meanings(each, meanings, work)
        line = each.line
        if line and meanings:
            line = tuple(replace(side, node=spelt_out(side.node, meanings, work)) for side in line)
        lines.append(line)
    return chains_of(lines, [each.supposing for each in typed])


def _meanings(typed: TypedLine, known: dict[str, Node], work: Work) -> dict[str, Node]:
    new: dict[str, Node] = {}
    for head, body in pairwise(typed.line or ()):
        name = head.node.name if isinstance(head.node, Symbol) else ""
        is_definition = name in typed.introduces and not head.relation and body.relation == "="
        if is_definition and name not in new and name not in names_in(body.node):
            new[name] = spelt_out(body.node, known | new, work)
    return new
