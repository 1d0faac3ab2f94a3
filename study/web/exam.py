"""A mock exam: starting it, answering a question at a time, handing it in, and going over it."""

import random
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.exam.paper import TOTALS, Item, Paper, marks_of, set_paper, time_allowed
from study.exam.result import CLAIM, ExerciseScript, Result, Script, scripts_of, tally_of
from study.files import LANGUAGES
from study.learner.attempts import Answers
from study.learner.database import Records
from study.learner.exams import Exam, load_exam, load_exams, save_exam
from study.learner.tries import record_tries, tries_among
from study.marking import mark_derivation
from study.marking.derivations import LINES
from study.marking.parts import ExplainPart
from study.web.context import course, now, transaction, wants_fragment
from study.web.exercises import SEED
from study.web.sheets import Sheet, typed_into
from study.web.work import with_other_tabs

blueprint = Blueprint("exam", __name__, url_prefix="/exam")

GRACE = timedelta(seconds=30)  # for the last answer to reach the server
LATE = "late:"  # before the name of a box whose answer came after time. It is kept, not marked


@dataclass(frozen=True)
class Sitting:
    exam: Exam
    time: datetime

    @property
    def paper(self) -> Paper:
        return [[Item(**item) for item in question] for question in self.exam.paper]

    @property
    def time_allowed(self) -> timedelta:
        return time_allowed(self.exam.out_of)

    @property
    def time_left(self) -> timedelta:
        return self.exam.started_at + self.time_allowed - self.time

    @property
    def is_open(self) -> bool:
        return not self.exam.finished_at and self.time_left > timedelta()

    @property
    def takes_answers(self) -> bool:
        return not self.exam.finished_at and self.time_left > -GRACE

    @cached_property
    def result(self) -> Result:
        return Result.of(course(), self.paper, self.exam.answers)

    def scripts(self, number: int) -> list[Script]:
        if not 1 <= number <= len(self.paper):
            abort(404)
        return scripts_of(course(), number, self.paper[number - 1], self.exam.answers)

    def answers_to(self, number: int, late: bool = False) -> Answers:
        start = f"{LATE * late}{number}."
        return {box: text for box, text in self.exam.answers.items() if box.startswith(start)}


@blueprint.get("")
def start() -> str:
    with transaction() as records:
        sittings = [Sitting(exam, now()) for exam in load_exams(records)]
    # The form names the paper, so that sending it twice starts one exam.
    seed = random.randrange(1, 10**9)
    return _page("start", sittings=sittings, seed=seed, totals=TOTALS, time_allowed=time_allowed)


@blueprint.post("")
def begin() -> ResponseReturnValue:
    seed, total = request.form.get("seed", 0, int), request.form.get("marks", 0, int)
    language = request.form.get("language", "en")
    if not 0 < seed < 10**9 or total not in TOTALS or language not in LANGUAGES:
        abort(400)
    paper = [[*map(asdict, question)] for question in set_paper(course(), seed, total)]
    with transaction(write=True) as records:
        if not load_exam(records, seed):
            save_exam(records, Exam(seed, language, paper, {}, total, now()), now())
    return redirect(url_for(".question", seed=seed, number=1), 303)


@blueprint.get(f"/{SEED}")
def sitting(seed: int) -> str:
    this = _load(seed)
    return _page("result" if this.exam.finished_at else "hand_in", sitting=this)


@blueprint.get(f"/{SEED}/<any(paper,solutions):what>")
def printed(seed: int, what: str) -> ResponseReturnValue:
    this = _load(seed)
    if what == "solutions" and not this.exam.finished_at:
        return redirect(url_for(".sitting", seed=seed))
    return _page("printed", sitting=this, with_solutions=what == "solutions")


@blueprint.get(f"/{SEED}/<int:number>")
def question(seed: int, number: int) -> ResponseReturnValue:
    this = _load(seed)
    if not this.is_open and not this.exam.finished_at:
        return redirect(url_for(".sitting", seed=seed))
    name = "review" if this.exam.finished_at else "question"
    return _page(name, sitting=this, number=number, scripts=this.scripts(number))


