"""References in content: §1.2, and [words](derivation:poisson-family) and its like."""

import re
from collections.abc import Container
from functools import lru_cache

from study.course.model import Course

# Code comes first so that it is passed over, as is a § inside the words of a link.
REFERENCE = re.compile(
    r"`[^`\n]*`"
    r"|§(?P<passage>\d+(?:\.\d+)?)(?![^\[\]\n]*\]\()"
    r"|\]\((?P<target>(?!https://)[^)\s]*)\)"
)


def path_of(reference: re.Match[str], course: Course) -> str | None:
    """Where a reference leads, below the language's root; None if that does not exist."""
    if reference["passage"]:
        return course.passages.get(reference["passage"])
    kind, _, target = reference["target"].partition(":")
    pages: dict[str, Container[str]] = {
        "derivation": course.derivations,
        "example": course.exercises,
        "exercise": course.exercises,
    }
    if kind == "passage":
        return course.passages.get(target)
    name = re.sub(r"/\d+$", "", target) if kind != "derivation" else target  # a seed may follow
    return f"{kind}s/{target}" if name in pages.get(kind, ()) else None


@lru_cache(maxsize=4096)
def link_references(markdown: str, course: Course, lang: str) -> str:
    """Markdown with each reference turned into an ordinary link."""

    def link(reference: re.Match[str]) -> str:
        path = reference.lastgroup and path_of(reference, course)
        if not path:
            return reference[0]
        opening = f"[{reference[0]}" if reference["passage"] else ""
        return f"{opening}](/{lang}/{path})"

    return REFERENCE.sub(link, markdown)
