"""`glm-study check`: everything that can be wrong with content/, each with its file and line."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from study.course.cards import check_card
from study.course.exercises import Exercise, Posed
from study.course.figures import Figure
from study.course.filling import fill
from study.course.links import REFERENCE, path_of
from study.course.loading import read_course
from study.course.model import Course, Embed, Section
from study.course.text import Bilingual, ContentError, Text
from study.files import LANGUAGES
from study.marking import DerivationTask, check_task
from study.typeset import TexError, checked_formula, find_formulas

SEEDS = range(3)  # the tests try many more
Problems = Iterator[ContentError]


def check_content(root: Path) -> list[str]:
    try:
        course = read_course(root)
    except ContentError as error:
        return [str(error)]
    problems = list(_check_ids(course))
    for chapter in course.chapters:
        problems += _check_wording(chapter.title, course)
        for section in chapter.sections:
            problems += _check_section(section, course)
    for term in course.glossary.values():
        problems += _check_passage(term.passage, term.name["en"], course)
        problems += _check_wording(term.meaning, course)
    if course.formula_sheet:
        problems += _check_prose(course.formula_sheet.topics, course)
    known = {"derivation": course.derivations.keys(), "exercise": course.exercises.keys()}
    for chain in course.chains:
        for kind, name in chain.tasks:
            if name not in known.get(kind, ()):
                problems.append(chain.source.error(f"there is no {kind} called {name}"))
    return list(dict.fromkeys(map(str, problems)))


def _check_ids(course: Course) -> Problems:
    """Progress is stored under ids, so no two things of a kind may share one."""
    seen: dict[tuple[str, str], Text] = {}
    for section in (each for chapter in course.chapters for each in chapter.sections):
        named = [("section", section.id, section.title["en"])]
        named += [("subsection", each.number, each.title) for each in section.headings["en"]]
        named += [("card", card.id, card.front["en"]) for card in section.cards]
        named += [("derivation", *each) for each in section.derivation_files.items()]
        named += [("exercise", each.id, each.title["en"]) for each in section.exercises]
        named += [("figure", each.id, each.title["en"]) for each in section.figures]
        for kind, name, place in named:
            if first := seen.get((kind, name)):
                yield place.error(f"{kind} {name} is already at {first.path}:{first.line}")
            elif kind == "subsection" and not name.startswith(f"{section.id}."):
                yield place.error(f"subsection {name} does not belong in §{section.id}")
            elif kind != "subsection" and not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
                yield place.error(f"the id {name} may hold only a-z, 0-9 and hyphens")
            seen[kind, name] = place


def _check_section(section: Section, course: Course) -> Problems:
    yield from _check_wording(section.title, course)
    yield from _check_wording(section.summary, course)
    prose: dict[str, list[Text]] = {lang: [] for lang in LANGUAGES}
    outline: dict[str, list[tuple[str, Text]]] = {}
    for lang in LANGUAGES:
        outline[lang] = [(f"subsection {h.number}", h.title) for h in section.headings[lang]]
        for block in section.body[lang]:
            if isinstance(block, Embed):
                outline[lang].append((f"@{block.source.markdown}", block.source))
                known = {"example": course.exercises.keys(), "figure": course.figures.keys()}
                if block.id not in known.get(block.kind, ()):
                    yield block.source.error(f"there is no {block.kind} called {block.id}")
            else:
                prose[lang].append(block)
    yield from _check_same(outline)
    yield from _check_prose(prose, course)
    for card in section.cards:
        yield from _check_passage(card.passage, card.front["en"], course)
        for wording in card.wordings:
            yield from _check_wording(wording, course)
        yield from check_card(card)
    for task in section.derivations:
        yield from _check_derivation(task, section.derivation_files[task.id], course)
    for exercise in section.exercises:
        yield from check_exercise(exercise, course, map(exercise.pose, SEEDS))
    for figure in section.figures:
        yield from _check_figure(figure, course)


def _check_derivation(task: DerivationTask, file: Text, course: Course) -> Problems:
    yield from _check_passage(task.passage, file.quote("passage"), course)
    wordings = [task.title, task.statement, task.givens]
    wordings += [each for step in task.milestones for each in (step.label, step.hint)]
    for wording in [*wordings, *(slip.wording for slip in task.slips)]:
        yield from _check_wording({lang: file.quote(wording[lang]) for lang in LANGUAGES}, course)
    yield from map(file.error, check_task(task))


def check_exercise(exercise: Exercise, course: Course, questions: Iterable[Posed]) -> Problems:
    yield from _check_wording(exercise.title, course)
    yield from exercise.check_slips()
    for posed in questions:
        problems = list(_check_blocks(exercise, posed.needed_blocks(), posed.values, course))
        yield from problems or (each for lang in LANGUAGES for each in posed.check_blanks(lang))


def _check_figure(figure: Figure, course: Course) -> Problems:
    yield from _check_wording(figure.title, course)
    yield from figure.check_plain_text()
    for settings in figure.plot.extremes():
        picture = figure.plot.draw(**settings)
        values = {lang: {**settings, **picture.values} for lang in LANGUAGES}
        needed = [*figure.needed_blocks(picture), *figure.blocks["en"]]
        yield from _check_blocks(figure, needed, values.__getitem__, course)


def _check_blocks(
    owner: Exercise | Figure,
    needed: list[str],
    values: Callable[[str], Mapping[str, object]],
    course: Course,
) -> Problems:
    """Both languages have the same blocks, and those that are shown can be filled in."""
    written = [name for lang in LANGUAGES for name in owner.blocks[lang] if name != "words"]
    for name in dict.fromkeys([*needed, *written]):
        filled = {}
        for lang in LANGUAGES:
            if not (block := owner.blocks[lang].get(name)):
                yield owner.title[lang].error(f"@{name} is missing")
            elif name in needed or " " not in name:  # other seeds may have other parts
                try:
                    filled[lang] = fill(block, values(lang))
                except Exception as error:  # an expression in a template can fail in any way
                    line = block.line + getattr(error, "lineno", 1) - 1
                    yield ContentError(block.path, line, f"in @{name}: {error}")
        if len(filled) == len(LANGUAGES):
            yield from _check_filled(tuple(filled.items()), course)


@lru_cache(maxsize=4096)  # most blocks come out the same for many seeds
def _check_filled(filled: tuple[tuple[str, Text], ...], course: Course) -> list[ContentError]:
    return list(_check_wording(dict(filled), course))


def _check_passage(passage: str, place: Text, course: Course) -> Problems:
    if passage not in course.passages:
        yield place.error(f"the passage §{passage} does not exist")


def _check_wording(wording: Bilingual, course: Course) -> Problems:
    return _check_prose({lang: [text] for lang, text in wording.items()}, course)


def _check_prose(prose: Mapping[str, Iterable[Text]], course: Course) -> Problems:
    """Each language's TeX and links, and that both have the same formulas and numbers."""
    shared: dict[str, list[tuple[str, Text]]] = {lang: [] for lang in prose}
    for lang, texts in prose.items():
        for text in texts:
            yield from _check_tex(text)
            for reference in REFERENCE.finditer(text.markdown):
                if reference.lastgroup and not path_of(reference, course):
                    target = reference["target"] or reference[0]
                    yield text.error(f"the link to {target} leads nowhere", reference.start())
            shared[lang] += [
                (f"the number {number[0]}", text.part(*number.span()))
                for number in re.finditer(r"\d+(?:[.,]\d+)*", _outside_formulas(text))
            ]
            shared[lang] += [
                (f"the formula ${found.formula.tex}$", text.part(found.start, found.end))
                for found in find_formulas(text.markdown)
            ]
    yield from _check_same(shared)


def _outside_formulas(text: Text) -> str:
    """The text with its formulas blanked out, so that the rest keeps its place."""
    outside = text.markdown
    for found in find_formulas(text.markdown):
        outside = outside[: found.start].ljust(found.end) + outside[found.end :]
    return outside


def _check_tex(text: Text) -> Problems:
    outside = _outside_formulas(text)
    for found in find_formulas(text.markdown):
        try:
            checked_formula(found.formula)
        except TexError as error:
            yield text.error(str(error), found.start)
    for stray in re.finditer(r"(?s:```.*?```)|`[^`\n]*`|\\\$|(\$(?!\d)|\\[a-zA-Z]+)", outside):
        if stray[1]:
            yield text.error(f"{stray[1]} is outside any formula: is a $ missing?", stray.start())


def _check_same(items: Mapping[str, list[tuple[str, Text]]]) -> Problems:
    """Whatever one language has, the other must have too."""
    languages = Counter(name for each in items.values() for name in dict(each))
    for lang, each in items.items():
        for name, place in each:
            if languages[name] < len(items):
                yield place.error(f"{name} is only in the '{lang}' text")
