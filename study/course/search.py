"""Finds passages, tasks and glossary terms, whichever language and spelling the query is in."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from math import log
from typing import TypeVar

from study.course.model import Course, Task, Term
from study.course.spelling import WORD, plain, skeleton, without_prefixes
from study.course.text import Text
from study.files import LANGUAGES
from study.typeset import find_formulas

HYPHENATED = re.compile(r"([A-Za-z]{3,})-([A-Za-z]{3,})")  # over-dispersion is overdispersion
LONGEST_QUERY = 200
MOST_PASSAGES, MOST_TERMS, MOST_TASKS = 8, 2, 5

# How much a word counts for where it stands, and for how closely it matches.
IN_TITLE, IN_TEXT = 8.0, 1.0
EXACT, PREFIXED, UNFINISHED, RESPELT = 1.0, 0.8, 0.5, 0.3

T = TypeVar("T")


@dataclass(frozen=True)
class Hit:
    passage: str
    lang: str  # of the excerpt
    excerpt: str  # Markdown, with the words found in bold


@dataclass(frozen=True)
class Results:
    terms: list[Term]
    tasks: list[tuple[str, Task]]  # each with its kind
    hits: list[Hit]


class Index:
    def __init__(self, course: Course) -> None:
        self._terms = list(course.glossary.values())
        self._sentences: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._postings: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for lang in LANGUAGES:
            for section in course.sections.values():
                self._add_sentences(section.id, lang, section.summary[lang])
                for passage, blocks in section.passages(lang).items():
                    title = course.title_of(passage, lang).markdown
                    self._add(passage, f"{passage} {title}", IN_TITLE)
                    for text in (block for block in blocks if isinstance(block, Text)):
                        self._add_sentences(passage, lang, text)
        for term in self._terms:  # a passage is found by every name of what it teaches
            self._add(term.passage, " ".join(term.names), IN_TITLE)
        self._tasks = [task for section in course.sections.values() for task in section.tasks]
        for _, task in self._tasks:  # a title's words are known, but lead to no passage
            for word in _words(" ".join(_titles(task))):
                self._postings.setdefault(word, {})
        self._words = sorted(self._postings)
        self._by_form: dict[str, set[str]] = defaultdict(set)
        for word in self._words:
            for form in _forms(word):
                self._by_form[form].add(word)
                self._by_form[skeleton(form)].add(word)
        self._all_forms = sorted(self._by_form)

    def search(self, query: str, lang: str) -> Results:
        """What holds every word of the query, best first. The last word may be unfinished."""
        joined = HYPHENATED.sub(r"\1\2", query)
        words = _words(joined if set(_words(joined)) <= self._postings.keys() else query)
        matches = [
            self._matches(word, unfinished=word == words[-1]) for word in dict.fromkeys(words)
        ]
        if not matches:
            return Results([], [], [])
        scores = [self._scores(match) for match in matches]
        found = [passage for passage in scores[0] if all(passage in each for each in scores)]
        found.sort(key=lambda passage: -sum(each[passage] for each in scores))
        hits = [self._hit(passage, matches, lang) for passage in found[:MOST_PASSAGES]]
        terms = _best_named(((term, term.names) for term in self._terms), matches)
        tasks = _best_named(((each, _titles(each[1])) for each in self._tasks), matches)
        return Results(terms[:MOST_TERMS], tasks[:MOST_TASKS], hits)

    def _add(self, passage: str, markdown: str, weight: float) -> None:
        for word in _words(_with_compounds(markdown)):
            self._postings[word][passage] += weight

    def _add_sentences(self, passage: str, lang: str, text: Text) -> None:
        self._add(passage, re.sub(r"\]\(.*?\)|^ *!!! \w+", "", text.markdown, flags=re.M), IN_TEXT)
        self._sentences[passage] += [(lang, sentence) for sentence in _sentences(text.markdown)]

    def _matches(self, typed: str, unfinished: bool) -> dict[str, float]:
        """The course's words that a typed one may mean, with how closely each matches."""
        keys = [(skeleton(form), RESPELT) for form in _forms(typed) if len(form) > 2]
        if unfinished:
            onward = islice(self._all_forms, bisect_left(self._all_forms, typed), None)
            keys += [
                (form, UNFINISHED) for form in takewhile(lambda f: f.startswith(typed), onward)
            ]
        keys += [(form, PREFIXED) for form in _forms(typed)]
        # Closer matches come later, and so overwrite the looser ones.
        matches = {word: worth for key, worth in keys for word in self._by_form.get(key, ())}
        return matches | ({typed: EXACT} if typed in self._postings else {})

    def _scores(self, matches: dict[str, float]) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for word, worth in matches.items():
            for passage, weight in self._postings[word].items():
                scores[passage] = max(scores[passage], worth * log(1 + weight))
        return scores

    def _hit(self, passage: str, matches: list[dict[str, float]], lang: str) -> Hit:
        def fit(candidate: tuple[str, str]) -> tuple[float, bool]:
            return sum(_closeness(candidate[1], matches)), candidate[0] == lang

        found_in, sentence = max(self._sentences[passage], key=fit, default=(lang, ""))
        return Hit(passage, found_in, _embolden(sentence, set().union(*matches)))


