import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from study.learner.drill import load_deck, load_sitting, rebuild_cards, record, suspend
from study.learner.scheduling import review, study_day
from study.learner.tables.people import learners
from study.learner.tables.reviews import cards

EVENING = datetime(2027, 3, 1, 22, tzinfo=UTC)
AGAIN, GOOD, UNDO = 1, 3, None


@pytest.fixture
def answer(database):
    def give(card, version, grade, now=EVENING):
        with database.transaction(1, write=True) as records:
            record(records, card, version, grade, now)

    return give


@pytest.fixture
def deck(database):
    def load(now=EVENING, learner=1):
        with database.transaction(learner) as records:
            return load_deck(records, "abc", now)

    return load


def queue(deck):
    return "".join(state.card_id for state in deck.queue().cards)


def test_three_goods_give_the_published_fsrs_intervals():
    memory, day, gaps = None, date(2027, 3, 1), []
    for _ in range(3):
        memory = review(memory, GOOD, day)
        gaps.append((memory.due_day - day).days)
        day = memory.due_day
    assert gaps == [2, 11, 46]


def test_the_study_day_turns_at_four_in_the_learners_zone():
    zone = ZoneInfo("Asia/Jerusalem")
    assert study_day(datetime(2027, 3, 2, 3, 59, tzinfo=zone)) == date(2027, 3, 1)
    assert study_day(datetime(2027, 3, 2, 4, 0, tzinfo=zone)) == date(2027, 3, 2)


def test_the_next_morning_counts_as_a_new_day(answer, deck):
    answer("a", 0, GOOD)
    before = deck().states[0].memory.stability
    answer("a", 1, GOOD, EVENING + timedelta(hours=10))
    assert deck().states[0].memory.stability > 2 * before


def test_a_clock_put_back_does_not_move_a_card_earlier():
    memory = review(None, GOOD, date(2027, 3, 10))
    assert review(memory, GOOD, date(2020, 1, 1)).due_day >= memory.due_day


def test_a_missed_card_returns_after_the_rest_and_a_known_one_when_due(answer, deck):
    answer("a", 0, AGAIN)
    answer("b", 0, GOOD, EVENING + timedelta(seconds=5))
    assert queue(deck()) == "ca"
    assert deck().days_to_next("b") == 2
    assert queue(deck(EVENING + timedelta(days=2))) == "abc"


def test_the_same_answer_sent_many_times_at_once_counts_once(answer, deck):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: answer("a", 0, GOOD), range(16)))
    assert deck().states[0].version == 1


def test_undo_restores_each_earlier_state_and_stops_at_new(answer, deck, database):
    answer("a", 0, GOOD)
    first = deck().states[0].memory
    answer("a", 1, AGAIN)
    answer("a", 2, UNDO)
    assert deck().states[0].memory == first
    answer("a", 3, UNDO)
    answer("a", 4, UNDO)
    assert (deck().states[0].memory, deck().states[0].version) == (None, 4)
    with database.transaction(1) as records:
        assert load_sitting(records, "abc", EVENING.date()).cards == 0


def test_learners_do_not_share_cards(answer, deck, database):
    with database.transaction(1, write=True) as records:
        records.connection.execute(learners.insert().values(id=2))
    answer("a", 0, GOOD)
    assert (queue(deck()), queue(deck(learner=2))) == ("bc", "abc")


def test_replaying_the_log_gives_the_states_that_were_kept_step_by_step(answer, deck, database):
    rng, now = random.Random(0), EVENING
    for _ in range(60):
        now += timedelta(hours=rng.choice([1, 1, 30, 200]))
        state = rng.choice(deck(now).states)
        answer(state.card_id, state.version, rng.choice([1, 2, 3, 4, UNDO]), now)
    before = deck(now).states
    with database.transaction(1, write=True) as records:
        records.connection.execute(cards.update().values(stability=1, version=1))
        rebuild_cards(records)
    assert deck(now).states == before


def test_a_suspended_card_keeps_its_history(answer, deck, database):
    answer("a", 0, AGAIN)
    before = deck().states
    for wanted, expected in [(True, "c"), (False, "bca")]:
        with database.transaction(1, write=True) as records:
            for card in "aab":
                suspend(records, card, wanted, EVENING)
        assert queue(deck()) == expected
    assert deck().states == before
