"""Marking a derivation. Whether each line is true is kept apart from whether enough is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from study.marking.family import FamilyJudge, find_parts
from study.marking.milestones import MarkedMilestone, StepFinder, share_earned, sound_runs
from study.marking.script import Link, chains_of, links_of
from study.marking.task import DerivationTask, Verdict
from study.marking.truth import Finding, Judge, Status
from study.notation.limits import MAX_NESTING, Work
from study.notation.lines import Line, line_readings, line_tex, split_comment
from study.notation.reason import Reason, Tex, Unreadable
from study.notation.source import Source
from study.notation.tex import to_tex
from study.notation.tree import Symbol, names_in

MAX_LINES = 60
WORST_FIRST: tuple[Status, ...] = ("false", "unreadable", "unchecked", "true")
STEPS_PER_CHARACTER_READ = 4
# The rest of an expression that began on the line above.
RUNS_ON = re.compile(r"\s*[-+*/][^=<>]+")


@dataclass(frozen=True)
class MarkedLine:
    status: Status
    tex: Tex | None = None
    comment: str = ""
    reason: Reason | None = None


@dataclass(frozen=True)
class MarkedDerivation:
    verdict: Verdict
    first_wrong_line: int | None
    marks: int
    reason: Reason | None
    milestones: tuple[MarkedMilestone, ...]
    lines: tuple[MarkedLine, ...]


def preview_line(task: DerivationTask, text: str) -> Tex:
    """The line as it will be read, without its comment. Raises `Unreadable`."""
    maths, _ = split_comment(text)
    return line_tex(next(_readings(task, maths)))


def mark_derivation(task: DerivationTask, lines: Sequence[str], seed: int = 0) -> MarkedDerivation:
    try:
        if len(lines) > MAX_LINES:
            raise Unreadable("too_many_lines", limit=MAX_LINES)
        return _Marker(task, lines, seed).mark()
    except Unreadable as error:
        reason = error.reason
    except RecursionError:  # deep lines, each defined in terms of the last
        reason = Reason("too_deep", {"limit": MAX_NESTING})
    unearned = tuple(MarkedMilestone(milestone, False) for milestone in task.milestones)
    unchecked = (MarkedLine("unchecked"),) * len(lines)
    return MarkedDerivation("unreadable", None, 0, reason, unearned, unchecked)


def _readings(task: DerivationTask, maths: str) -> Iterator[Line]:
    readings = line_readings(maths, task.setting.vocabulary)
    line = next(readings)
    # "Put t = 0" is an instruction, and would be false as a claim.
    for first, second in pairwise(line):
        is_free = isinstance(first.node, Symbol) and first.node.name in task.setting.draws
        if is_free and not first.relation and second.relation == "=" and not names_in(second.node):
            raise Unreadable("sets_a_value", symbol=to_tex(first.node))
    return chain([line], readings)


class _Marker:
    def __init__(self, task: DerivationTask, texts: Sequence[str], seed: int) -> None:
        self.task = task
        self.seed = seed
        self.work = Work()
        self.typed = [self._read(text) for text in texts]
        self.plain_judge = Judge(task.setting, task.setting.world, seed, self.work)

    def _read(self, text: str) -> _TypedLine:
        comment = ""
        try:
            maths, comment = split_comment(text)
            readings = _readings(self.task, maths)
        except Unreadable as error:
            return _TypedLine(None, comment, refusal=error.reason)
        self.work.spend(STEPS_PER_CHARACTER_READ * len(maths))
        return _TypedLine(next(readings), comment, readings, maths)

    def _judge(self, links: Sequence[Link]) -> Judge:
        setting = self.task.setting
        if setting.family is None:
            return self.plain_judge
        return FamilyJudge(
            setting, setting.family, find_parts(links, self.work), self.seed, self.work
        )

    def mark(self) -> MarkedDerivation:
        while True:
            chains = chains_of([typed.line for typed in self.typed])
            links = links_of(chains)
            judge = self._judge(links)
            findings = {link: judge.check(link) for link in links}
            false = dict.fromkeys(link.line for link in links if findings[link].status == "false")
            if not any(map(self._reconsider, false)):
                break
        is_sound = {
            link: finding.status == "true"
            and link.relation == "="
            and not judge.doubted(link.names)
            for link, finding in findings.items()
        }
        finder = StepFinder(self.task, judge, sound_runs(chains, is_sound))
        lines = tuple(
            typed.marked([findings[link] for link in links if link.line == number])
            for number, typed in enumerate(self.typed, start=1)
        )
        return self._result(lines, finder, all(f.status == "true" for f in findings.values()))

    def _reconsider(self, number: int) -> bool:
        """Look for a fair way in which a false line was meant, and say if one was found."""
        typed = self.typed[number - 1]
        if typed.line is None:
            return False
        self.typed[number - 1] = (
            self._resumed(number, typed)
            or self._ambiguous(number, typed)
            or self._broken_in_two(number, typed)
            or typed
        )
        return self.typed[number - 1] is not typed

    def _resumed(self, number: int, typed: _TypedLine) -> _TypedLine | None:
        """After `f = ..., y > 0`, a line that opens with = carries on from f."""
        first, *rest = typed.line or ()
        above = next((each.line for each in reversed(self.typed[: number - 1]) if each.line), ())
        for count in range(1, sum(not side.relation for side in above[1:]) + 1):
            line = replace(first, passes_over=count), *rest
            if first.relation and not first.passes_over and self._is_true(number, line, links=1):
                return replace(typed, line=line)
        return None

    def _ambiguous(self, number: int, typed: _TypedLine) -> _TypedLine | None:
        """False from left to right but true another way: it needs brackets."""
        for reading in typed.other_readings:
            self.work.spend(STEPS_PER_CHARACTER_READ * len(typed.maths))
            if self._is_true(number, reading):
                values = {"first": line_tex(typed.line or ()), "second": line_tex(reading)}
                return replace(typed, line=None, refusal=Reason("ambiguous", values))
        return None

    def _broken_in_two(self, number: int, typed: _TypedLine) -> _TypedLine | None:
        for below in self.typed[number : number + 1]:
            if RUNS_ON.fullmatch(Source.of(below.maths).text):
                return replace(typed, line=None, refusal=Reason("broken_line"))
        return None

    def _is_true(self, number: int, line: Line, links: int | None = None) -> bool:
        """Whether the line, or its first few links, would be true in place of the one typed."""
        lines = [typed.line for typed in self.typed]
        lines[number - 1] = line
        script = links_of(chains_of(lines))
        self.work.spend(len(script))
        judge = self._judge(script)
        own = [link for link in script if link.line == number]
        return all(judge.check(link).status == "true" for link in own[:links])

    def _result(
        self, lines: tuple[MarkedLine, ...], finder: StepFinder, all_true: bool
    ) -> MarkedDerivation:
        milestones = finder.best_scheme()
        share = share_earned(milestones)
        statuses = [line.status for line in lines]
        verdict: Verdict = "complete" if all_true and share == 1 else "incomplete"
        first_wrong_line, reason = None, None
        if "false" in statuses:
            verdict, first_wrong_line = "wrong", statuses.index("false") + 1
        elif "unreadable" in statuses:
            verdict = "unreadable"
        elif all_true and share < 1 and finder.reaches_goal():
            reason = Reason("step_not_found")
        marks = int(share * self.task.marks)
        return MarkedDerivation(verdict, first_wrong_line, marks, reason, milestones, lines)


@dataclass(frozen=True)
class _TypedLine:
    line: Line | None
    comment: str
    # Parsed only if the line turns out false.
    other_readings: Iterator[Line] = field(default_factory=lambda: iter(()))
    maths: str = ""
    refusal: Reason | None = None

    def marked(self, findings: Sequence[Finding]) -> MarkedLine:
        if self.line is None:
            return MarkedLine("unreadable", None, self.comment, self.refusal)
        if not self.line:
            return MarkedLine("unchecked", None, self.comment)
        nothing = Finding("unchecked", Reason("no_claim"))
        worst = min(findings, key=lambda each: WORST_FIRST.index(each.status), default=nothing)
        return MarkedLine(worst.status, line_tex(self.line), self.comment, worst.reason)
