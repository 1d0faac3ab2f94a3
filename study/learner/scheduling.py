"""When a card comes back: FSRS, counted in study days. Pure; the time is passed in."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

import fsrs

GRADES = AGAIN, HARD, GOOD, EASY = 1, 2, 3, 4
ROLLOVER = timedelta(hours=4)  # an evening that runs past midnight is still one study day

# No steps, as we repeat missed cards ourselves; no fuzz, so that a replay gives the same state.
_scheduler = fsrs.Scheduler(
    desired_retention=0.9, learning_steps=(), relearning_steps=(), enable_fuzzing=False
)


class Memory(NamedTuple):
    stability: float
    difficulty: float
    last_day: date
    due_day: date


def study_day(local_time: datetime) -> date:
    return (local_time.replace(tzinfo=None) - ROLLOVER).date()


@lru_cache(maxsize=8192)  # each forecast repeats most of the one before
def review(memory: Memory | None, grade: int, day: date) -> Memory:
    """The memory of a card after it is graded on `day`; None is a card not yet seen."""
    card = fsrs.Card(card_id=0)
    if memory:
        day = max(day, memory.last_day)  # the clock may have been put back
        card = fsrs.Card(
            card_id=0,
            state=fsrs.State.Review,
            stability=memory.stability,
            difficulty=memory.difficulty,
            last_review=_noon(memory.last_day),
        )
    card, _ = _scheduler.review_card(card, fsrs.Rating(grade), _noon(day))
    assert card.stability is not None and card.difficulty is not None
    return Memory(card.stability, card.difficulty, day, day if grade == AGAIN else card.due.date())


def recall(memory: Memory | None, day: date) -> float:
    """The chance, as FSRS has it, that the card would be recalled on `day`."""
    return _recall(memory.stability, (day - memory.last_day).days) if memory else 0.0


@lru_cache(maxsize=32768)
def _recall(stability: float, days: int) -> float:
    start = _noon(date(2000, 1, 1))
    card = fsrs.Card(card_id=0, stability=stability, last_review=start)
    return _scheduler.get_card_retrievability(card, start + timedelta(days))


def _noon(day: date) -> datetime:
    # fsrs counts whole 24-hour spans, so 22:00 and the next 08:00 would be one day to it.
    return datetime.combine(day, time(12), UTC)
