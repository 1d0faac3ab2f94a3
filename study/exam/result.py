"""Marks a paper, and says where the marks went."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from study.course import Course
from study.course.exercises import Posed
from study.exam.paper import Item, Paper
from study.marking import DerivationTask, MarkedDerivation, mark_derivation, split_block
from study.marking.answers import MarkedPart, mark_parts
from study.marking.derivations import LINES

CLAIM = "claim"  # the steps of a derivation that the learner ticks
WEAK_LOSS, MOST_TO_STUDY = 0.2, 3


@dataclass(frozen=True)
class Tally:
    marks: int = 0  # found by the checker
    self_marks: int = 0
    out_of: int = 0
    to_self_mark: int = 0  # at stake in answers that still wait for it

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def earned(self) -> int:
        return self.marks + self.self_marks

    @property
    def lost(self) -> int:
        return self.out_of - self.earned - self.to_self_mark


@dataclass(frozen=True)
class ExerciseScript:
    kind = "exercise"
    prefix: str  # of its boxes' names in the paper's answers
    answers: dict[str, str]
    posed: Posed

    @property
    def section(self) -> str:
        return self.posed.exercise.section

    @property
    def answered(self) -> list[bool]:
        return [any(map(self.answers.get, part.boxes)) for part in self.posed.question.parts]

    @cached_property
    def marked(self) -> dict[str, MarkedPart]:
        return mark_parts(self.posed.question.parts, self.answers, final=True)

    @property
    def tallies(self) -> list[Tally]:
        found = []
        for part in self.posed.question.parts:
            tally, mark = Tally(out_of=part.marks), self.marked.get(part.id)
            if mark and mark.verdict == "to_self_mark":
                tally = replace(tally, to_self_mark=part.marks)
            elif mark and mark.verdict == "self_marked":
                tally = replace(tally, self_marks=mark.marks)
            elif mark:
                tally = replace(tally, marks=mark.marks)
            found.append(tally)
        return found


@dataclass(frozen=True)
class DerivationScript:
    kind = "derivation"
    prefix: str
    answers: dict[str, str]
    task: DerivationTask

    @property
    def section(self) -> str:
        return self.task.passage.partition(".")[0]

    @cached_property
    def lines(self) -> list[str]:
        return split_block(self.answers.get(LINES, ""))

    @property
    def answered(self) -> list[bool]:
        return [bool(self.lines)]

    @cached_property
    def marked(self) -> MarkedDerivation:
        return mark_derivation(self.task, self.lines)

    @property
    def may_claim(self) -> bool:
        """The checker can miss a step, and there was no chance to rewrite a line for it."""
        return bool(self.lines) and self.marked.verdict in ("incomplete", "unreadable")

    @property
    def tallies(self) -> list[Tally]:
        claimed = set(self.answers.get(CLAIM, "").split()) if self.may_claim else set()
        missed = {each.milestone.id for each in self.marked.milestones if not each.earned}
        own = min(len(claimed & missed), self.task.marks - self.marked.marks)
        return [Tally(self.marked.marks, own, self.task.marks)]


Script = ExerciseScript | DerivationScript


def scripts_of(
    course: Course, number: int, question: list[Item], answers: Mapping[str, str]
) -> list[Script]:
    """A question's tasks, each with its own answers. One that has been retired is left out."""
    scripts: list[Script] = []
    for place, item in enumerate(question):
        prefix = f"{number}.{place}."
        own = {box.removeprefix(prefix): answers[box] for box in answers if box.startswith(prefix)}
        if item.kind == "derivation" and item.task_id in course.derivations:
            scripts.append(DerivationScript(prefix, own, course.derivations[item.task_id]))
        elif item.kind == "exercise" and item.task_id in course.exercises:
            posed = course.exercises[item.task_id].pose(item.seed, item.numbers)
            scripts.append(ExerciseScript(prefix, own, posed))
    return scripts


@dataclass(frozen=True)
class Result:
    questions: list[list[Script]]

    @classmethod
    def of(cls, course: Course, paper: Paper, answers: Mapping[str, str]) -> "Result":
        return cls([scripts_of(course, *each, answers) for each in enumerate(paper, 1)])

    @property
    def scripts(self) -> list[Script]:
        return [script for question in self.questions for script in question]

    @property
    def exercises(self) -> list[ExerciseScript]:
        return [script for script in self.scripts if isinstance(script, ExerciseScript)]

    @property
    def total(self) -> Tally:
        return tally_of(self.scripts)

    @property
    def by_section(self) -> dict[str, Tally]:
        sections = sorted({script.section for script in self.scripts}, key=int)
        return {i: tally_of([each for each in self.scripts if each.section == i]) for i in sections}

    @property
    def slips(self) -> list[tuple[ExerciseScript, str]]:
        return [
            (script, slip)
            for script in self.exercises
            for slip in dict.fromkeys(s for mark in script.marked.values() for s in mark.slips)
        ]

    @property
    def to_study(self) -> list[tuple[str, Script]]:
        """The sections that lost most marks, each with the task in it that lost most."""
        sections = self.by_section.items()
        lost = {i: tally.lost for i, tally in sections if tally.lost > WEAK_LOSS * tally.out_of}
        worst_first = sorted(self.scripts, key=lambda script: -tally_of([script]).lost)
        return [
            (section, next(script for script in worst_first if script.section == section))
            for section in sorted(lost, key=lambda section: -lost[section])[:MOST_TO_STUDY]
        ]


def tally_of(scripts: list[Script]) -> Tally:
    return sum((tally for script in scripts for tally in script.tallies), Tally())
