"""What must hold for every generator. GLM_STUDY_SEEDS=1000 tries that many seeds of each."""

import json
import os
from pathlib import Path

import pytest

from study import course
from study.course.check import check_exercise
from study.exercises.drawing import is_clear, number_parts, rounded
from study.learner.transfer.questions import are_plain
from study.marking.answers import mark_parts
from study.marking.number_parts import followed
from study.marking.parts import ChoicePart, ChoicesPart, NumberPart, TablePart, TypedPart

COURSE = course.load()
SEEDS = range(int(os.environ.get("GLM_STUDY_SEEDS", "12")))
STORED = (Path(__file__).parent / "stored_numbers.jsonl").read_text("utf-8").splitlines()


@pytest.fixture(scope="module", params=COURSE.exercises.values(), ids=COURSE.exercises)
def exercise(request):
    return request.param


@pytest.fixture(scope="module")
def questions(exercise):
    return {seed: exercise.pose(seed) for seed in SEEDS}


def own_answers(parts):
    return {box: text for part in parts for box, text in part.own_answers.items()}


def total(parts, answers):
    return sum(marked.marks for marked in mark_parts(parts, answers).values())


def slips_as_typed(part):
    for cell in number_parts([part]):
        yield from ((slip, {cell.id: cell.written(value)}) for slip, value in cell.slips.items())
    if isinstance(part, TypedPart):
        yield from ((slip, {part.id: text}) for slip, text in part.slips.items())
    if isinstance(part, ChoicesPart):
        for slip, option in part.slips.items():
            yield slip, {part.id: " ".join({*part.answer} ^ {option}) or "other"}


def carried_at_four_figures(parts):
    """The answers of a candidate who works each part from what they wrote for the ones before."""
    answers, earlier = own_answers(parts), {}
    for part in parts:
        for each in part.cells if isinstance(part, TablePart) else [part]:
            if isinstance(each, NumberPart):
                answers[each.id] = each.written(next(followed(each, earlier), each.answer))
                earlier[each.id] = float(answers[each.id])
            elif isinstance(each, TypedPart):
                earlier[each.id] = each.answer
    return answers


def test_it_marks_its_own_answers_and_names_each_slip(questions):
    for seed, posed in questions.items():
        assert posed.numbers == json.loads(json.dumps(posed.numbers)), seed
        assert are_plain(posed.numbers), seed  # or an export of it could not be imported
        parts, marks = posed.question.parts, posed.question.marks
        right = own_answers(parts)
        assert len(right) == sum(len(part.boxes) for part in parts), "two boxes share an id"
        assert is_clear(posed.question), seed
        assert total(parts, right) == total(parts, carried_at_four_figures(parts)) == marks, seed
        for part in parts:
            for slip, typed in slips_as_typed(part):
                answers = {box: right[box] for box in part.boxes} | typed
                marked = mark_parts(parts, answers)[part.id]
                assert (marked.verdict, marked.slip) == ("wrong", slip), (seed, part.id)
                assert marked.marks < part.marks


def test_each_route_leads_to_the_answer(questions):
    for seed, posed in questions.items():
        parts = posed.question.parts
        exact = {part.id: part.answer for part in parts if isinstance(part, TypedPart)}
        exact |= {part.id: part.answer for part in number_parts(parts)}
        for part in number_parts(parts):
            for route in part.routes:
                near = pytest.approx(part.answer, rel=0.01, abs=part.tolerance + 2e-3)
                assert route(exact) == near, (seed, part.id)
            for value in part.also_right:
                assert value == pytest.approx(part.answer, rel=0.1, abs=0.3), (seed, part.id)
            if not part.exact and part.decimals is None:
                typed = {part.id: f"{rounded(part.answer, 3):#.3g}".replace(".e", "e")}
                assert total([part], typed) == part.marks, (seed, part.id)
        for part in parts:
            if isinstance(part, ChoicePart):
                assert {part.answer, *part.slips.values()} <= set(part.options), (seed, part.id)
                assert all(route(exact) == part.answer for route in part.routes), (seed, part.id)


def test_it_typesets_in_both_languages(exercise, questions):
    assert [*map(str, check_exercise(exercise, COURSE, questions.values()))] == []


def test_a_seed_fixes_a_question_and_seeds_differ(exercise, questions):
    assert exercise.generator.draw(3) == questions[3].numbers
    assert len({posed.text("question", "en") for posed in questions.values()}) >= 4


def test_numbers_stored_by_a_release_still_open(exercise):
    samples = [each for each in map(json.loads, STORED) if each["id"] == exercise.id]
    assert samples, "run python -m tests.exercises.pin_numbers"
    for stored in samples:
        posed = exercise.pose(1, stored["numbers"])
        assert [*map(str, check_exercise(exercise, COURSE, [posed]))] == []
        assert total(posed.question.parts, stored["answers"]) == stored["marks"]
