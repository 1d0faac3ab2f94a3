"""A line of a derivation: chains of expressions, and a comment."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from study.notation.parser import Parser, readings
from study.notation.prose import separate
from study.notation.reason import Tex, Unreadable
from study.notation.source import Source, check_length, visible
from study.notation.tex import to_tex
from study.notation.tree import Node
from study.notation.vocabulary import Vocabulary

CONNECTIVES = ("implies", "joins", ",", ";")
RELATION_TEX = {
    "=": "=",
    "<": "<",
    ">": ">",
    "<=": r"\le",
    ">=": r"\ge",
    "≠": r"\ne",
    "∝": r"\propto",
}

# Bullets, numbering, ranges and Y ~ Poisson(mu), which assert nothing that is marked.
DECORATION = re.compile(
    r"^\s*(?:[*◦▪\uf0a7\uf0b7]|\(?\d{1,2}[.)]|\((?:[ivx]+|[a-d])\)(?= \s))\s+(?=[^\W\d]|[\\=(∑∂-])"
    r"|(?:\s\s|\.\.\.\s*)\((?:\d{1,2}|\*)\)\s*$"
    r"|(?:[,;]|\bfor|עבור|\s\s)\s*\(?[yY]\s*=\s*0\s*"
    r"(?:,\s*1(?:[\d,/n\s]*\.\.+[\d,n∞\s]*)?|(?:or|או) 1)\)?\s*$"
    r"|(?:,|\bfor|עבור)\s*(?:i\s*=\s*1|[jk]\s*=\s*[01])(?:[\d,.\s]*[,.]|\s*to)\s*[nmp2]\b"
    r"|(?:∀|\bfor (?:all|each|every|any)|לכל)\s*[ijkz]\b(?!')(?:\s*(?:,|and)\s*[jk]\b)?"
    r"|(?:(?i:\bQ\.?E\.?D)|[∎■✓])\.?\s*$"
    r"|(?<!\S)[YN][\w{}]{0,5}\s*(?:[~∼]|\\sim)\s*[A-Z][a-z]*\s*\((?:[^()]|\([^()]*\))*\)"
    r"|(?<![<>])=\s*$"
)
# A word processor capitalises the first letter of a line.
CAPITAL = re.compile(r"^\s*[A-Z]")


@dataclass(frozen=True)
class Side:
    """An expression, and how it is joined to the one before."""

    node: Node
    # Empty where the expression opens a new chain.
    relation: str
    implied: bool
    # How many chains a continuation passes over: a remark may have come in between.
    passes_over: int = 0
    # A side of an instruction, such as "put t = 0", and not of a claim.
    supposed: bool = False


Line = tuple[Side, ...]


def split_comment(text: str) -> tuple[Source, str]:
    """What is to be read, and the comment."""
    check_length(text)
    maths, _, comment = text.partition("#")
    return Source.of(maths).replace(DECORATION, lambda _: " "), visible(comment).strip()


def read_line(source: Source, vocabulary: Vocabulary) -> tuple[Iterator[Line], str]:
    """The line from left to right and then every other way it may be meant; and its words."""
    maths, words = separate(source, vocabulary)
    lowered = maths.replace(CAPITAL, lambda capital: capital[0].lower())
    as_typed, uncapitalised = (
        readings(each, vocabulary, _line, unlikely=True) for each in (maths, lowered)
    )
    others = _readable(uncapitalised) if lowered.text != maths.text else iter(())
    try:
        return chain([next(as_typed)], as_typed, others), words
    except Unreadable:
        if (first := next(others, None)) is None:
            raise
        return chain([first], others), words


def _readable(lines: Iterator[Line]) -> Iterator[Line]:
    with suppress(Unreadable):
        yield from lines


def _line(parser: Parser) -> Line:
    sides: list[Side] = []
    while True:
        connectives = []
        while connective := parser.take("open" if parser.at_remark() else "close", *CONNECTIVES):
            connectives.append(connective.kind)
        if parser.take("end"):
            return tuple(sides)
        relation = parser.take("relation")
        if sides and not connectives and not relation:
            raise parser.unexpected()
        sides.append(
            Side(parser.side(), relation.text if relation else "", "implies" in connectives)
        )


def line_tex(line: Line) -> Tex:
    pieces = []
    for side in line:
        if side.implied:
            pieces.append(r"\;\Rightarrow\;")
        elif pieces and not side.relation:
            pieces.append(r",\quad")
        if side.relation:
            pieces.append(RELATION_TEX[side.relation])
        pieces.append(to_tex(side.node))
    return Tex(" ".join(pieces))
