"""Tries a task on the scripts in its own file, to show that its milestones are well chosen."""

from study.marking.derivations import MarkedDerivation, Marker, judge_of, within_limits
from study.marking.guided import mark_guided
from study.marking.task import DerivationTask, Trial
from study.marking.truth import Judge

SEEDS = range(3)


def check_task(task: DerivationTask) -> list[str]:
    """A sentence for each script that does not get its verdict under every seed."""
    model = Trial("the model answer", tuple(task.model_answer), "complete")
    judges = [judge_of(task, seed) for seed in SEEDS]
    problems = []
    for trial in (model, *task.trials):
        for seed, judge in zip(SEEDS, judges, strict=True):
            marked = _mark(task, trial, judge)
            if (marked.verdict, marked.first_wrong_line) != (trial.verdict, trial.first_wrong_line):
                expected = _verdict(trial.verdict, trial.first_wrong_line)
                problems.append(
                    f"'{trial.note}' should be {expected}, but under seed {seed} it is "
                    f"{_verdict(marked.verdict, marked.first_wrong_line)}{_cause(marked)}"
                )
                break
            if trial.slip and not any(line.slip == trial.slip.wording for line in marked.lines):
                problems.append(f"'{trial.note}' does not get its own slip named")
                break
    guided = mark_guided(task, task.model_answer)
    if guided.verdict != "complete" and not problems:
        problems.append(f"the model answer does not fill its own blanks{_cause(guided)}")
    return problems


def _mark(task: DerivationTask, trial: Trial, judge: Judge) -> MarkedDerivation:
    judge.work.renew()
    return within_limits(task, trial.lines, lambda: Marker(task, trial.lines, judge).result())


def _verdict(verdict: str, line: int | None) -> str:
    return f"{verdict} at line {line}" if line else verdict


def _cause(marked: MarkedDerivation) -> str:
    causes = [
        f"line {number}: {line.reason.code}"
        for number, line in enumerate(marked.lines, start=1)
        if line.reason
    ]
    causes += [f"{each.milestone.id} not earned" for each in marked.milestones if not each.earned]
    return f" ({'; '.join(causes)})" if causes else ""
