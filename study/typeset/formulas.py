"""Finds the formulas in Markdown, so that they can be lifted out before Markdown mangles them."""

import re
from dataclasses import dataclass

_CODE_OR_MATHS = re.compile(
    r"""
      ^[ \t]*(?P<fence>```+|~~~+) .*? ^[ \t]*(?P=fence)     # R has dollars of its own: df$x
    | (?P<ticks>`+) [^\n]+? (?P=ticks)
    | \\[\\$]
    | \$\$ (?P<display>.+?) \$\$
    | \$ (?!\s) (?P<inline>(?:\\.|[^$\\\n]|\n(?![ \t]*\n))+?) (?<!\s) \$ (?!\d)   # not "$5 or $6"
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Formula:
    tex: str
    display: bool = False


@dataclass(frozen=True)
class Found:
    formula: Formula
    start: int
    end: int


def find_formulas(markdown: str) -> list[Found]:
    found = []
    for match in _CODE_OR_MATHS.finditer(markdown):
        if tex := match["display"] or match["inline"]:
            line_start = markdown.rfind("\n", 0, match.start()) + 1
            if markdown[line_start : match.start()].lstrip().startswith(">"):
                tex = re.sub(r"\n[ \t]*>", "\n", tex)
            formula = Formula(" ".join(tex.split()), display=bool(match["display"]))
            found.append(Found(formula, *match.span()))
    return found
