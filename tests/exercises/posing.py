"""Poses a generator's questions, for the tests of its answers."""

from typing import NamedTuple

import glm
from study.exercises import GENERATORS, Question
from study.exercises.drawing import number_parts
from study.marking.answers import mark_parts


class Solved(NamedTuple):
    numbers: dict
    answers: dict
    question: Question

    def verdicts(self, **typed):
        marked = mark_parts(self.question.parts, {box: str(text) for box, text in typed.items()})
        return [each.verdict for each in marked.values()]

    def fit(self):
        data = self.question.dataset
        return glm.fit(data.formula, data.columns, data.family, data.link, data.weights)


def solved(name, seeds=30):
    for seed in range(seeds):
        numbers = GENERATORS[name].draw(seed)
        question = GENERATORS[name].pose(numbers)
        parts = [*question.parts, *number_parts(question.parts)]
        answers = {part.id: part.answer for part in parts if hasattr(part, "answer")}
        yield Solved(numbers, answers, question)
