"""A simulated learner, who keeps a list of all that the server has acknowledged."""

import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from random import Random

from study import course
from study.course import Section

_CARD = re.compile(r'name="card" value="([^"]+)">\s*<input [^>]*name="version" value="(\d+)"')


@dataclass(frozen=True)
class Action:
    kind: str
    path: str
    form: dict[str, str | list[str]] | None = None  # makes it a script's POST


# Each action is sent the text of the reply that acknowledged it.
Script = Generator[Action, str, None]


class Student:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.lang = self.random.choice(["he", "he", "en"])
        self.course = course.load()
        self.grades: Counter[tuple[str, int, int]] = Counter()  # card, version, grade
        self.checks: Counter[tuple[str, int]] = Counter()  # task, seed
        self.drafts: dict[tuple[str, int], dict[str, str]] = {}

    def study(self) -> Script:
        activities = [self.drill, self.exercise, self.derive, self.read]
        while True:
            yield from self.random.choices(activities, weights=[4, 3, 1, 3])[0]()

    def drill(self) -> Script:
        path = f"cards?section={self._section().id}"
        page = yield Action("Open the cards", path)
        for _ in range(10):
            if 'class="grades"' not in page:
                return
            card, version = _CARD.search(page).groups()
            grade = self.random.choices([1, 2, 3, 4], weights=[2, 1, 6, 1])[0]
            form = {"card": card, "version": version, "grade": str(grade)}
            page = yield Action("Grade a card", path, form)
            self.grades[card, int(version) + 1, grade] += 1

    def exercise(self) -> Script:
        exercise = self.random.choice(list(self.course.exercises.values()))
        seed = self.random.randrange(1, 10**9)
        path, typed = f"exercises/{exercise.id}/{seed}", {}
        yield Action("Open a task", path)
        for part in exercise.pose(seed).question.parts[:4]:
            answers = {box: text for box, text in part.own_answers.items() if text}
            if not answers:
                continue
            if part.kind == "number" and self.random.random() < 0.25:
                answers[part.id] = f"2 * {answers[part.id]}"
            typed = typed | answers
            yield from self._answer(path, (exercise.id, seed), typed, typed)

    def derive(self) -> Script:
        fresh = [
            task for task in self.course.derivations.values() if (task.id, 0) not in self.drafts
        ]
        task = self.random.choice(fresh)
        path, lines = f"derivations/{task.id}", []
        yield Action("Open a task", path)
        for line in task.model_answer[:4]:
            # Spaced at random, as no two learners type quite the same lines.
            lines = [*lines, re.sub(" ", lambda _: " " * self.random.randint(1, 2), line)]
            stored = {"lines": "\n".join(lines)}
            yield from self._answer(path, (task.id, 0), {"line": lines}, stored)

    def read(self) -> Script:
        section = self._section()
        yield Action("Open Today", "")
        yield Action("Open a section", section.path)
        for heading in section.headings["en"][:4]:
            yield Action("Read on", f"{section.path}/place", {"passage": heading.number})

    def _answer(self, path: str, key: tuple[str, int], form: dict, stored: dict) -> Script:
        yield Action("Save a draft", path, form | {"do": "draft"})
        self.drafts[key] = stored
        yield Action("Check an answer", path, form | {"do": "check"})
        self.checks[key] += 1

    def _section(self) -> Section:
        return self.random.choice([each for each in self.course.sections.values() if each.cards])
