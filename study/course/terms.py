"""Links the first use of each glossary term in a passage to its entry."""

import re
from functools import cache

from study.course.model import Course
from study.typeset import find_formulas

# Code, links, headings, the titles of boxes and tables are left as they are.
_PASSED_OVER = r"(?s:```.*?```)|`[^`\n]*`|\[[^\]\n]*\]\([^)\n]*\)|^[ \t]*(?:#|!!!|\|).*"


@cache
def link_terms(markdown: str, course: Course, lang: str) -> str:
    formulas = [range(found.start, found.end) for found in find_formulas(markdown)]
    pattern, term_ids = _term_pattern(course)
    linked = set()

    def link(match: re.Match[str]) -> str:
        term_id = match.lastindex and term_ids[match.lastindex - 1]
        if not term_id or term_id in linked or any(match.start() in span for span in formulas):
            return match[0]
        linked.add(term_id)
        return f"[{match[0]}](/{lang}/glossary#{term_id})"

    return pattern.sub(link, markdown)


@cache
def _term_pattern(course: Course) -> tuple[re.Pattern[str], list[str]]:
    """One group for each name, longest first so that "scaled deviance" is not "deviance"."""
    names = [
        (name, term.id)
        for term in course.glossary.values()
        if not term.everyday
        for name in term.names
    ]
    names.sort(key=lambda pair: -len(pair[0]))
    groups = "|".join(f"({_inflections(name)})" for name, _ in names) or "(?!)"
    pattern = rf"{_PASSED_OVER}|(?<![a-z]-)\b(?:{groups})\b(?!-[a-z])"
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE), [term_id for _, term_id in names]


def _inflections(name: str) -> str:
    if name.isascii():
        return re.escape(name) + "s?"
    words = (re.escape(word.removeprefix("ה")) for word in name.split())
    return "[ובלמשכ]{0,2}" + " ".join(f"ה?{word}" for word in words)
