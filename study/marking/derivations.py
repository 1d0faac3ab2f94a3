"""Marking a derivation. Whether each line is true is kept apart from whether enough is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from study.marking.family import FamilyJudge, find_parts
from study.marking.milestones import MarkedMilestone, StepFinder, share_earned, sound_runs
from study.marking.script import Link, chains_of
from study.marking.task import DerivationTask, Verdict
from study.marking.truth import Finding, Judge, Status
from study.notation.limits import MAX_NESTING, Work
from study.notation.lines import Line, line_readings, line_tex, split_comment
from study.notation.reason import Reason, Tex, Unreadable
from study.notation.tex import to_tex
from study.notation.tree import Symbol, names_in

MAX_LINES = 60
WORST_FIRST: tuple[Status, ...] = ("false", "unreadable", "unchecked", "true")
STEPS_PER_CHARACTER_READ = 2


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

    def _read(self, text: str) -> "_TypedLine":
        comment = ""
        try:
            maths, comment = split_comment(text)
            readings = _readings(self.task, maths)
        except Unreadable as error:
            return _TypedLine(None, comment, refusal=error.reason)
        self.work.spend(STEPS_PER_CHARACTER_READ * len(maths))
        return _TypedLine(next(readings), comment, readings, len(maths))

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
            links = [link for links in chains for link in links]
            judge = self._judge(links)
            findings = {link: judge.check(link) for link in links}
            false = dict.fromkeys(link.line for link in links if findings[link].status == "false")
            if not any(map(self._set_aside_if_ambiguous, false)):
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

    def _set_aside_if_ambiguous(self, number: int) -> bool:
        """A line that is false as read, but not if read another way, needs brackets."""
        typed = self.typed[number - 1]
        lines = [each.line for each in self.typed]
        for reading in typed.other_readings:
            self.work.spend(STEPS_PER_CHARACTER_READ * typed.length + len(lines))
            lines[number - 1] = reading
            links = [link for links in chains_of(lines) for link in links]
            judge = self._judge(links)
            if all(judge.check(link).status == "true" for link in links if link.line == number):
                values = {"first": line_tex(typed.line or ()), "second": line_tex(reading)}
                self.typed[number - 1] = replace(
                    typed, line=None, refusal=Reason("ambiguous", values)
                )
                return True
        return False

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
    length: int = 0
    refusal: Reason | None = None

    def marked(self, findings: Sequence[Finding]) -> MarkedLine:
        if self.line is None:
            return MarkedLine("unreadable", None, self.comment, self.refusal)
        if not self.line:
            return MarkedLine("unchecked", None, self.comment)
        nothing = Finding("unchecked", Reason("no_claim"))
        worst = min(findings, key=lambda each: WORST_FIRST.index(each.status), default=nothing)
        return MarkedLine(worst.status, line_tex(self.line), self.comment, worst.reason)
