"""Two machines, each with work of its own, exchange exports."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from study.learner.attempts import Attempt, Score, TaskKey, load_attempt, save_attempt, submit
from study.learner.drill import load_deck, record, suspend
from study.learner.exams import Exam, load_exams, save_exam
from study.learner.reading import Reading, load_readings, save_reading
from study.learner.scheduling import review
from study.learner.tries import Try, record_tries

START = datetime(2027, 3, 1, 18, tzinfo=UTC)
AGAIN, HARD, GOOD, EASY, UNDO = 1, 2, 3, 4, None
DERIVATION, EXERCISE = TaskKey("derivation", "poisson-family"), TaskKey("exercise", "retired", 5)
PAPER = [[{"kind": "derivation", "task_id": "poisson-family", "marks": 5}]]


def at(days):
    return START + timedelta(days=days)


def state(machine, card="a"):
    return machine.do(load_deck, [card], START).states[0]


def answer(machine, grade, days, card="a"):
    machine.do(record, card, state(machine, card).version, grade, at(days))


def work(machine, key, days, marks=None, **attempt):
    machine.do(save_attempt, key, Attempt(**attempt), at(days))
    if marks is not None:
        machine.do(submit, key, Score(marks, 5), at(days))


def exchange(one, other):
    """There and back, after which the two agree and have nothing more to give each other."""
    first = one.export()
    other.take(first)
    one.take(other.export())
    assert one.export() == other.export()
    assert not one.take(other.export()) and not other.take(first) and not one.take(first)


def memory_after(*answers):
    memory = None
    for grade, days in answers:
        memory = review(memory, grade, date(2027, 3, 1) + timedelta(days=days))
    return memory


def test_both_machines_reviews_of_a_card_count_in_the_order_they_were_made(here, there):
    answer(here, GOOD, 0)
    there.take(here.export())
    answer(here, EASY, 9)
    answer(there, AGAIN, 3)
    answer(there, HARD, 12)
    exchange(here, there)
    expected = memory_after((GOOD, 0), (AGAIN, 3), (EASY, 9), (HARD, 12))
    assert state(here).memory == state(there).memory == expected
    answer(here, GOOD, 20)
    assert [row["version"] for row in here.table("reviews")] == [1, 2, 3, 4, 5]


def test_an_undo_takes_back_its_own_review_and_not_the_other_machines(here, there):
    answer(here, AGAIN, 0)
    answer(there, EASY, 0.01)
    answer(here, UNDO, 0.02)
    exchange(here, there)
    assert state(here).memory == memory_after((EASY, 0))


def test_a_review_undone_on_both_machines_is_undone_once(here, there):
    answer(here, GOOD, 0)
    answer(here, AGAIN, 2)
    there.take(here.export())
    answer(here, UNDO, 2.01)
    answer(there, UNDO, 2.02)
    there.take(here.export())
    assert state(there).memory == memory_after((GOOD, 0))


def test_a_log_made_with_the_clock_put_back_keeps_its_order(here, there):
    answer(here, GOOD, 5)
    there.take(here.export())
    answer(here, AGAIN, 1)
    answer(here, AGAIN, 1)
    there.take(here.export())
    assert there.table("reviews") == here.table("reviews") and state(there) == state(here)


def test_no_review_is_lost_or_doubled_however_they_are_exchanged(here, there):
    chance, standing = random.Random(7), set()
    for step in range(60):
        machine, other = chance.sample([here, there], 2)
        card, grade = chance.choice("ab"), chance.randint(1, 4)
        answer(machine, grade, step, card)
        if chance.random() < 0.25:
            answer(machine, UNDO, step + 0.1, card)
        else:
            standing.add((step, card, grade))
        if chance.random() < 0.2:
            other.take(machine.export())
    exchange(here, there)
    for card in "ab":
        answers = [(grade, step) for step, which, grade in sorted(standing) if which == card]
        assert state(here, card).memory == memory_after(*answers)


def test_a_section_stays_finished_and_the_later_place_and_choice_win(here, there):
    here.do(save_reading, "1", Reading("1.4", True), at(0))
    there.do(save_reading, "1", Reading("1.2", False), at(1))
    there.do(suspend, "a", True, at(0))
    here.do(suspend, "a", False, at(1))
    exchange(here, there)
    assert here.do(load_readings) == {"1": Reading("1.2", True)} and not state(there).suspended


def test_both_machines_work_on_a_derivation_is_kept(here, there):
    work(there, TaskKey("derivation", "another"), 0, 1, draft={"lines": "so the ids differ"})
    work(here, DERIVATION, 0, 4, draft={"lines": "f = 1\ntheta = log(mu)"}, hints=2)
    work(there, DERIVATION, 1, 1, draft={"lines": "f = 1\nb = mu"}, hints=1, solution_seen=True)
    exchange(here, there)
    attempt = here.do(load_attempt, DERIVATION)
    assert attempt.draft == {"lines": "f = 1\nb = mu\ntheta = log(mu)"}
    assert (attempt.hints, attempt.solution_seen) == (2, True)
    made = [(row["task_id"], row["number"], row["marks"]) for row in here.table("submissions")]
    assert made == [("another", 1, 1), ("poisson-family", 1, 4), ("poisson-family", 2, 1)]


def test_a_line_corrected_on_the_other_machine_does_not_come_back(here, there):
    work(here, DERIVATION, 0, 1, draft={"lines": "f = 1\ntheta = mu"})
    there.take(here.export())
    work(there, DERIVATION, 1, 2, draft={"lines": "f = 1\ntheta = log(mu)"})
    exchange(here, there)
    assert here.do(load_attempt, DERIVATION).draft == {"lines": "f = 1\ntheta = log(mu)"}


def test_an_exercise_keeps_each_box_hint_and_try(here, there):
    work(here, EXERCISE, 0, draft={"a": "1", "b": "2"}, hints=0b01)
    work(there, EXERCISE, 1, draft={"b": "3", "c": "4"}, hints=0b10)
    here.do(record_tries, "retired", 5, [Try("b", 0, 2, "sign")], at(0))
    there.do(record_tries, "retired", 5, [Try("b", 2, 2)], at(1))
    exchange(there, here)
    attempt = here.do(load_attempt, EXERCISE)
    assert (attempt.draft, attempt.hints) == ({"a": "1", "b": "3", "c": "4"}, 0b11)
    assert [(row["number"], row["slip"]) for row in here.table("tries")] == [(1, "sign"), (2, None)]


def test_answers_to_other_numbers_are_not_mixed_in(here, there):
    work(here, EXERCISE, 0, numbers={"n": 1}, draft={"a": "1"})
    work(there, EXERCISE, 1, numbers={"n": 2}, draft={"b": "2"})
    exchange(here, there)
    assert here.do(load_attempt, EXERCISE) == Attempt({"n": 2}, {"b": "2"})


def test_an_exam_that_was_handed_in_stays_so(here, there):
    begun = Exam(9, "en", PAPER, {}, 25, at(0))
    handed_in = replace(begun, answers={"1.0.lines": "x"}, finished_at=at(1), marks=3, self_marks=0)
    here.do(save_exam, handed_in, at(1))
    there.do(save_exam, replace(begun, answers={"1.0.lines": "y"}), at(2))
    exchange(here, there)
    assert there.do(load_exams) == [handed_in]


def test_two_sittings_of_one_paper_are_both_kept(here, there):
    for machine, days in ((here, 0), (there, 1)):
        machine.do(save_exam, Exam(9, "en", PAPER, {}, 25, at(days), at(days), days, 0), at(days))
    for _ in range(2):
        there.take(here.export())
        here.take(there.export())
        for machine in (here, there):
            assert [exam.marks for exam in machine.do(load_exams)] == [1, 0]
