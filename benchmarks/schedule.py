"""Simulate learners under the app's plan and under plain FSRS at 90%. See docs/planning.md.

python -m benchmarks.schedule

The plan's side asks `Deck.queue` each day, as the pages do. Both sides of a pair meet the same
luck: whether a card is recalled on a given day is drawn once.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from study.learner.deck import CardState, Deck
from study.learner.planning import DAY, Plan
from study.learner.scheduling import AGAIN, EASY, GOOD, GRADES, HARD, recall

START = date(2027, 1, 3)  # a Sunday
LEARNERS = 20
SATURDAYS = frozenset({5})
# How often each grade is given to a new card, and to one that is recalled.
FIRST_GRADES = GRADES, (0.25, 0.1, 0.5, 0.15)
RECALL_GRADES = (HARD, GOOD, EASY), (0.2, 0.65, 0.15)


@dataclass(frozen=True)
class Case:
    name: str
    days: int
    cards: int = 250
    weekdays_off: frozenset[int] = frozenset()
    away: Collection[int] = ()  # days from the start on which the learner fails to come
    missed_share: float = 0.0  # of days, at random
    skips_pass: bool = False  # and does the rest of the queue
    stability: float = 1.0  # the learner's true stability, as a share of what FSRS thinks


@dataclass(frozen=True)
class Outcome:
    reviews: float
    forgotten: float  # the expected number on the day of the exam, with any card never seen


Policy = Callable[[Case, Deck], Sequence[CardState]]

AS_PLANNED = [
    Case("60 days", 60),
    Case("60 days, 200 cards", 60, cards=200),
    Case("90 days", 90),
    Case("120 days", 120),
    Case("180 days", 180),
    Case("60 days, Saturdays off", 60, weekdays_off=SATURDAYS),
    Case("90 days, with two weeks missed in the middle", 90, away=range(35, 49)),
]
PASS_SKIPPED = [
    Case("60 days, the pass skipped", 60, skips_pass=True),
    Case("120 days, the pass skipped", 120, skips_pass=True),
    Case("60 days, Saturdays off, the pass skipped", 60, weekdays_off=SATURDAYS, skips_pass=True),
    Case("60 days, a fifth missed, the pass skipped", 60, missed_share=0.2, skips_pass=True),
    Case("60 days, no study in the last five", 60, away=range(55, 60)),
]
LEAST_GAIN = [
    Case("30 days", 30),
    Case("21 days", 21),
    Case("14 days", 14),
    Case("60 days, a fifth of them missed", 60, missed_share=0.2),
    Case("60 days, the pass's first three missed", 60, away=range(55, 58)),
    Case("60 days, the pass's last two missed", 60, away=range(58, 60)),
    Case("60 days, with ten missed just before the pass", 60, away=range(45, 55)),
    Case("60 days, forgetting twice as fast as FSRS says", 60, stability=0.5),
]


def plain_fsrs(_case: Case, deck: Deck) -> list[CardState]:
    due = [state for state in deck.states if state.memory and state.memory.due_day <= deck.day]
    return due + [state for state in deck.states if not state.memory][: deck.plan.new_a_day]


def planned(case: Case, deck: Deck) -> list[CardState]:
    queue = deck.queue()
    return (replace(queue, last_pass=()) if case.skips_pass else queue).cards


def simulate(case: Case, policy: Policy, seed: int) -> Outcome:
    rng, shape = np.random.default_rng(seed), (case.days, case.cards)
    luck, comes = rng.random(shape), rng.random(case.days) >= case.missed_share
    first_grades = rng.choice(FIRST_GRADES[0], case.cards, p=FIRST_GRADES[1])
    recall_grades = rng.choice(RECALL_GRADES[0], shape, p=RECALL_GRADES[1])

    def chance(state: CardState, day: date) -> float:
        memory = state.memory
        return recall(memory and memory._replace(stability=memory.stability * case.stability), day)

    plan = Plan(START + case.days * DAY, weekdays_off=case.weekdays_off)
    states, reviews = [CardState(str(card)) for card in range(case.cards)], 0
    for number in range(case.days):
        day = START + number * DAY
        if number in case.away or not comes[number] or not plan.is_study_day(day):
            continue
        for state in policy(case, Deck(list(states), day, plan)):
            card = int(state.card_id)
            grade = first_grades[card]
            if state.memory:
                recalled = luck[number, card] < chance(state, day)
                grade = recall_grades[number, card] if recalled else AGAIN
            states[card] = state.answered(int(grade), day)
            if grade == AGAIN:  # it comes back at the end of the sitting
                states[card] = states[card].answered(GOOD, day)
            reviews += 2 if grade == AGAIN else 1
    return Outcome(reviews, sum(1 - chance(state, plan.exam_day) for state in states))


def compare(case: Case, learners: int = LEARNERS) -> tuple[Outcome, Outcome]:
    """The mean outcome under plain FSRS, and under the plan."""

    def mean(policy: Policy) -> Outcome:
        runs = [simulate(case, policy, seed) for seed in range(learners)]
        return Outcome(*np.mean([(run.reviews, run.forgotten) for run in runs], axis=0))

    return mean(plain_fsrs), mean(planned)


def main() -> None:
    groups = {"As planned": AS_PLANNED, "Pass skipped": PASS_SKIPPED, "Least gain": LEAST_GAIN}
    for title, cases in groups.items():
        print(f"| {title} | FSRS reviews | FSRS forgotten | Plan reviews | Plan forgotten ", end="")
        print("| More reviews | Plan forgotten ÷ FSRS's |\n" + "|---" * 7 + "|")
        for case in cases:
            plain, ours = compare(case)
            print(
                f"| {case.name} | {plain.reviews:.0f} | {plain.forgotten:.1f} "
                f"| {ours.reviews:.0f} | {ours.forgotten:.1f} "
                f"| {ours.reviews / plain.reviews - 1:+.1%} "
                f"| {ours.forgotten / plain.forgotten:.2f} |",
                flush=True,
            )
        print()


if __name__ == "__main__":
    main()
