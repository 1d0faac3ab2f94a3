"""An exercise's parts as a form, for its own page and for a mock exam."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flask import request
from markupsafe import Markup

from study.course.exercises import BLANK, Posed
from study.learner.attempts import Answers
from study.marking import Reason, Tex
from study.marking.answers import MarkedPart, mark_parts, read_as, symbols_of
from study.marking.parts import ExplainPart, Part, TablePart
from study.web.wording import maths, prose

GAP = "⬚"  # stands for a blank while its table is typeset


def typed_into(parts: Sequence[Part], prefix: str = "") -> Answers:
    """What the form holds for these parts. Several ticks are one answer, joined by spaces."""
    boxes = (box for part in parts for box in part.boxes)
    return {box: text for box in boxes if (text := " ".join(request.form.getlist(prefix + box)))}


@dataclass(frozen=True)
class Sheet:
    posed: Posed
    draft: Answers
    checked: Answers = field(default_factory=dict)
    marked: Mapping[str, MarkedPart] = field(default_factory=dict)  # as they were checked
    hints: int = 0  # a bit for each part whose hint was asked for
    prefix: str = ""  # of each box's name, where a form holds several sheets

    @property
    def parts(self) -> Sequence[Part]:
        return self.posed.question.parts

    @property
    def symbols(self) -> dict[str, Tex]:
        return symbols_of(self.parts)

    @property
    def standing(self) -> dict[str, MarkedPart]:
        """A mark stands until its box is edited."""
        unedited = (part.id for part in self.parts if self.is_as_in(self.checked, part))
        return {part_id: self.marked[part_id] for part_id in unedited if part_id in self.marked}

    def is_as_in(self, answers: Answers, part: Part) -> bool:
        return all(self.draft.get(box) == answers.get(box) for box in part.boxes)

    def is_hinted(self, part: Part) -> bool:
        return bool(self.hints >> [each.id for each in self.parts].index(part.id) & 1)

    def is_ticked(self, box: str, option: str) -> bool:
        return option in self.draft.get(box, "").split()

    def shows_points(self, part: ExplainPart) -> bool:
        return part.id in self.marked

    def cell_mark(self, part: TablePart, cell: str) -> MarkedPart | None:
        unedited = part.id in self.marked and self.draft.get(cell) == self.checked.get(cell)
        return self.marked[part.id].cells.get(cell) if unedited else None

    def why_unreadable(self, part: Part) -> Reason | None:
        """Tells nothing of whether the answer is right, and so may be shown during an exam."""
        marked = mark_parts([part], self.draft).get(part.id)
        found = [marked, *marked.cells.values()] if marked else []
        reasons = (each.reason for each in found if each.verdict == "unreadable")
        return next((r for r in reasons if r and r.code != "only_the_formula"), None)

    def reading(self, part: Part) -> Markup:
        tex = read_as(part, self.draft.get(part.id, ""))
        if tex and re.fullmatch(r"-?[\d.]+", tex):  # MathJax would take longer than the marking
            return Markup('<bdi dir="ltr" class="digits">{}</bdi>').format(tex.replace("-", "−"))
        return maths(tex) if tex else Markup()

    def around_blanks(self, part: Part, lang: str) -> list[tuple[Markup, str | None]]:
        """The prompt as HTML, in pieces, each with the id of the cell that follows it."""
        text = self.posed.text(f"part {part.id}", lang)
        pieces = prose(BLANK.sub(GAP, text), lang).split(GAP)
        return list(zip(map(Markup, pieces), [*BLANK.findall(text), None], strict=True))
