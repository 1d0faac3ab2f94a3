"""Gaps in a card's text, written [[like this]], in its words or inside a formula."""

import re
from collections.abc import Callable

from study.typeset import find_formulas

GAP = re.compile(r"\[\[(.+?)\]\](?!\])", re.DOTALL)  # so that [[E[Y]]] hides E[Y]
BLANK, BLANK_TEX = "[…]", r"\;?\;"


def gaps_are_paired(text: str) -> bool:
    """Whether there is a gap, and each one hides something and is closed before the next."""
    hidden = GAP.findall(text)
    return 0 < len(hidden) == text.count("[[") - text.count("[[[") and all(map(str.strip, hidden))


def boxed(tex: str) -> str:
    return rf"{{\boxed{{{tex}}}}}"


def with_gaps(markdown: str, in_words: Callable[[str], str], in_tex: Callable[[str], str]) -> str:
    """The text with each gap rewritten from what it hides."""
    formulas = find_formulas(markdown)

    def rewrite(gap: re.Match[str]) -> str:
        inside = any(found.start < gap.start() < found.end for found in formulas)
        return (in_tex if inside else in_words)(gap[1].strip())

    return GAP.sub(rewrite, markdown)


def blanked(markdown: str) -> str:
    return with_gaps(markdown, lambda _: f"**{BLANK}**", lambda _: boxed(BLANK_TEX))


def filled(markdown: str) -> str:
    return with_gaps(markdown, "**{}**".format, boxed)
