"""Mastery and slips, from the tries and submissions that are stored."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from study import course
from study.learner.attempts import Attempt, Score, TaskKey, save_attempt, submit
from study.learner.deck import CardState
from study.learner.mastery import Marks, load_evidence, mastery_of
from study.learner.scheduling import AGAIN, EASY
from study.learner.slips import load_open_slips, load_slips
from study.learner.tries import Try, record_tries

START = datetime(2027, 3, 1, 12, tzinfo=UTC)
SECTION = course.load().sections["8"]
EXERCISE = course.load().exercises["area-frequency"]
PARTS = [part for part in EXERCISE.pose(0).question.parts if part.kind != "explain"]
TOTAL = sum(part.marks for part in PARTS)
SLIPPED = Try("beta_0", 0, 1, "lost_sign")


class Learner:
    def __init__(self, records):
        self.records = records
        self.times = (START + timedelta(minutes=minute) for minute in count())

    def tries(self, seed, *made):
        record_tries(self.records, EXERCISE.id, seed, made, next(self.times))

    def submits(self, key, score, hints=0):
        now = next(self.times)
        save_attempt(self.records, key, Attempt(draft={"box": str(now)}, hints=hints), now)
        submit(self.records, key, score, now)

    def mastery(self, cards=()):
        return mastery_of(SECTION, cards, START.date(), load_evidence(self.records))

    def share(self):
        return load_evidence(self.records).share_of(EXERCISE)


@pytest.fixture
def learner(database):
    with database.transaction(1, write=True) as records:
        yield Learner(records)


def right(part, **how):
    return Try(part.id, part.marks, part.marks, **how)


def test_only_the_first_unaided_try_on_the_latest_numbers_counts(learner):
    first = PARTS[0]
    learner.tries(1, Try(first.id, 0, first.marks))
    learner.tries(1, right(first))
    learner.tries(2, right(first, helped=True))
    assert learner.share() == 0
    learner.tries(3, right(first))
    assert learner.share() == first.marks / TOTAL
    learner.tries(4, *map(right, PARTS), Try("retired", 0, 9))
    assert learner.share() == 1
    learner.tries(5, Try(first.id, 0, first.marks))
    assert learner.share() == (TOTAL - first.marks) / TOTAL


def test_self_marked_work_is_apart_and_helped_or_guided_work_does_not_count(learner):
    task = SECTION.derivations[0].id
    learner.tries(1, Try(PARTS[0].id, 1, 3, self_marked=True))
    learner.submits(TaskKey("guided", task), Score(4, 4))
    learner.submits(TaskKey("derivation", task), Score(1, 4))
    learner.submits(TaskKey("derivation", task), Score(2, 4))
    learner.submits(TaskKey("derivation", task), Score(3, 4), hints=1)
    learner.submits(TaskKey("derivation", task), Score(4, 4, self_marked=True), hints=1)
    mastery = learner.mastery()
    assert mastery.derivations == 0.5 / len(SECTION.derivations)
    assert (mastery.exercises, mastery.self_marked) == (0, Marks(5, 7))
    assert mastery.overall == mastery.derivations / 2


def test_a_card_counts_in_full_only_when_it_will_last_and_fades(learner):
    def share(grade, days_ago=0):
        card = CardState("a").answered(grade, START.date() - timedelta(days_ago))
        return learner.mastery([card, CardState("b"), CardState("c", suspended=True)]).cards

    assert share(AGAIN) < 0.02 and share(EASY) == 0.5
    assert share(EASY, days_ago=8) == pytest.approx(0.9 / 2, abs=0.005)  # the day it falls due


def test_a_slip_is_counted_once_for_each_set_of_numbers(learner):
    for seed in (1, 1, 2):
        learner.tries(seed, SLIPPED)
    [slip] = load_slips(learner.records)
    assert (slip.times, slip.made_at) == (2, START + timedelta(minutes=2))


def test_a_slip_stays_open_until_its_part_is_done_unaided_on_other_numbers(learner):
    learner.tries(1, Try("beta_0", 1, 1))
    learner.tries(2, SLIPPED)
    learner.tries(2, Try("beta_0", 1, 1))
    learner.submits(TaskKey("exercise", EXERCISE.id, 2), Score(9, 9))
    learner.tries(3, Try("beta_0", 1, 1, helped=True))
    learner.tries(4, Try("beta_0", 0, 1), Try("df", 1, 1))
    assert load_open_slips(learner.records) == {(EXERCISE.id, "lost_sign")}
    learner.tries(4, Try("beta_0", 1, 1))
    assert load_open_slips(learner.records) == set()
    learner.tries(5, SLIPPED)
    assert len(load_open_slips(learner.records)) == 1


def test_full_marks_put_right_a_slip_whose_part_was_not_asked_again(learner):
    learner.tries(1, SLIPPED)
    learner.submits(TaskKey("exercise", EXERCISE.id, 2), Score(9, 9))
    assert load_open_slips(learner.records) == set()
