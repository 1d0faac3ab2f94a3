"""A "show that" task, typed and marked line by line."""

from dataclasses import dataclass
from itertools import takewhile

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from study.learner.attempts import Answers, Attempt, TaskKey
from study.marking import (
    DerivationTask,
    MarkedDerivation,
    MarkedLine,
    Tex,
    Unreadable,
    mark_derivation,
    preview_line,
)
from study.marking.derivations import MAX_LINES
from study.web.context import course, wants_fragment
from study.web.work import after_saving, save_work, stored_attempt

blueprint = Blueprint("derivations", __name__, url_prefix="/derivations/<task_id>")


@dataclass(frozen=True)
class Row:
    text: str = ""
    tex: Tex | None = None
    mark: MarkedLine | None = None


@blueprint.get("")
def derivation(task_id: str) -> str:
    task = _find(task_id)
    attempt = stored_attempt(TaskKey("derivation", task.id)) or Attempt()
    draft, checked = _lines(attempt.draft), _lines(attempt.checked)
    result = mark_derivation(task, checked)
    # A mark stands until its line, or one above it, is edited.
    side_by_side = zip(draft, checked, result.lines, strict=False)
    same = takewhile(lambda each: each[0] == each[1], side_by_side)
    rows = [Row(text, mark.tex, mark) for text, _, mark in same]
    rows += [Row(text, _preview(task, text)) for text in draft[len(rows) : MAX_LINES]]
    rows += [Row(text) for text in draft[len(rows) :]]
    return render_template(
        "parts/derivation.html" if wants_fragment() else "derivation.html",
        task=task,
        section=course().section_of(task.passage),
        attempt=attempt,
        rows=[*rows, Row()],
        result=result,
        up_to_date=bool(draft) and draft == checked,
        next_hint=_next_hint(task, result, attempt),
        model_answer=[
            Row(text, _preview(task, text)) for text in task.model_answer if attempt.solution_seen
        ],
    )


@blueprint.post("")
def save(task_id: str) -> ResponseReturnValue:
    task = _find(task_id)
    key = TaskKey("derivation", task.id)
    attempt = stored_attempt(key) or Attempt()
    draft = {"lines": "\n".join(request.form.getlist("line")).rstrip()}
    hints = 0
    if request.form.get("do") == "hint":
        hints = _next_hint(task, mark_derivation(task, _lines(attempt.checked)), attempt) or 0
    save_work(
        key, attempt, draft, lambda: (mark_derivation(task, _lines(draft)).marks, task.marks), hints
    )
    return after_saving(lambda: derivation(task_id))


def _find(task_id: str) -> DerivationTask:
    return course().derivations.get(task_id) or abort(404)


def _lines(answers: Answers) -> list[str]:
    return answers["lines"].split("\n") if answers.get("lines") else []


def _preview(task: DerivationTask, text: str) -> Tex | None:
    try:
        return preview_line(task, text)
    except Unreadable:
        return None


def _next_hint(task: DerivationTask, result: MarkedDerivation, attempt: Attempt) -> int | None:
    """The number, from 1, of the first milestone that is neither earned nor hinted at yet."""
    earned = {each.milestone.id for each in result.milestones if each.earned}
    waiting = (n for n, step in enumerate(task.milestones, 1) if step.id not in earned)
    return next((number for number in waiting if number > attempt.hints), None)
