"""A "show that" task. It is data: docs/derivation-tasks.md describes the file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from study.marking.setting import FAMILY_PARTS, Setting
from study.marking.table import Prose, Table, TaskError, authored, check_known
from study.notation.reason import Tex
from study.notation.tex import to_tex
from study.notation.tree import Node

Verdict = Literal["complete", "incomplete", "wrong", "unreadable"]

TASK_KEYS = (
    "order passage title statement givens model_answer goal "
    "notation world knockout family step scheme trial"
)
TEST_KEYS = "breaks survives states term side writes finds role using mentions rewrites needs"


@dataclass(frozen=True)
class ClaimTest:
    """Conditions that one claim, a pair of equal expressions, must meet together."""

    breaks: tuple[str, ...]
    survives: tuple[str, ...]
    states: tuple[Node, ...]
    term: Node | None
    side: Node | None
    writes: Node | None
    finds: Node | None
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
class Trial:
    """A script whose verdict the author knows."""

    note: str
    lines: tuple[str, ...]
    verdict: str
    first_wrong_line: int | None = None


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

    @staticmethod
    def from_data(id: str, data: Mapping[str, Any]) -> DerivationTask:
        """Raises `TaskError`. Nothing is evaluated until a script is marked."""
        task = Table(id, data, TASK_KEYS)
        setting = Setting.from_table(task)
        steps = _steps(task.table("step"), setting)
        shown = task.table("notation").texts("shown")
        for key in ("model_answer", "goal", "scheme"):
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
            setting=setting,
            steps=steps,
            goal=task.words("goal"),
            schemes=tuple(
                _scheme(table, task.table("step"))
                for table in task.tables("scheme", "milestones after")
            ),
            trials=tuple(map(_trial, task.tables("trial", "note lines verdict first_wrong_line"))),
        )


def _steps(tables: Table, setting: Setting) -> dict[str, tuple[ClaimTest, ...]]:
    steps: dict[str, tuple[ClaimTest, ...]] = {}
    for name in tables.data:
        step = tables.table(name, "label hint any")
        tests = tuple(_test(table, setting) for table in step.tables("any", TEST_KEYS))
        if not tests:
            raise TaskError(name, "needs at least one test in `any`")
        for test in tests:
            check_known(test.needs, steps, "a step defined higher up")
        steps[name] = tests
    return steps


def _test(table: Table, setting: Setting) -> ClaimTest:
    vocabulary = setting.vocabulary
    names = (*vocabulary.names, *vocabulary.operators)
    check_known(table.words("breaks") + table.words("survives"), setting.knockouts, "a knock-out")
    check_known(table.words("using") + table.words("mentions"), names, "a name of the task")
    check_known(table.words("role"), FAMILY_PARTS, "a part of a family")
    for key in ("role", "rewrites"):
        if key in table.data and not setting.family:
            raise TaskError(key, "needs a [family] table")
    equation = table.get("states", str, "")
    if equation and equation.count("=") != 1:
        raise TaskError(equation, "should be one equation")
    return ClaimTest(
        breaks=table.words("breaks"),
        survives=table.words("survives"),
        states=tuple(
            authored(side.strip(), vocabulary) for side in equation.split("=") if equation
        ),
        term=table.optional_formula("term", vocabulary),
        side=table.optional_formula("side", vocabulary),
        writes=table.optional_formula("writes", vocabulary),
        finds=table.optional_formula("finds", vocabulary),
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


def _trial(table: Table) -> Trial:
    verdict = table.get("verdict", str)
    check_known([verdict], get_args(Verdict), "a verdict")
    line = table.get("first_wrong_line", int) if verdict == "wrong" else None
    return Trial(table.get("note", str), table.texts("lines"), verdict, line)
