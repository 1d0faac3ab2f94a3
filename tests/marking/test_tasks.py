import re
from collections import Counter

import pytest

from study.marking import DerivationTask, TaskError, check_task, mark_derivation


def test_every_task_passes_its_own_trials(tasks):
    assert {id: check_task(task) for id, task in tasks.items()} == {id: [] for id in tasks}


def test_every_task_has_three_routes_three_named_slips_and_three_empty_answers(tasks):
    for task in tasks.values():
        verdicts = Counter(trial.verdict for trial in task.trials)
        assert min(verdicts["complete"], len(task.slips), verdicts["incomplete"]) >= 3, task.id


def test_the_symbols_shown_can_be_typed(tasks):
    for task in tasks.values():
        lines = mark_derivation(task, task.symbol_names).lines
        assert [line.tex for line in lines] == list(task.symbols)


def test_both_languages_hold_the_same_formulas(tasks):
    for task in tasks.values():
        milestones = [each for scheme in task.schemes for each in scheme.milestones]
        texts = [task.statement, task.givens, *(t for m in milestones for t in (m.label, m.hint))]
        for text in (*texts, *(slip.wording for slip in task.slips)):
            english, hebrew = (set(re.findall(r"\$+[^$]+\$+", text[lang])) for lang in ("en", "he"))
            assert english == hebrew


def test_a_model_answer_that_falls_short_is_reported(task_data):
    data = task_data["poisson-family"]
    data["model_answer"].pop()
    data["blanks"] = "2"
    assert check_task(DerivationTask.from_data("x", data)) == [
        "'the model answer' should be complete, but under seed 0 it is incomplete (c not earned)"
    ]


def test_a_milestone_that_is_too_easy_is_reported(task_data):
    data = task_data["poisson-family"]
    data["step"]["b"]["any"][0]["using"] = "theta mu"
    (problem,) = check_task(DerivationTask.from_data("x", data))
    assert problem.startswith("'b left in terms of mu' should be incomplete")


@pytest.mark.parametrize(
    ("path", "value", "key"),
    [
        ("titel", "x", "titel"),
        ("order", "first", "order"),
        ("title", {"en": "English only"}, "title"),
        ("model_answer", [1], "model_answer"),
        ("blanks", "9", "9"),
        ("world.indices", {"q": "1 2"}, "q"),
        ("goal", "nowhere", "nowhere"),
        ("notation.names", "y zeta", "zeta"),
        ("world.draw.phi", [2, 1], "phi"),
        ("world.define.f", "exp(l", "exp(l"),
        ("world.define.l", "log(f)", "define"),
        ("knockout.derivative.shift", "d9", "d9"),
        ("step.goal.any", [{"breaks": "nothing"}], "nothing"),
        ("step.goal.any", [{"needs": "goal"}], "goal"),
        ("step.goal.any", [{"rewrites": True}], "rewrites"),
        ("step.goal.any", [{"states": "mu"}], "mu"),
        ("scheme", [{"milestones": "goal solved", "after": {"goal": "solved"}}], "solved"),
        ("trial", [{"note": "x", "lines": [], "verdict": "fine"}], "fine"),
    ],
)
def test_a_mistake_in_the_file_names_its_key(task_data, path, value, key):
    table = data = task_data["mean-from-cumulant"]
    *parents, last = path.split(".")
    for parent in parents:
        table = table[parent]
    table[last] = value
    with pytest.raises(TaskError) as caught:
        DerivationTask.from_data("x", data)
    assert caught.value.key == key
