"""A generated question, as an exercise to answer or as an example worked in full."""

import json
import random
from functools import lru_cache

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.course import Exercise
from study.course.exercises import Posed
from study.learner.attempts import Attempt, Score, TaskKey, load_attempt
from study.learner.tries import record_tries, tries_among
from study.marking.answers import MarkedPart, mark_parts
from study.web.context import course, now, transaction, wants_fragment
from study.web.onward import step_after
from study.web.sheets import Sheet, typed_into
from study.web.work import after_saving, pressed_button, save_work, stored_attempt, with_other_tabs

blueprint = Blueprint("exercises", __name__)

SEED = f"<int(max={2**63 - 1}):seed>"  # the largest that the database holds


def posed(exercise: Exercise, seed: int, attempt: Attempt | None = None) -> Posed:
    if not attempt:
        return _drawn(exercise, seed)
    return _stored(exercise, seed, json.dumps(attempt.numbers))


@lru_cache(maxsize=256)
def _drawn(exercise: Exercise, seed: int) -> Posed:
    return exercise.pose(seed)


@lru_cache(maxsize=256)
def _stored(exercise: Exercise, seed: int, numbers: str) -> Posed:
    return exercise.pose(seed, json.loads(numbers))


def posed_to_learner(exercise_id: str, seed: int) -> Posed:
    """The question as this learner has it, with the numbers of any attempt that is stored."""
    found = _find(exercise_id)
    return posed(found, seed, stored_attempt(TaskKey("exercise", found.id, seed)))


@blueprint.get("/<any(exercises,examples):pages>/<exercise_id>")
def new_numbers(pages: str, exercise_id: str) -> ResponseReturnValue:
    view = ".exercise" if pages == "exercises" else ".example"
    seed = random.randrange(1, 1_000_000)
    return redirect(url_for(view, exercise_id=_find(exercise_id).id, seed=seed))


@blueprint.get(f"/examples/<exercise_id>/{SEED}")
def example(exercise_id: str, seed: int) -> str:
    found = _find(exercise_id)
    return render_template(
        "parts/example.html" if wants_fragment() else "example.html",
        posed=posed(found, seed),
        section=course().sections[found.section],
    )


@blueprint.get(f"/exercises/<exercise_id>/{SEED}")
def exercise(exercise_id: str, seed: int) -> str:
    attempt = stored_attempt(TaskKey("exercise", exercise_id, seed))
    return _render(posed(_find(exercise_id), seed, attempt), attempt or Attempt())


@blueprint.post(f"/exercises/<exercise_id>/{SEED}")
def save(exercise_id: str, seed: int) -> ResponseReturnValue:
    key, found = TaskKey("exercise", exercise_id, seed), _find(exercise_id)
    with transaction(write=True) as records:
        stored = load_attempt(records, key)
        this = posed(found, seed, stored)
        before, parts = stored or Attempt(this.numbers), this.question.parts
        draft = with_other_tabs(typed_into(parts), before.draft)
        asked = request.form.get("hint")
        hints = before.hints | sum(1 << n for n, part in enumerate(parts) if part.id == asked)
        marked = mark_parts(parts, draft) if pressed_button() == "check" else {}
        marks = sum(each.marks for each in marked.values())
        by_self = any(each.verdict == "self_marked" for each in marked.values())
        score = Score(marks, this.question.marks, by_self)
        attempt = save_work(records, key, before, draft, score, hints)

        sheet = Sheet(this, draft, hints=hints)
        changed = [part for part in parts if not sheet.is_as_in(before.checked, part)]
        # Seed 0 is worked in full in the section.
        helped = {p.id for p in parts if attempt.solution_seen or sheet.is_hinted(p) or not seed}
        record_tries(records, exercise_id, seed, tries_among(changed, marked, helped), now())
    return after_saving(lambda: _render(this, attempt, marked))


def _render(this: Posed, attempt: Attempt, marked: dict[str, MarkedPart] | None = None) -> str:
    marked = marked or mark_parts(this.question.parts, attempt.checked)
    section = course().sections[this.exercise.section]
    sheet = Sheet(this, attempt.draft, attempt.checked, marked, attempt.hints)
    is_done = attempt.solution_seen or len(sheet.standing) == len(sheet.parts)
    return render_template(
        "parts/exercise.html" if wants_fragment() else "exercise.html",
        posed=this,
        section=section,
        attempt=attempt,
        next_step=step_after(("exercise", this.exercise.id), section) if is_done else None,
        sheet=sheet,
    )


def _find(exercise_id: str) -> Exercise:
    return course().exercises.get(exercise_id) or abort(404)
