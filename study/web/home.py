"""Today, and the table of contents."""

from flask import Blueprint, render_template

from study.course import Section
from study.learner.attempts import TaskKey
from study.learner.deck import Queue
from study.web.context import course, now, transaction
from study.web.exam import Sitting
from study.web.overview import Overview, load_overview

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def today() -> str:
    with transaction():  # one for all that the overview reads
        overview = load_overview()
        # From the section last opened onwards, then any that were passed over.
        sections = list(course().sections.values())
        latest = sections.index(overview.opened[0]) if overview.opened else 0
        in_order = sections[latest:] + sections[:latest]
        to_read = next((section for section in in_order if not overview.finished(section)), None)
        queue = overview.deck.queue()
        to_practise = _next_task(overview, overview.opened + in_order)
        sitting = next(
            (Sitting(exam, now()) for exam in overview.exams if not exam.finished_at), None
        )
        steps = _steps(overview, queue, sitting, to_read, to_practise)
    return render_template(
        "today.html",
        course=course(),
        overview=overview,
        queue=queue,
        to_read=to_read,
        to_practise=to_practise,
        sitting=sitting,
        steps=steps,
    )


@blueprint.get("/contents")
def contents() -> str:
    return render_template("contents.html", course=course(), overview=load_overview())


@blueprint.get("/exercises")
def exercises() -> str:
    return render_template("exercise_list.html", course=course(), overview=load_overview())


def _steps(
    overview: Overview,
    queue: Queue,
    sitting: Sitting | None,
    to_read: Section | None,
    to_practise: TaskKey | None,
) -> list[str]:
    """What Today offers, the most pressing first."""
    between_sections = not to_read or (overview.opened and overview.finished(overview.opened[0]))
    wanted = [
        ("exam", sitting and sitting.is_open),
        ("cards", queue.reviews or (queue.new and between_sections)),
        ("exam", sitting),
        ("slip", overview.open_slips),
        ("read", to_read),
        ("task", to_practise),
        ("weakest", overview.weakest),
    ]
    always = ["read", "cards", "task"]
    steps = list(dict.fromkeys([step for step, applies in wanted if applies] + always))
    suggested = overview.weakest and TaskKey("exercise", overview.weakest[1].id)
    if (
        suggested
        and suggested == to_practise
        and not overview.latest("exercise", suggested.task_id)
    ):
        steps.remove("task")  # the weakest topic offers the very same
    return steps


def _next_task(overview: Overview, sections: list[Section]) -> TaskKey | None:
    """Work left unfinished, or else the first task not yet solved. A slip has its own step."""
    tasks = []
    for section in sections:
        tasks += [TaskKey("derivation", task.id) for task in section.derivations]
        tasks += [TaskKey("exercise", exercise.id) for exercise in section.exercises]
    queued = {TaskKey("exercise", slip.exercise_id) for slip in overview.open_slips}
    left = dict.fromkeys(
        task
        for task in tasks
        if task not in queued and not overview.solved(task.kind, task.task_id)
    )
    for standing in overview.standings:
        kind, task_id = standing.key.kind, standing.key.task_id
        task = TaskKey("derivation" if kind == "guided" else kind, task_id)
        if task in left:  # once the blanks are filled, the next step is to write it unaided
            return task if overview.solved(kind, task_id) else TaskKey(kind, task_id)
    return next(iter(left), None)