@blueprint.post(f"/{SEED}/<int:number>")
def save(seed: int, number: int) -> ResponseReturnValue:
    scripts = _load(seed).scripts(number)
    typed = {s.prefix + box: text for s in scripts for box, text in _typed(s).items()}
    with transaction(write=True) as records:
        this = _load(seed, records)
        stored = this.answers_to(number)
        if this.takes_answers:
            others = {box: text for box, text in this.exam.answers.items() if box not in stored}
            answers = others | with_other_tabs(typed, stored)
        else:
            late = {LATE + box: text for box, text in typed.items() if text != stored.get(box)}
            answers = this.exam.answers | late
        this = replace(this, exam=replace(this.exam, answers=answers))
        save_exam(records, this.exam, now())
    if wants_fragment():
        return _page("answers", sitting=this, number=number, scripts=this.scripts(number))
    if (to := request.form.get("go", type=int)) and this.is_open:
        return redirect(url_for(".question", seed=seed, number=to), 303)
    return redirect(url_for(".sitting", seed=seed), 303)


@blueprint.post(f"/{SEED}")
def hand_in(seed: int) -> ResponseReturnValue:
    with transaction(write=True) as records:
        this = _load(seed, records)
        if not this.exam.finished_at:
            end = now() + min(this.time_left, timedelta())
            _save_marks(records, replace(this, exam=replace(this.exam, finished_at=end)), {})
    return redirect(url_for(".sitting", seed=seed), 303)


@blueprint.post(f"/{SEED}/<int:number>/marks")
def self_mark(seed: int, number: int) -> ResponseReturnValue:
    with transaction(write=True) as records:
        this = _load(seed, records)
        if not this.exam.finished_at:
            abort(400)
        boxes = [s.prefix + box for s in this.scripts(number) for box in _self_marked_boxes(s)]
        ticks = {box: " ".join(request.form.getlist(box)) for box in boxes}
        before = {script.prefix: script.answers for script in this.result.exercises}
        exam = replace(this.exam, answers=this.exam.answers | ticks)
        _save_marks(records, replace(this, exam=exam), before)
    return redirect(url_for(".question", seed=seed, number=number), 303)


def _save_marks(records: Records, this: Sitting, before: dict[str, Answers]) -> None:
    """Store the paper's marks, and a try for each answer that is not as it was `before`."""
    result = this.result
    total = result.total
    save_exam(records, replace(this.exam, marks=total.marks, self_marks=total.self_marks), now())
    for script in result.exercises:
        posed, old = script.posed, before.get(script.prefix, {})
        sheet = Sheet(posed, script.answers)
        changed = [part for part in sheet.parts if not sheet.is_as_in(old, part)]
        made = tries_among(changed, script.marked)
        record_tries(records, posed.exercise.id, posed.seed, made, now())


def _self_marked_boxes(script: Script) -> list[str]:
    if not isinstance(script, ExerciseScript):
        return [CLAIM]
    return [part.ticks for part in script.posed.question.parts if isinstance(part, ExplainPart)]


def _typed(script: Script) -> Answers:
    if isinstance(script, ExerciseScript):
        typed = typed_into(script.posed.question.parts, script.prefix)
    else:
        typed = {LINES: request.form.get(script.prefix + LINES, "").replace("\r\n", "\n")}
    return {
        box: text for box, text in typed.items() if text and box not in _self_marked_boxes(script)
    }


def _load(seed: int, records: Records | None = None) -> Sitting:
    if records:
        return Sitting(load_exam(records, seed) or abort(404), now())
    with transaction() as reading:
        return _load(seed, reading)


def _page(name: str, **values: object) -> str:
    helpers = {"Sheet": Sheet, "tally_of": tally_of, "marks_of": marks_of}
    return render_template(
        f"exam/{name}.html", course=course(), mark_derivation=mark_derivation, **helpers, **values
    )
