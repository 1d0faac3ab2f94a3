"""The model answer with steps left blank, marked by the same checker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from study.marking.derivations import MarkedDerivation, MarkedLine, Marker, judge_of, within_limits
from study.marking.form import FreePoint
from study.marking.milestones import MarkedMilestone
from study.marking.task import DerivationTask, Verdict
from study.notation.reason import Reason
from study.notation.tree import Builtin, Call, Node, Symbol, walk


def mark_guided(task: DerivationTask, lines: Sequence[str], seed: int = 0) -> MarkedDerivation:
    """`lines` has an entry for each of `task.guided`; only those of the blanks are read."""
    texts = [
        typed if guide.blank else guide.text
        for guide, typed in zip(task.guided, lines, strict=True)
    ]
    return within_limits(task, texts, lambda: _mark(task, texts, seed))


def _mark(task: DerivationTask, texts: Sequence[str], seed: int) -> MarkedDerivation:
    judge = judge_of(task, seed)
    marker, model = Marker(task, texts, judge), Marker(task, task.model_answer, judge)
    free = marker.result()
    blanks = [number for number, guide in enumerate(task.guided, start=1) if guide.blank]
    done = [
        n for n in blanks if free.lines[n - 1].status == "true" and _does_work(marker, model, n)
    ]
    lines = []
    for number, (guide, line) in enumerate(zip(task.guided, free.lines, strict=True), start=1):
        if guide.blank and texts[number - 1].replace(" ", "") in ("", guide.text.replace(" ", "")):
            line = MarkedLine("unchecked")
        elif not guide.blank and line.status != "true":
            line = MarkedLine("unchecked", line.tex)
        elif guide.blank and line.status == "true" and number not in done:
            line = replace(line, reason=Reason("does_no_work"))
        lines.append(line)
    statuses = [line.status for line in lines]
    is_complete = free.verdict == "complete" and done == blanks
    verdict: Verdict = "complete" if is_complete else "incomplete"
    if "false" in statuses or "unreadable" in statuses:
        verdict = "wrong" if "false" in statuses else "unreadable"
    # The given lines earn nothing, so a milestone is ticked only by a blank.
    milestones = tuple(
        MarkedMilestone(
            each.milestone,
            is_complete or any(marker.finder.is_shown_on(n, each.milestone.id) for n in done),
        )
        for each in free.milestones
    )
    marks = task.marks if is_complete else min(task.marks - 1, sum(m.earned for m in milestones))
    first_wrong_line = statuses.index("false") + 1 if verdict == "wrong" else None
    return MarkedDerivation(verdict, first_wrong_line, marks, None, milestones, tuple(lines))


def _does_work(marker: Marker, model: Marker, number: int) -> bool:
    """Whether the line shows a step that the model answer shows there, and is no copy."""
    steps = (milestone.id for scheme in marker.task.schemes for milestone in scheme.milestones)
    wanted = (step for step in steps if model.finder.is_shown_on(number, step))
    shows_one = any(marker.finder.is_shown_on(number, step) for step in wanted)
    return shows_one and not _is_copied(marker, number)


def _is_copied(marker: Marker, number: int) -> bool:
    """Whether the line ends with what another line of its chain, or of the script, says."""
    free = FreePoint({}, marker.work)

    def same(first: Node, second: Node) -> bool:
        return _leaves(first) == _leaves(second) and free.have_same_terms(first, second)

    last = [link for link in marker.links if link.line == number][-1]
    chain = next(chain for chain in marker.chains if last in chain)
    others = [link for link in marker.links if link.line != number]
    neighbours = [chain[0].left, *(link.right for link in chain if link in others)]
    return any(same(last.right, side) for side in neighbours) or any(
        all(map(same, last.sides, sides))
        for link in others
        for sides in (link.sides, link.sides[::-1])
    )


def _leaves(node: Node) -> Counter[str]:
    """These tell two forms apart when each is a single term."""
    named = (part.name for part in walk(node) if isinstance(part, Symbol | Call | Builtin))
    return Counter("log" if name == "ln" else name for name in named if name != "exp")
