"""A line of a derivation: chains of expressions, and a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from study.notation.parser import Parser, readings
from study.notation.reason import Tex
from study.notation.source import Source, check_length, visible
from study.notation.tex import to_tex
from study.notation.tokens import HEBREW
from study.notation.tree import Node
from study.notation.vocabulary import Vocabulary

CONNECTIVES = ("implies", "joins", ",", ";")
RELATION_TEX = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}

# Bullets, numbering and the range of y, which assert nothing that is marked.
DECORATION = re.compile(
    r"^\s*(?:\*|\(?\d{1,2}[.)])\s+(?=[^\W\d]|[\\=])"
    r"|\s\s\(\d{1,2}\)\s*$"
    r"|(?:[,;]|\bfor|עבור|\s\s)\s*\(?[yY]\s*=\s*0\s*,\s*1[\d,/n\s]*\.\.+[\d,n∞\s]*\)?\s*$"
    r"|(?i:\bQED|\bas required)\.?\s*$"
)


@dataclass(frozen=True)
class Side:
    """An expression, and how it is joined to the one before."""

    node: Node
    # Empty where the expression opens a new chain.
    relation: str
    implied: bool
    # How many chains a continuation passes over: a remark may have come in between.
    passes_over: int = 0


Line = tuple[Side, ...]


def split_comment(text: str) -> tuple[str, str]:
    """The maths and the comment. A line of nothing but Hebrew words is a comment."""
    check_length(text)
    maths, _, comment = text.partition("#")
    if HEBREW.search(maths) and not re.search(r"[A-Za-zα-ω=<>]", maths):
        maths, comment = "", text
    return maths, visible(comment).strip()


def line_readings(maths: str, vocabulary: Vocabulary) -> Iterator[Line]:
    """The line read from left to right, and then every other way that it may have been meant."""
    source = Source.of(maths).replace(DECORATION, lambda _: " ")
    return readings(source, vocabulary, _line, unlikely=True)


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
