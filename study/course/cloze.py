"""Gaps in a card's text, written [[like this]], in its words or inside a formula."""

import re

from study.typeset import find_formulas

GAP = re.compile(r"\[\[(.+?)\]\](?!\])", re.DOTALL)  # so that [[E[Y]]] hides E[Y]
BLANK, BLANK_TEX = "[…]", r"\;?\;"


def has_sound_gaps(text: str) -> bool:
    """Whether there is a gap, and each hides something, is closed, and splits no formula."""
    gaps = list(GAP.finditer(text))
    formulas = find_formulas(text)
    return (
        bool(gaps)
        and "[[" not in GAP.sub(r" \1 ", text)
        and all(gap[1].strip() for gap in gaps)
        and all(
            (found.start < gap.start() < found.end) == (found.start < gap.end() < found.end)
            for gap in gaps
            for found in formulas
        )
    )


def with_gaps(text: str, in_words: str, in_tex: str) -> str:
    """The text with each gap rewritten to a pattern, in which %s stands for what it hides."""
    formulas = find_formulas(text)

    def rewrite(gap: re.Match[str]) -> str:
        inside = any(found.start < gap.start() < found.end for found in formulas)
        return (in_tex if inside else in_words).replace("%s", gap[1].strip())

    return GAP.sub(rewrite, text)


def sides(text: str, highlight: str = "**%s**") -> tuple[str, str]:
    """The text with its gaps blank, and with them filled in."""
    boxed = r"{\boxed{%s}}"
    return with_gaps(text, highlight % BLANK, boxed % BLANK_TEX), with_gaps(text, highlight, boxed)