def _best_named(named: Iterable[tuple[T, list[str]]], matches: list[dict[str, float]]) -> list[T]:
    """Those with a name that holds every word of the query, the closest and shortest first."""

    def fit(name: str) -> float:
        closeness = _closeness(name, matches)
        return sum(closeness) / len(_words(name)) if all(closeness) else 0

    fits = [(max(map(fit, names)), each) for each, names in named]
    return [each for best, each in sorted(fits, key=lambda pair: -pair[0]) if best]


def _titles(task: Task) -> list[str]:
    titles = (title.markdown if isinstance(title, Text) else title for title in task.title.values())
    return [_with_compounds(title) for title in titles]


def _with_compounds(markdown: str) -> str:
    return " ".join([markdown, *("".join(parts) for parts in HYPHENATED.findall(markdown))])


def _words(text: str) -> list[str]:
    text = re.sub(r"['’][sS]\b", "", text)  # Pearson's is Pearson
    return [word for word in map(plain, WORD.findall(text)) if word]


@cache
def _word_set(course_text: str) -> frozenset[str]:
    return frozenset(_words(course_text))


def _forms(word: str) -> list[str]:
    return [word, *without_prefixes(word)]


def _closeness(course_text: str, matches: list[dict[str, float]]) -> list[float]:
    """For each word of the query, its best match in this text."""
    words = _word_set(course_text)
    return [max((match[word] for word in words if word in match), default=0) for match in matches]


def _sentences(markdown: str) -> Iterator[str]:
    """The running prose, without its markup but with its inline formulas."""
    markdown = re.sub(r"(?s)```.*?```", "", markdown)
    for found in reversed(find_formulas(markdown)):
        if found.formula.display:
            markdown = markdown[: found.start] + markdown[found.end :]
    for line in markdown.splitlines():
        if line.strip() and not line.lstrip().startswith(("#", "|", "!!!")):
            line = re.sub(r"^\s*(?:[-*>]|\d+\.)?\s+|\[([^][$]*)\]\(\w+:\S*?\)", r"\1", line)
            line = _outside_maths(r"\*", "", line)
            yield from _outside_maths(r"(?<=[.?!]) ", "\n", line).splitlines()


def _outside_maths(pattern: str, replacement: str, markdown: str) -> str:
    return re.sub(rf"(\$.*?\$|`.*?`)|{pattern}", lambda m: m[1] or replacement, markdown)


def _embolden(sentence: str, words: set[str]) -> str:
    def mark(match: re.Match[str]) -> str:
        return f"**{match[0]}**" if not match[1] and plain(match[0]) in words else match[0]

    return re.sub(rf"(\$.*?\$|`.*?`|§[\d.]+)|{WORD.pattern}", mark, sentence)
