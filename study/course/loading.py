"""Reads content/<chapter>/<section>/ into a Course. docs/authoring.md describes the files."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from study.course.cards import read_cards
from study.course.exam import read_chains
from study.course.exercises import Exercise
from study.course.figures import Figure
from study.course.model import (
    Chapter,
    Course,
    Embed,
    Heading,
    Section,
    Sheet,
    Term,
)
from study.course.text import (
    Bilingual,
    ContentError,
    Text,
    bilingual,
    entries,
    parse_toml,
    read,
    split_at_headings,
    split_blocks,
    split_title,
)
from study.exercises import GENERATORS
from study.figures import PLOTS
from study.files import CONTENT, LANGUAGES
from study.marking import DerivationTask, TaskError


@cache
def load() -> Course:
    """The course that ships with the app."""
    return read_course(CONTENT)


def read_course(root: Path) -> Course:
    return Course(
        [_read_chapter(folder) for folder in _numbered_folders(root)],
        {term.id: term for path in root.glob("glossary.toml") for term in _read_terms(read(path))},
        _read_sheet(root) if any(root.glob("formulas.*.md")) else None,
        [chain for path in root.glob("exam.toml") for chain in read_chains(read(path))],
    )


def _read_sheet(root: Path) -> Sheet:
    titles, topics = {}, {}
    for lang in LANGUAGES:
        titles[lang], text = split_title(read(root / f"formulas.{lang}.md"))
        topics[lang] = split_at_headings(text)
    return Sheet(titles, topics)


def _read_terms(file: Text) -> Iterator[Term]:
    for term_id, term in entries(file):
        name, meaning = (bilingual(file, term, key, f"[{term_id}]") for key in ("name", "meaning"))
        also, everyday = term.get("also", []), term.get("everyday", False)
        yield Term(term_id, name, also, meaning, term["passage"], everyday)


def _numbered_folders(parent: Path) -> list[Path]:
    folders = [path for path in parent.iterdir() if path.is_dir()]
    for folder in folders:
        if not re.fullmatch("[0-9]+", folder.name):
            raise ContentError(folder, 1, "a chapter's or section's folder is named by its number")
    return sorted(folders, key=lambda folder: int(folder.name))


def _read_chapter(folder: Path) -> Chapter:
    file = read(folder / "chapter.toml")
    title = bilingual(file, parse_toml(file), "title")
    return Chapter(folder.name, title, [_read_section(each) for each in _numbered_folders(folder)])


def _read_section(folder: Path) -> Section:
    titles, summaries, bodies, headings = {}, {}, {}, {}
    for lang in LANGUAGES:
        titles[lang], text = split_title(read(folder / f"{lang}.md"))
        summary_end = len(text.markdown.partition("\n\n")[0])
        summaries[lang] = text.part(0, summary_end)
        bodies[lang] = list(_read_body(text.part(summary_end)))
        headings[lang] = [
            Heading(match[1], text.part(*match.span(2)))
            for match in re.finditer(r"^## +(\d+\.\d+) +(.+)$", text.markdown, re.MULTILINE)
        ]
    task_files = {path.stem: read(path) for path in sorted(folder.glob("derivations/*.toml"))}
    tasks = [_read_derivation(file) for file in task_files.values()]
    exercise_ids = sorted({path.name.partition(".")[0] for path in folder.glob("exercises/*.md")})
    figure_ids = sorted({path.name.partition(".")[0] for path in folder.glob("figures/*.md")})
    return Section(
        id=folder.name,
        chapter=folder.parent.name,
        title=titles,
        summary=summaries,
        body=bodies,
        headings=headings,
        cards=[card for path in folder.glob("cards.toml") for card in read_cards(read(path))],
        derivations=sorted(tasks, key=lambda task: task.order),
        derivation_files=task_files,
        exercises=[_read_exercise(folder, exercise_id) for exercise_id in exercise_ids],
        figures=[_read_figure(folder, figure_id) for figure_id in figure_ids],
    )


def _read_body(text: Text) -> Iterator[Text | Embed]:
    for name, prose in split_blocks(text):
        if name.markdown:
            kind, _, embedded = name.markdown.partition(" ")
            yield Embed(kind, embedded.strip(), name)
        yield from split_at_headings(prose)


def _read_derivation(file: Text) -> DerivationTask:
    try:
        return DerivationTask.from_data(file.path.stem, parse_toml(file))
    except TaskError as error:
        raise file.quote(error.key).error(str(error)) from None


def _read_blocks(stem: Path, first: str) -> tuple[Bilingual, dict[str, dict[str, Text]]]:
    """The titles and `@` blocks of <stem>.en.md and its twin. `first` names the opening block."""
    titles = {}
    blocks: dict[str, dict[str, Text]] = {lang: {} for lang in LANGUAGES}
    for lang in LANGUAGES:
        titles[lang], text = split_title(read(Path(f"{stem}.{lang}.md")))
        for name, block in split_blocks(text):
            key, _, title = (name.markdown or first).partition(": ")
            if key in blocks[lang]:
                raise name.error(f"@{key} appears twice")
            blocks[lang][key] = block
            if title:
                blocks[lang][f"{key} title"] = name.part(len(key) + 1)
    return titles, blocks


def _read_figure(folder: Path, figure_id: str) -> Figure:
    titles, blocks = _read_blocks(folder / "figures" / figure_id, "caption")
    if figure_id not in PLOTS:
        raise titles["en"].error(f"study/figures has no plot called {figure_id}")
    return Figure(figure_id, folder.name, PLOTS[figure_id], titles, blocks)


def _read_exercise(folder: Path, exercise_id: str) -> Exercise:
    titles, blocks = _read_blocks(folder / "exercises" / exercise_id, "question")
    if exercise_id not in GENERATORS:
        raise titles["en"].error(f"study/exercises has no generator called {exercise_id}")
    return Exercise(exercise_id, folder.name, GENERATORS[exercise_id], titles, blocks)
