"""An attempt and an exam hold their questions' numbers. Imported ones must still make questions."""

import json
import re
from typing import get_type_hints

from study.course import Course
from study.exam.paper import Item
from study.exercises import Numbers
from study.learner.tables.work import attempts, exams
from study.learner.transfer.rows import Progress, Row
from study.learner.transfer.values import fits
from study.notation.reason import Unreadable

_ITEM = get_type_hints(Item)


def check_questions(progress: Progress, course: Course) -> None:
    for table, check in ((attempts, _check_attempt), (exams, _check_exam)):
        for number, row in enumerate(progress[table], 1):
            try:
                check(row, course)
            except Exception:  # a generator may fail in any way on numbers that it did not draw
                raise Unreadable("import_bad_question", table=table.name, row=number) from None


def are_plain(numbers: Numbers) -> bool:
    """Their words go into Markdown, where a definition in TeX would change everyone's formulas."""
    strings = re.findall(r'"(?:[^"\\]|\\.)*"', json.dumps(numbers, ensure_ascii=False))
    return not re.search(r"[\\$\[<]", "".join(strings))


def _check_attempt(row: Row, course: Course) -> None:
    if row["kind"] == "exercise":
        _pose(course, row["task_id"], row["seed"], row["numbers"])


def _check_exam(row: Row, course: Course) -> None:
    if not (row["paper"] and all(row["paper"])):
        raise ValueError("a question is missing")
    for item in (Item(**each) for question in row["paper"] for each in question):
        typed = all(fits(value, _ITEM[name]) for name, value in vars(item).items())
        if not (typed and 0 < item.marks <= row["out_of"] and 0 <= item.seed < 2**63):
            raise ValueError("not a task")
        if item.kind == "exercise":
            _pose(course, item.task_id, item.seed, item.numbers)


def _pose(course: Course, exercise_id: str, seed: int, numbers: Numbers) -> None:
    """A retired exercise is shown nowhere, so its numbers can do no harm."""
    if exercise := course.exercises.get(exercise_id):
        if not are_plain(numbers):
            raise ValueError("markup among the numbers")
        posed = exercise.pose(seed, numbers)
        for block in posed.needed_blocks():
            posed.text(block, "en")
