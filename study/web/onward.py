"""Where to go from a derivation or an exercise that is done."""

from dataclasses import dataclass

from study.course.model import Section, Task
from study.web.context import course
from study.web.overview import Overview, load_overview


@dataclass(frozen=True)
class NextStep:
    """A task, or else a section, or neither once the course has run out."""

    overview: Overview
    kind: str | None = None
    task: Task | None = None
    section: Section | None = None


def step_after(done: tuple[str, str], section: Section) -> NextStep:
    """The section's next unsolved task, going round to any passed over; then the next section."""
    overview = load_overview()
    place = [(kind, task.id) for kind, task in section.tasks].index(done)
    for kind, task in section.tasks[place + 1 :] + section.tasks[:place]:
        if not overview.solved(kind, task.id):
            return NextStep(overview, kind, task)
    return NextStep(overview, section=course().neighbours(section)[1])
