"""A "show that" task. It is data: docs/derivation-tasks.md describes the file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from study.marking.setting import FAMILY_PARTS, Setting
from study.marking.table import Prose, Table, TaskError, authored, check_known
from study.notation.parser import LOGARITHMS
from study.notation.reason import Tex
from study.notation.tex import to_tex
from study.notation.tree import Node

Verdict = Literal["complete", "incomplete", "wrong", "unreadable"]

TASK_KEYS = (
    "order passage title statement givens model_answer blanks goal "
    "notation world knockout family step scheme trial"
)
TRIAL_KEYS = "note lines verdict first_wrong_line slip says"
LEAD_IN = re.compile(r"[^=<>]*[=<>]=?")


@dataclass(frozen=True)
class ClaimTest:
    """Conditions that one claim, a pair of equal expressions, must meet together."""

    breaks: tuple[str, ...]
    survives: tuple[str, ...]
    states: tuple[Node, ...]
    term: tuple[Node, ...]
    terms: tuple[Node, ...]
    side: tuple[Node, ...]
    writes: tuple[Node, ...]
    unlike: tuple[Node, ...]
    no_multiple_of: tuple[Node, ...]
    finds: tuple[Node, ...]
    compares: tuple[Node, ...]
    special: bool | None
    words: str
    without: frozenset[str]
    role: str
    using: frozenset[str]
    mentions: frozenset[str]
    rewrites: bool
    needs: tuple[str, ...]


@dataclass(frozen=True)
class Milestone:
    id: str
    label: Prose
    hint: Prose


@dataclass(frozen=True)
class Scheme:
    """One route to the result."""

    milestones: tuple[Milestone, ...]
    # A milestone counts only on or after the lines that earn these.
    after: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Slip:
    """A known mistake: the two sides that it equates, and what to tell the learner."""

    says: tuple[Node, ...]
    wording: Prose


@dataclass(frozen=True)
class GuidedLine:
    # A line of the model answer or, for a blank, only its lead-in.
    text: str
    blank: bool


@dataclass(frozen=True)
class Trial:
    """A script whose verdict the author knows."""

    note: str
    lines: tuple[str, ...]
    verdict: str
    first_wrong_line: int | None = None
    slip: Slip | None = None


@dataclass(frozen=True)
class DerivationTask:
    id: str
    order: int
    passage: str
    title: Prose
    statement: Prose
    givens: Prose
    symbol_names: Sequence[str]
    symbols: Sequence[Tex]
    model_answer: Sequence[str]
    guided: Sequence[GuidedLine]
    setting: Setting
    # A step is shown by a claim that passes any one of its tests.
    steps: Mapping[str, tuple[ClaimTest, ...]]
    goal: tuple[str, ...]
    schemes: tuple[Scheme, ...]
    trials: tuple[Trial, ...]

    @property
    def milestones(self) -> tuple[Milestone, ...]:
        return self.schemes[0].milestones

    @property
    def marks(self) -> int:
        return len(self.milestones)

    @property
    def slips(self) -> list[Slip]:
        return [trial.slip for trial in self.trials if trial.slip]

    @staticmethod
    def from_data(id: str, data: Mapping[str, Any]) -> DerivationTask:
        """Raises `TaskError`. Nothing is evaluated until a script is marked."""
        task = Table(id, data, TASK_KEYS)
        setting = Setting.from_table(task)
        steps = _steps(task.table("step"), setting)
        shown = task.table("notation").texts("shown")
        for key in ("model_answer", "blanks", "goal", "scheme"):
            if not data.get(key):
                raise TaskError(id, f"needs the key {key}")
        check_known(task.words("goal"), steps, "a step")
        return DerivationTask(
            id=id,
            order=task.get("order", int),
            passage=task.get("passage", str),
            title=task.prose("title"),
            statement=task.prose("statement"),
            givens=task.prose("givens"),
            symbol_names=shown,
            symbols=tuple(to_tex(authored(name, setting.vocabulary)) for name in shown),
            model_answer=task.texts("model_answer"),
            guided=_guided(task),
            setting=setting,
            steps=steps,
            goal=task.words("goal"),
            schemes=tuple(
                _scheme(table, task.table("step"))
                for table in task.tables("scheme", "milestones after")
            ),
            trials=tuple(_trial(table, setting) for table in task.tables("trial", TRIAL_KEYS)),
        )


def _guided(task: Table) -> tuple[GuidedLine, ...]:
    lines = {str(number): text for number, text in enumerate(task.texts("model_answer"), start=1)}
    leads = {number: match[0] for number, text in lines.items() if (match := LEAD_IN.match(text))}
    blanks = task.words("blanks")
    check_known(blanks, leads, "the number of a line of the model answer that makes a claim")
    return tuple(GuidedLine(leads[n] if n in blanks else lines[n], n in blanks) for n in lines)


def _steps(tables: Table, setting: Setting) -> dict[str, tuple[ClaimTest, ...]]:
    steps: dict[str, tuple[ClaimTest, ...]] = {}
    for name in tables.data:
        step = tables.table(name, "label hint any")
        keys = " ".join(field.name for field in fields(ClaimTest))
        tests = tuple(_test(table, setting) for table in step.tables("any", keys))
        if not tests:
            raise TaskError(name, "needs at least one test in `any`")
        for test in tests:
            check_known(test.needs, steps, "a step defined higher up")
        steps[name] = tests
    return steps


def _test(table: Table, setting: Setting) -> ClaimTest:
    vocabulary = setting.vocabulary
    names = (*vocabulary.names, *vocabulary.operators, *LOGARITHMS)
    check_known(table.words("breaks") + table.words("survives"), setting.knockouts, "a knock-out")
    for key in ("using", "mentions", "without"):
        check_known(table.words(key), names, "a name of the task")
    check_known(table.words("role"), FAMILY_PARTS, "a part of a family")
    if "role" in table.data and not setting.family:
        raise TaskError("role", "needs a [family] table")
    if "rewrites" in table.data and not setting.world.parameters:
        raise TaskError("rewrites", "needs a [family] table, or the mean in `parameters`")
    return ClaimTest(
        breaks=table.words("breaks"),
        survives=table.words("survives"),
        states=table.equation("states", vocabulary),
        term=table.formulas("term", vocabulary),
        terms=table.formulas("terms", vocabulary),
        side=table.formulas("side", vocabulary),
        writes=table.formulas("writes", vocabulary),
        unlike=table.formulas("unlike", vocabulary),
        no_multiple_of=table.formulas("no_multiple_of", vocabulary),
        finds=table.formulas("finds", vocabulary),
        compares=table.formulas("compares", vocabulary),
        special=table.get("special", bool) if "special" in table.data else None,
        words="|".join(map(re.escape, table.words("words"))),
        without=frozenset(table.words("without")),
        role=table.get("role", str, ""),
        using=frozenset(table.words("using")),
        mentions=frozenset(table.words("mentions")),
        rewrites=table.get("rewrites", bool, False),
        needs=table.words("needs"),
    )


def _scheme(table: Table, steps: Table) -> Scheme:
    ids, after = table.words("milestones"), table.table("after")
    if not ids:
        raise TaskError(table.name, "needs the key milestones")
    check_known(ids, steps.data, "a step")
    check_known(after.data, ids, "a milestone of this scheme")
    for id in after.data:
        check_known(after.words(id), ids[: ids.index(id)], f"a milestone before {id}")
    return Scheme(
        tuple(
            Milestone(id, steps.table(id).prose("label"), steps.table(id).prose("hint"))
            for id in ids
        ),
        {id: after.words(id) for id in ids},
    )


def _trial(table: Table, setting: Setting) -> Trial:
    verdict = table.get("verdict", str)
    check_known([verdict], get_args(Verdict), "a verdict")
    line = table.get("first_wrong_line", int) if verdict == "wrong" else None
    slip = None
    if "slip" in table.data:
        if "says" not in table.data:
            raise TaskError("slip", "needs the key says")
        slip = Slip(table.equation("says", setting.vocabulary), table.prose("slip"))
    return Trial(table.get("note", str), table.texts("lines"), verdict, line, slip)
