"""The day's queue, with no database."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import islice

import pytest

from benchmarks.schedule import SATURDAYS, Case, compare
from study.learner.deck import CardState, Deck, Wish
from study.learner.planning import DAY, Plan
from study.learner.scheduling import AGAIN, GOOD, GRADES, Memory

MONDAY = date(2027, 3, 1)
SATURDAY = MONDAY + 5 * DAY
NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


def known(name, stability, seen_ago, due_in, day=MONDAY):
    memory = Memory(stability, 5.0, day - seen_ago * DAY, day + due_in * DAY)
    return CardState(str(name), 1, memory, NOON - timedelta(days=seen_ago))


def unseen(count):
    return [CardState(f"new{number}") for number in range(count)]


def ids(states):
    return [state.card_id for state in states]


def after(deck, state, grade=GOOD):
    answered = state.answered(grade, deck.day, NOON + DAY)
    return replace(deck, states=[answered if s is state else s for s in deck.states])


def days(deck, count):
    return dict(islice(deck.forecast(), count))


def test_new_cards_stop_at_the_daily_number_and_at_what_is_unread():
    deck = Deck(unseen(30), MONDAY, unread={f"new{number}" for number in range(25, 30)})
    assert [len(queue.new) for queue in days(deck, 3).values()] == [20, 5, 0]
    assert len(deck.queue(Wish(new=28)).new) == 28


@pytest.mark.parametrize(
    ("days_left", "chosen", "pace"), [(60, 20, 20), (13, 20, 25), (6, 20, 40), (6, 0, 0)]
)
def test_a_near_exam_raises_the_pace_within_a_bound(days_left, chosen, pace):
    deck = Deck(unseen(200), MONDAY, Plan(MONDAY + days_left * DAY, new_a_day=chosen))
    assert len(deck.queue().new) == pace


def test_a_suspended_card_is_in_no_queue():
    states = [state._replace(suspended=True) for state in [known("a", 2, 2, 0), *unseen(1)]]
    deck = Deck(states, MONDAY, Plan(MONDAY + DAY), slipped_at={"a": NOON})
    assert deck.queue().cards == deck.queue(Wish(early=True, new=5)).cards == []


def test_a_day_off_has_no_cards_unless_asked_and_they_come_the_next_day():
    states = [known("a", 3, 3, 0, SATURDAY), *unseen(2)]
    deck = Deck(states, SATURDAY, Plan(weekdays_off=SATURDAYS))
    saturday, sunday = days(deck, 2).values()
    assert (saturday.cards, saturday.waiting, deck.days_to_next()) == ([], 1, 1)
    assert ids(sunday.cards) == ["a", "new0", "new1"]
    assert ids(deck.queue(Wish(anyway=True)).cards) == ["a"]


def test_a_break_is_made_up_sixty_a_day_likeliest_forgotten_first_with_no_new_cards():
    overdue = [known(number, number + 1, 200, -10) for number in range(150)]
    deck = Deck([*reversed(overdue), *unseen(5)], MONDAY)
    first, second, third = days(deck, 3).values()
    assert (ids(first.cards), first.waiting) == (ids(overdue[:60]), 90)
    assert (len(second.cards), len(third.due), len(third.new)) == (60, 30, 5)
    assert len(deck.queue(Wish(anyway=True)).cards) == 150


def test_a_heavy_day_with_no_break_before_it_is_not_cut():
    sunday, plan = SATURDAY + DAY, Plan(weekdays_off=SATURDAYS)
    states = [known(number, 5, 5, -(number % 2), sunday) for number in range(90)]
    assert len(Deck(states, sunday, plan).queue().cards) == 90


def test_the_pass_shows_each_card_once_on_study_days_most_stable_first():
    states = [known(number, 20 + number / 10, 20, 30) for number in range(100)]
    plan = Plan(MONDAY + 7 * DAY, weekdays_off=SATURDAYS)
    queues = days(Deck([*states, known("safe", 300, 20, 280)], MONDAY, plan), 9).values()
    assert [len(queue.cards) for queue in queues] == [0, 20, 20, 20, 20, 0, 20, 0, 0]
    assert [card for queue in queues for card in ids(queue.cards)] == ids(reversed(states))


def test_a_pass_that_has_lost_days_leaves_out_the_safest():
    states = [known(number, 20 + number / 10, 20, 30) for number in range(300)]
    queues = days(Deck(states, MONDAY, Plan(MONDAY + 2 * DAY)), 2).values()
    assert [card for queue in queues for card in ids(queue.cards)] == ids(reversed(states[:180]))


def test_a_card_due_on_a_day_off_just_before_the_exam_comes_on_the_last_study_day():
    friday, plan = SATURDAY - DAY, Plan(SATURDAY + DAY, weekdays_off=SATURDAYS)
    deck = Deck([known("a", 2, 1, 1, friday)], friday, plan)
    assert ids(deck.queue().cards) == ["a"]
    assert deck.shown_on(deck.states[0].memory) == friday


def test_the_day_of_the_exam_is_free_and_reviews_go_on_after_it():
    exam_day, next_day = days(Deck([known("a", 2, 2, 0)], MONDAY, Plan(MONDAY)), 2).values()
    assert (exam_day.cards, ids(next_day.cards)) == ([], ["a"])


def test_a_slip_brings_cards_forward_until_they_are_answered():
    states = [known("due", 2, 2, 0), known("a", 50, 5, 45), known("b", 50, 1, 49), *unseen(1)]
    slips = dict.fromkeys(["a", "b", "new0"], NOON - 2 * DAY)
    deck = Deck(states, MONDAY, unread={"new0"}, slipped_at=slips)
    assert ids(deck.queue().cards) == ["a", "new0", "due"]
    assert ids(after(deck, states[1]).queue().cards) == ["new0", "due"]


@pytest.mark.parametrize("seed", range(40))
def test_in_any_mode_the_count_is_exactly_the_cards_that_then_come(seed):
    rng = random.Random(seed)
    states = unseen(rng.randrange(60))
    for number in range(rng.choice([20, 200])):
        stability, ago = rng.randint(1, 60), rng.randint(1, 40)
        states.append(known(number, stability, ago, stability - ago))
    exam_day = rng.choice([None, *(MONDAY + number * DAY for number in (1, 2, 4, 5, 9))])
    plan = Plan(exam_day, weekdays_off=frozenset(rng.sample(range(1, 7), 1)))
    slips = dict.fromkeys(rng.sample(ids(states), 8), NOON)
    deck = Deck(states, MONDAY, plan, set(rng.sample(ids(states), 10)), slips)
    some = set(rng.sample(ids(states), len(states) // 2))
    wishes = [Wish(), Wish(), Wish(some), Wish(some, 999), Wish(some, early=True), Wish(new=30)]
    wish = [*wishes, Wish(anyway=True), Wish()][seed % 8]

    left = set(ids(deck.queue(wish).cards))
    assert len(left) == len(deck.queue(wish).cards) > 0
    while left:
        state, grade = deck.queue(wish).cards[0], rng.choice(GRADES)
        deck = after(deck, state, grade)
        left -= set() if grade == AGAIN else {state.card_id}
        assert sorted(ids(deck.queue(wish).cards)) == sorted(left)


def test_in_simulation_the_plan_forgets_a_third_as_much_for_few_more_reviews():
    plain, ours = compare(Case("", 60), learners=5)
    assert ours.forgotten <= plain.forgotten / 3
    assert ours.reviews <= 1.15 * plain.reviews


def test_in_simulation_a_learner_who_skips_the_pass_loses_nothing():
    plain, ours = compare(Case("", 60, weekdays_off=SATURDAYS, skips_pass=True), learners=3)
    assert ours.forgotten <= plain.forgotten
