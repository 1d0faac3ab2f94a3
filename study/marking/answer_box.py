"""What is typed in an answer box: perhaps a label, some working, and the answer last."""

import re
from itertools import pairwise

from study.notation.reason import Unreadable
from study.notation.source import Source, outline
from study.notation.tex import to_tex
from study.notation.tree import Node, Number, walk

EQUALS = re.compile(r"(?<![<>])(?<! !)(?:~=|=~|[=≈]|~(?=\s*[-.\d]))(?![>\u0338])|(?<=[^\W\d]):")
SECOND_ANSWER = re.compile(r";|,(?!\d)|\b(?:or|and|או)\b")


def split_working(text: str) -> list[Source]:
    """The stretches between equals signs. The sign in P(Y = 0) is not one."""
    source = Source.of(text)
    outside = outline(source.text)
    signs = [sign.span() for sign in EQUALS.finditer(outside)]
    if signs and (second := SECOND_ANSWER.search(outside, signs[0][1], signs[-1][0])):
        raise source.refusal("one_answer", second.start())
    cuts = [(0, 0), *signs, (len(outside), 0)]
    return [source.between(start, end) for (_, start), (end, _) in pairwise(cuts)]


def is_label(source: Source) -> bool:
    """Whether this names a quantity, as V(mu) and dl/dtheta do, and works nothing out."""
    return not re.search(r"^\s*\d|(?<!\^)-|\+|\*(?!\s*$)", outline(source.text))


def ambiguity(first: Node, second: Node) -> Unreadable:
    return Unreadable("ambiguous", first=to_tex(first), second=to_tex(second))


def count_commas(node: Node) -> int:
    """How many numbers like 1,234 were taken for thousands."""
    return sum(isinstance(part, Number) and bool(part.with_comma) for part in walk(node))
