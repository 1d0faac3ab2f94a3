"""Today, and the table of contents."""

from flask import Blueprint, render_template

from study.course import Section
from study.learner.attempts import TaskKey
from study.web.context import course
from study.web.overview import Overview, load_overview

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def today() -> str:
    overview = load_overview()
    # From the section last opened onwards, then any that were passed over.
    sections = list(course().sections.values())
    latest = sections.index(overview.opened[0]) if overview.opened else 0
    in_order = sections[latest:] + sections[:latest]
    return render_template(
        "today.html",
        course=course(),
        overview=overview,
        to_read=next((section for section in in_order if not overview.finished(section)), None),
        new_cards=len(overview.deck.queue().new),
        to_practise=_next_task(overview, overview.opened + in_order),
    )


@blueprint.get("/contents")
def contents() -> str:
    return render_template("contents.html", course=course(), overview=load_overview())


def _next_task(overview: Overview, sections: list[Section]) -> TaskKey | None:
    """Work left unfinished, or else the first task not yet solved."""
    tasks = []
    for section in sections:
        tasks += [TaskKey("derivation", task.id) for task in section.derivations]
        tasks += [TaskKey("exercise", exercise.id) for exercise in section.exercises]
    for standing in overview.standings:
        kind, task_id = standing.key.kind, standing.key.task_id
        if TaskKey(kind, task_id) in tasks and not overview.solved(kind, task_id):
            return TaskKey(kind, task_id)
    return next((task for task in tasks if not overview.solved(task.kind, task.task_id)), None)
