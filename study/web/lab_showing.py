"""The template filters of the lab's pages."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from flask import g, render_template
from jinja2 import Environment
from markupsafe import Markup

from glm.syntax import TOKEN
from study import typeset
from study.lab.explanations import Explanation, explanations
from study.lab.messages import Note, Refusal
from study.lab.rounding import tabular
from study.marking import Reason
from study.typeset import charts, mathjax
from study.web.context import course
from study.web.wording import worded

if TYPE_CHECKING:
    from study.lab.annotating import Piece
    from study.lab.equation import Piece as EquationPiece

LETTER = "\u0590-\u08ff"  # the scripts that are written from the right
RIGHT_TO_LEFT = re.compile(f"([{LETTER}](?:[{LETTER}_.\"' ]*[{LETTER}])?)")


def install(templates: Environment) -> None:
    templates.filters.update(
        lab_note=note,
        lab_number=tabular,
        lab_code=code,
        lab_typed=typed,
        lab_direction=direction,
        lab_chart=charts.chart,
        lab_typeset=typeset_pieces,
        lab_explanation=explanation,
        lab_explained=explained,
        lab_section=section,
        lab_exercise_title=exercise_title,
    )
    templates.tests["lab_refusal"] = lambda value: isinstance(value, Refusal)


def refused(refusal: Refusal) -> str:
    return render_template("lab/refusal.html", refusal=refusal)


def note(given: Note) -> Markup:
    return worded(Reason(given.code, given.values))  # type: ignore[arg-type]


def code(text: str) -> Markup:
    """R's text, in which each Hebrew word keeps its place among the operators and numbers."""
    parts = RIGHT_TO_LEFT.split(text)
    # Few monospaced fonts have Hebrew, so a word is told its width, to keep R's columns straight.
    word = Markup('<bdi style="--letters:{}">{}</bdi>')
    return Markup().join(word.format(len(p), p) if i % 2 else p for i, p in enumerate(parts))


def direction(text: str) -> str:
    """Of a cell. Left to itself, a level with no letters, such as 65+, would follow the page."""
    return "rtl" if RIGHT_TO_LEFT.search(text) else "ltr"


def typed(formula: str) -> str:
    """The same in a text box, where it takes a direction mark after each Hebrew name."""
    return TOKEN.sub(
        lambda token: token[0] + "\u200e" * bool(RIGHT_TO_LEFT.search(token[0])), formula
    )


def typeset_pieces(line: Sequence["EquationPiece"]) -> list[Markup]:
    return list(map(Markup, mathjax.typeset([typeset.Formula(piece.tex) for piece in line])))


def explanation(topic: str) -> Explanation:
    return explanations(g.lang)[topic]


def explained(piece: "Piece") -> Markup:
    return _with_blanks(explanation(str(piece.topic)).sentence, g.lang).format(**piece.values)


@cache
def _with_blanks(sentence: str, lang: str) -> Markup:
    """Set once, as a summary fills the same few sentences in hundreds of times."""
    blanks = {name: f"{{{name}}}" for name in re.findall(r"\{(\w+)\}", sentence)}
    return typeset.sentence(sentence, blanks, lang)


def section(passage: str) -> str:
    return f"/{g.lang}/{course().passages[passage]}"


def exercise_title(exercise_id: str) -> str:
    """The exercise may have left the course since its data were opened."""
    found = course().exercises.get(exercise_id)
    return found.title[g.lang].markdown if found else exercise_id
