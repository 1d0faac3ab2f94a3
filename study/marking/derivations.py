"""Marking a derivation. Whether each line is true is kept apart from whether enough is shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from study.marking.family import FamilyJudge, find_parts
from study.marking.milestones import MarkedMilestone, StepFinder, share_earned, sound_runs
from study.marking.reading import (
    RUNS_ON,
    STEPS_PER_CHARACTER_READ,
    TypedLine,
    read_script,
    script_chains,
)
from study.marking.script import Link, links_of
from study.marking.table import Prose
from study.marking.task import DerivationTask, Verdict
from study.marking.truth import Finding, Judge, Status
from study.notation.limits import MAX_LINES, MAX_NESTING, Work
from study.notation.lines import Line, line_tex
from study.notation.reason import Reason, Tex, Unreadable
from study.notation.tree import Symbol

LINES = "lines"  # the name under which a derivation's lines are stored, as one text
WORST_FIRST: tuple[Status, ...] = ("false", "unreadable", "unchecked", "true")
ONLY_SUPPOSED = Finding("unchecked", Reason("only_supposed"))


@dataclass(frozen=True)
class MarkedLine:
    status: Status
    tex: Tex | None = None
    comment: str = ""
    reason: Reason | None = None
    # What went wrong, if this is the first false line and the task knows the slip.
    slip: Prose | None = None


@dataclass(frozen=True)
class MarkedDerivation:
    verdict: Verdict
    first_wrong_line: int | None
    marks: int
    reason: Reason | None
    milestones: tuple[MarkedMilestone, ...]
    lines: tuple[MarkedLine, ...]
    # True working reaches the result, but a milestone was not found. The checker may be at fault.
    claimable: bool = False


def mark_derivation(task: DerivationTask, lines: Sequence[str], seed: int = 0) -> MarkedDerivation:
    return within_limits(task, lines, lambda: Marker(task, lines, judge_of(task, seed)).result())


def judge_of(task: DerivationTask, seed: int) -> Judge:
    return Judge(task.setting, task.setting.world, seed, Work())


def within_limits(
    task: DerivationTask, lines: Sequence[str], mark: Callable[[], MarkedDerivation]
) -> MarkedDerivation:
    try:
        if len(lines) > MAX_LINES:
            raise Unreadable("too_many_lines", limit=MAX_LINES)
        return mark()
    except Unreadable as error:
        reason = error.reason
    except RecursionError:  # deep lines, each defined in terms of the last
        reason = Reason("too_deep", {"limit": MAX_NESTING})
    unearned = tuple(MarkedMilestone(milestone, False) for milestone in task.milestones)
    unchecked = (MarkedLine("unchecked"),) * len(lines)
    return MarkedDerivation("unreadable", None, 0, reason, unearned, unchecked)


class Marker:
    def __init__(self, task: DerivationTask, texts: Sequence[str], judge: Judge) -> None:
        """Scripts that share a judge share what it has worked out."""
        self.task = task
        self.plain_judge = judge
        self.work = judge.work
        self.typed = read_script(task.setting, texts, self.work)
        while True:
            self.chains = script_chains(self.typed, self.work)
            self.links = links_of(self.chains)
            self.judge = self._judge(self.links)
            self.findings = {link: self._finding(link) for link in self.links}
            if not any(map(self._reconsider, dict.fromkeys(link.line for link in self._false))):
                break

    @property
    def _false(self) -> list[Link]:
        return [link for link in self.links if self.findings[link].status == "false"]

    def _finding(self, link: Link) -> Finding:
        finding = self.judge.check(link)
        is_claim = not self.typed[link.line - 1].is_hypothetical or self.judge.is_definition(link)
        return ONLY_SUPPOSED if finding.status == "false" and not is_claim else finding

    def _judge(self, links: Sequence[Link]) -> Judge:
        setting = self.task.setting
        if setting.family is None:
            return self.plain_judge
        return FamilyJudge(
            setting, setting.family, find_parts(links, self.work), self.plain_judge.seed, self.work
        )

    # Fair ways in which a false line may have been meant

    def _reconsider(self, number: int) -> bool:
        typed = self.typed[number - 1]
        self.typed[number - 1] = (
            self._resumed(number, typed)
            or self._ambiguous(number, typed)
            or self._broken_in_two(number, typed)
            or typed
        )
        return self.typed[number - 1] is not typed

    def _resumed(self, number: int, typed: TypedLine) -> TypedLine | None:
        """After `f = ..., y > 0`, a line that opens with = carries on from f."""
        first, *rest = typed.line or ()
        opened = 0
        for above in (each.line for each in reversed(self.typed[: number - 1]) if each.line):
            opened += sum(not side.relation for side in above[1:])
            if any(side.relation for side in above):
                break
            opened += 1
        for count in range(1, opened + 1):
            line = replace(first, passes_over=count), *rest
            if first.relation and not first.passes_over and self._is_true(number, line, links=1):
                return replace(typed, line=line)
        return None

    def _ambiguous(self, number: int, typed: TypedLine) -> TypedLine | None:
        """False from left to right but true another way: it needs brackets."""
        for reading in typed.other_readings:
            self.work.spend(STEPS_PER_CHARACTER_READ * len(typed.text))
            if self._is_true(number, reading):
                values = {"first": line_tex(typed.line or ()), "second": line_tex(reading)}
                head = reading[0].node
                is_capital = isinstance(head, Symbol) and head != (typed.line or reading)[0].node
                reason = Reason("capital", values) if is_capital else Reason("ambiguous", values)
                return replace(typed, line=None, refusal=reason)
        return None

    def _broken_in_two(self, number: int, typed: TypedLine) -> TypedLine | None:
        if any(RUNS_ON.fullmatch(below.text) for below in self.typed[number : number + 1]):
            return replace(typed, line=None, refusal=Reason("broken_line"))
        return None

    def _is_true(self, number: int, line: Line, links: int | None = None) -> bool:
        """Whether the line, or its first few links, would be true in place of the one typed."""
        typed = list(self.typed)
        typed[number - 1] = replace(typed[number - 1], line=line)
        script = links_of(script_chains(typed, self.work))
        self.work.spend(len(script))
        judge = self._judge(script)
        own = [link for link in script if link.line == number]
        return all(judge.check(link).status == "true" for link in own[:links])

    # The result

    @cached_property
    def finder(self) -> StepFinder:
        is_sound = {
            link: finding.status == "true" and not self.judge.doubted(link.names)
            for link, finding in self.findings.items()
        }
        words = " ".join(typed.words for typed in self.typed)
        return StepFinder(self.task, self.judge, sound_runs(self.chains, is_sound), words)

    def result(self) -> MarkedDerivation:
        lines = tuple(map(self._marked_line, range(1, len(self.typed) + 1)))
        milestones = self.finder.best_scheme()
        share = share_earned(milestones)
        marks = int(share * self.task.marks)
        result = MarkedDerivation("incomplete", None, marks, None, milestones, lines)
        if self._false:
            return replace(result, verdict="wrong", first_wrong_line=self._false[0].line)
        if any(line.status == "unreadable" for line in lines):
            return replace(result, verdict="unreadable")
        if any(f.status != "true" and f != ONLY_SUPPOSED for f in self.findings.values()):
            return result
        if share == 1:
            return replace(result, verdict="complete")
        if not self.finder.reaches_goal():
            return result
        if self.finder.has_working():
            return replace(result, reason=Reason("step_not_found"), claimable=True)
        return replace(result, reason=Reason("no_working"))

    def _marked_line(self, number: int) -> MarkedLine:
        typed = self.typed[number - 1]
        if typed.line is None:
            refusal = typed.refusal
            if refusal and refusal.code == "unknown_name":  # here the learner can bring it in
                refusal = Reason("unknown_name_in_line", refusal.values)
            return MarkedLine("unreadable", None, typed.comment, refusal)
        if not typed.line:
            reason = Reason("only_words") if typed.words else None
            return MarkedLine("unchecked", None, typed.comment, reason)
        supposes = any(side.supposed for side in typed.line)
        nothing = Finding("unchecked", Reason("supposition") if supposes else Reason("no_claim"))
        findings = [self.findings[link] for link in self.links if link.line == number]
        worst = min(findings, key=lambda each: WORST_FIRST.index(each.status), default=nothing)
        slip = None
        if worst.status == "false" and (first := self._false[0]).line == number:
            known = (each for each in self.task.slips if self.judge.says(first, each.says))
            slip = next((each.wording for each in known), None)
        return MarkedLine(worst.status, line_tex(typed.line), typed.comment, worst.reason, slip)
