import json
from dataclasses import asdict
from random import Random

import pytest

from study import course
from study.exam.paper import QUESTION_MARKS, TOTALS, Item, marks_of, set_paper, set_question
from study.exam.result import ExerciseScript, Result

COURSE = course.load()


def model_answers(result):
    answers = {}
    for script in result.scripts:
        if isinstance(script, ExerciseScript):
            parts = script.posed.question.parts
            own = {box: text for part in parts for box, text in part.own_answers.items()}
        else:
            own = {"lines": "\n".join(script.task.model_answer)}
        answers |= {script.prefix + box: text for box, text in own.items()}
    return answers


@pytest.mark.parametrize("chain", COURSE.chains, ids=lambda chain: chain.tasks[-1][1])
def test_each_chain_makes_a_question_of_ten_to_fifteen_marks(chain):
    for seed in range(3):
        question = set_question(COURSE, chain, Random(seed))
        assert marks_of(question) in QUESTION_MARKS
        for name, value in chain.numbers.items():
            assert {item.numbers.get(name, value) for item in question} == {value}
            assert any(name in item.numbers for item in question)


@pytest.mark.parametrize("total", TOTALS)
@pytest.mark.parametrize("seed", range(1, 5))
def test_a_paper_adds_up_and_its_model_answers_earn_every_mark(total, seed):
    stored = json.dumps([[*map(asdict, items)] for items in set_paper(COURSE, seed, total)])
    paper = [[Item(**item) for item in items] for items in json.loads(stored)]
    tasks = [(item.kind, item.task_id) for items in paper for item in items]
    assert sum(map(marks_of, paper)) == total
    assert all(marks_of(items) in QUESTION_MARKS for items in paper)
    assert len(set(tasks)) == len(tasks) and "derivation" in dict(tasks)

    blank = Result.of(COURSE, paper, {})
    assert (blank.total.earned, blank.total.out_of) == (0, total)
    assert 1 <= len(blank.to_study) <= 3
    full = Result.of(COURSE, paper, model_answers(blank))
    assert (full.total.earned, full.slips, full.to_study) == (total, [], [])


def test_a_seed_fixes_a_paper():
    assert set_paper(COURSE, 7, 25) == set_paper(COURSE, 7, 25) != set_paper(COURSE, 8, 25)


def test_a_paper_still_opens_when_one_of_its_tasks_is_retired():
    paper = [[Item("exercise", "retired", 6, 1, {"N": 3}), Item("derivation", "poisson-family", 5)]]
    assert [script.prefix for script in Result.of(COURSE, paper, {}).scripts] == ["1.1."]
