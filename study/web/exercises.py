"""A generated question, as an exercise to answer or as an example worked in full."""

import random
from dataclasses import dataclass

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course import Exercise, Text
from study.course.filling import fill
from study.exercises import Numbers, Question
from study.learner.attempts import Attempt, Score, TaskKey
from study.marking.answers import mark_parts, read_as, symbols_of
from study.web.context import course, wants_fragment
from study.web.work import after_saving, save_work, stored_attempt, with_other_tabs

blueprint = Blueprint("exercises", __name__)

SEED = f"<int(max={2**63 - 1}):seed>"  # the largest that the database holds


@dataclass(frozen=True)
class Posed:
    exercise: Exercise
    seed: int
    numbers: Numbers
    question: Question

    def text(self, block: str, lang: str | None = None) -> Text | str:
        found = self.exercise.blocks[lang or g.lang].get(block)
        return fill(found, self.question.values) if found else ""


def posed(exercise: Exercise, seed: int, attempt: Attempt | None = None) -> Posed:
    numbers = attempt.numbers if attempt else exercise.generator.draw(seed)
    return Posed(exercise, seed, numbers, exercise.generator.pose(numbers))


def posed_to_learner(exercise_id: str, seed: int) -> Posed:
    """The question as this learner has it, with the numbers of any attempt that is stored."""
    found = _find(exercise_id)
    return posed(found, seed, stored_attempt(TaskKey("exercise", found.id, seed)))


@blueprint.get("/<any(exercises,examples):pages>/<exercise_id>")
def new_numbers(pages: str, exercise_id: str) -> ResponseReturnValue:
    view = ".exercise" if pages == "exercises" else ".example"
    seed = random.randrange(1, 1_000_000)
    return redirect(url_for(view, exercise_id=_find(exercise_id, pages).id, seed=seed))


@blueprint.get(f"/examples/<exercise_id>/{SEED}")
def example(exercise_id: str, seed: int) -> str:
    found = _find(exercise_id, "examples")
    return render_template(
        "parts/example.html" if wants_fragment() else "example.html",
        posed=posed(found, seed),
        section=course().sections[found.section],
    )


@blueprint.get(f"/exercises/<exercise_id>/{SEED}")
def exercise(exercise_id: str, seed: int) -> str:
    found = _find(exercise_id)
    attempt = stored_attempt(TaskKey("exercise", found.id, seed))
    this = posed(found, seed, attempt)
    attempt, parts = attempt or Attempt(), this.question.parts
    marked = mark_parts(parts, attempt.checked)
    return render_template(
        "parts/exercise.html" if wants_fragment() else "exercise.html",
        posed=this,
        section=course().sections[found.section],
        attempt=attempt,
        symbols=symbols_of(parts),
        readings={part.id: read_as(part, attempt.draft.get(part.id, "")) for part in parts},
        # A mark stands until its box is edited.
        marked={i: marked[i] for i in marked if attempt.draft.get(i) == attempt.checked[i]},
    )


@blueprint.post(f"/exercises/<exercise_id>/{SEED}")
def save(exercise_id: str, seed: int) -> ResponseReturnValue:
    key = TaskKey("exercise", exercise_id, seed)
    before = stored_attempt(key)
    this = posed(_find(exercise_id), seed, before)
    parts = this.question.parts
    typed = {part.id: request.form[part.id] for part in parts if request.form.get(part.id)}
    draft = with_other_tabs(typed, before or Attempt())
    marks = sum(part.marks for part in mark_parts(parts, draft).values())
    save_work(key, Attempt(this.numbers), draft, Score(marks, this.question.marks))
    return after_saving(lambda: exercise(exercise_id, seed))


def _find(exercise_id: str, pages: str = "exercises") -> Exercise:
    among = course().exercises if pages == "exercises" else course().examples
    return among.get(exercise_id) or abort(404)
