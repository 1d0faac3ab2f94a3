"""Typed numbers, formulas and derivations to verdicts, marks and reasons. All of it is pure."""

from study.marking.derivations import (
    MarkedDerivation,
    MarkedLine,
    mark_derivation,
)
from study.marking.formulas import Comparison, compare_formulas
from study.marking.guided import mark_guided
from study.marking.milestones import MarkedMilestone
from study.marking.numbers import NumberVerdict, TypedNumber, mark_number, read_number
from study.marking.reading import split_block
from study.marking.table import TaskError
from study.marking.task import DerivationTask, GuidedLine, Milestone
from study.marking.task_check import check_task
from study.notation.reason import Reason, Tex, Unreadable

__all__ = [
    "Comparison",
    "DerivationTask",
    "GuidedLine",
    "MarkedDerivation",
    "MarkedLine",
    "MarkedMilestone",
    "Milestone",
    "NumberVerdict",
    "Reason",
    "TaskError",
    "Tex",
    "TypedNumber",
    "Unreadable",
    "check_task",
    "compare_formulas",
    "mark_derivation",
    "mark_guided",
    "mark_number",
    "read_number",
    "split_block",
]
