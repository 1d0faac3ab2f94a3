"""A "show that" task, typed and marked line by line: freely, or into the model answer's blanks."""

from dataclasses import dataclass
from functools import lru_cache

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from study.course import Course
from study.learner.attempts import Answers, Attempt, Score, TaskKey, load_attempt
from study.marking import (
    DerivationTask,
    MarkedDerivation,
    MarkedLine,
    Tex,
    mark_derivation,
    mark_guided,
    split_block,
)
from study.marking.derivations import LINES
from study.web.context import course, transaction, wants_fragment
from study.web.onward import step_after
from study.web.work import after_saving, pressed_button, save_work, stored_attempt, with_other_tabs

blueprint = Blueprint("derivations", __name__, url_prefix="/derivations/<task_id>")


@dataclass(frozen=True)
class Row:
    text: str = ""
    tex: Tex | None = None
    mark: MarkedLine | None = None
    given: bool = False


@dataclass(frozen=True)
class Script:
    task: DerivationTask
    guided: bool

    @property
    def key(self) -> TaskKey:
        return TaskKey("guided" if self.guided else "derivation", self.task.id)

    def answers(self, lines: list[str]) -> Answers:
        """The form's lines as they are stored: all together, or each filled blank by its place."""
        if not self.guided:
            return {LINES: text} if (text := "\n".join(lines).rstrip()) else {}
        steps = enumerate(zip(self.task.guided, lines, strict=False))
        return {str(n): line for n, (step, line) in steps if step.blank and line != step.text}

    def lines(self, answers: Answers) -> list[str]:
        if not self.guided:
            return answers[LINES].split("\n") if answers else []
        steps = enumerate(self.task.guided)
        return [answers.get(str(n), step.text) if step.blank else step.text for n, step in steps]

    def mark(self, answers: Answers) -> MarkedDerivation:
        return _marked(course(), self.task.id, self.guided, tuple(self.lines(answers)))

    def rows(self, attempt: Attempt, result: MarkedDerivation) -> list[Row]:
        """The script is marked afresh on each edit, but a line shows its mark only once entered."""
        entered, rows = set(self.lines(attempt.checked)), []
        marked = zip(self.lines(attempt.draft), result.lines, strict=True)
        for number, (text, mark) in enumerate(marked):
            given = self.guided and not self.task.guided[number].blank
            rows.append(Row(text, mark.tex, mark if text in entered and not given else None, given))
        return rows if self.guided else [*rows, Row()]


@blueprint.get("")
@blueprint.get("/guided", endpoint="guided", defaults={"guided": True})
def derivation(task_id: str, guided: bool = False) -> str:
    script = _find(task_id, guided)
    attempt = stored_attempt(script.key) or Attempt()
    return _render(script, attempt, script.mark(attempt.draft))


@blueprint.post("")
@blueprint.post("/guided", endpoint="save_guided", defaults={"guided": True})
def save(task_id: str, guided: bool = False) -> ResponseReturnValue:
    script, action = _find(task_id, guided), pressed_button()
    typed = script.answers(request.form.getlist("line"))
    script.mark(typed)  # now, so that the cache has it and the database is not held meanwhile
    with transaction(write=True) as records:
        before = load_attempt(records, script.key) or Attempt()
        draft = with_other_tabs(typed, before.draft)
        result, out_of = script.mark(draft), script.task.marks
        score = Score(result.marks, out_of)
        if action == "claim" and result.claimable and before.solution_seen:
            score = Score(out_of, out_of, self_marked=True)
        hints = _next_hint(script.task, result, before) if action == "hint" else 0
        attempt = save_work(records, script.key, before, draft, score, hints)
    return after_saving(lambda: _render(script, attempt, result))


@blueprint.post("/split")
def split(task_id: str) -> str:
    """The lines of a pasted block."""
    return render_template("parts/pasted.html", lines=split_block(request.form["block"]))


def _render(script: Script, attempt: Attempt, result: MarkedDerivation) -> str:
    task = script.task
    model_answer = task.model_answer if attempt.solution_seen else []
    section = course().section_of(task.passage)
    up_to_date = bool(attempt.draft) and attempt.draft == attempt.checked
    is_done = up_to_date and (result.verdict == "complete" or attempt.self_marked)
    return render_template(
        "parts/derivation.html" if wants_fragment() else "derivation.html",
        task=task,
        guided=script.guided,
        section=section,
        attempt=attempt,
        rows=script.rows(attempt, result),
        result=result,
        up_to_date=up_to_date,
        next_step=step_after(("derivation", task.id), section) if is_done else None,
        next_hint=_next_hint(task, result, attempt),
        model_answer=[
            Row(text, line.tex)
            for text, line in zip(
                model_answer,
                _marked(course(), task.id, False, tuple(model_answer)).lines,
                strict=True,
            )
        ],
    )


@lru_cache(maxsize=512)  # the same lines are saved as a draft, checked, and shown again
def _marked(among: Course, task_id: str, guided: bool, lines: tuple[str, ...]) -> MarkedDerivation:
    return (mark_guided if guided else mark_derivation)(among.derivations[task_id], lines)


def _find(task_id: str, guided: bool) -> Script:
    return Script(course().derivations.get(task_id) or abort(404), guided)


def _next_hint(task: DerivationTask, result: MarkedDerivation, attempt: Attempt) -> int:
    """The number, from 1, of the first milestone neither earned nor hinted at, or else 0."""
    earned = {each.milestone.id for each in result.milestones if each.earned}
    waiting = (n for n, step in enumerate(task.milestones, 1) if step.id not in earned)
    return next((number for number in waiting if number > attempt.hints), 0)
