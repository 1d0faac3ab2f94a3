"""Which cards to show today, and in what order. Pure: the pages and the simulation share it.

Nothing about the day is stored. Each limit counts what has been answered since the morning, so
an answer takes exactly one card off the queue, and an undo puts it back.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from math import ceil
from typing import NamedTuple

from study.learner.planning import DAY, PASS_DAYS, Plan
from study.learner.scheduling import GOOD, Memory, review

CATCH_UP = 60  # reviews a day after a break; up to twice that if the exam is too near
MOST_NEW = 40  # the most new cards a day that a near exam can call for
PASS_STRETCH = 1.5  # how far a day of the last pass may grow to make up for lost days


class CardState(NamedTuple):  # quicker to make than a dataclass, and each page makes hundreds
    card_id: str
    version: int = 0  # an answer names the version it was given for, so it cannot count twice
    memory: Memory | None = None  # None until it is first answered
    reviewed_at: datetime | None = None
    # The last and due days as they stood on the morning of the card's last day.
    earlier_last_day: date | None = None
    earlier_due_day: date | None = None
    suspended: bool = False

    def answered(self, grade: int, day: date, now: datetime | None = None) -> "CardState":
        before, earlier = self.memory, (self.earlier_last_day, self.earlier_due_day)
        if before and before.last_day < day:
            earlier = before.last_day, before.due_day
        memory = review(before, grade, day)
        return CardState(self.card_id, self.version + 1, memory, now, *earlier, self.suspended)


@dataclass(frozen=True)
class Wish:
    """What the learner asked to drill. The default is the day's plan."""

    only: Collection[str] | None = None  # these cards, whether or not their text has been read
    new: int | None = None  # this many new cards today in all, read or not
    anyway: bool = False  # all that is due, even on a day off or in a catch-up
    early: bool = False  # also the cards that are not yet due


@dataclass(frozen=True)
class Queue:
    due: Sequence[CardState] = ()
    forward: Sequence[CardState] = ()  # brought forward by a slip
    last_pass: Sequence[CardState] = ()
    new: Sequence[CardState] = ()
    missed: Sequence[CardState] = ()  # today, and not yet recalled
    waiting: int = 0  # due, but left for a later day

    @property
    def cards(self) -> list[CardState]:
        return [*self.forward, *self.due, *self.last_pass, *self.new, *self.missed]

    @property
    def reviews(self) -> int:
        return len(self.cards) - len(self.new)


@dataclass(frozen=True)
class Deck:
    """All of a learner's cards as they stand on one study day."""

    states: Sequence[CardState]
    day: date
    plan: Plan = field(default_factory=Plan)
    unread: Collection[str] = ()  # cards whose text has not been reached
    slipped_at: Mapping[str, datetime] = field(default_factory=dict)  # each card's latest slip

    def queue(self, wish: Wish | None = None) -> Queue:
        wish = wish or Wish()
        anyway = wish.anyway or wish.only is not None or wish.new is not None

        def wished(states: Sequence[CardState]) -> list[CardState]:
            return [s for s in states if wish.only is None or s.card_id in wish.only]

        if not (anyway or self.plan.is_study_day(self.day)):
            return Queue(missed=self._missed, waiting=len(self._due) + len(self._forward))
        limit = None if wish.anyway or wish.only is not None else self._catch_up
        due = self._due[:limit]
        last_pass = self._last_pass([*due, *self._forward])
        if wish.early:
            queued = {s.card_id for s in [*due, *self._forward, *last_pass]}
            due += [s for s, _ in self._not_seen_today if s.card_id not in queued]

        new = wished(self._new)
        if wish.only is None and wish.new is None:
            welcome = self._catch_up is None and self.plan.is_study_day(self.day)
            new = [s for s in new if welcome and s.card_id not in self.unread]
        room = (self.new_a_day if wish.new is None else wish.new) - self.new_taken
        return Queue(
            wished(due),
            wished(self._forward),
            wished(last_pass),
            new[: max(room, 0)],
            wished(self._missed),
            waiting=max(len(self._due) - len(due), 0),
        )

    def shown_on(self, memory: Memory) -> date:
        return self.plan.shown_on(memory)

    def days_to_next(self, only: Collection[str] | None = None) -> int | None:
        """Until the first later day with a review in it."""
        memories = [memory for s, memory in self._seen if only is None or s.card_id in only]
        if not memories:
            return None
        soonest = min(map(self.shown_on, memories))
        days = [self.plan.next_study_day(max(soonest, self.day + DAY))]
        if any(map(self.plan.awaits_pass, memories)):
            days += [day for day in self.plan.pass_days if day > self.day]
        return (min(days) - self.day).days

    def last_answered(self, only: Collection[str] | None = None) -> CardState | None:
        """Today, which is as far back as a grade can be undone."""
        seen = [state for state in self._seen_today if only is None or state.card_id in only]
        return max(seen, key=_answered_at, default=None)

    def forecast(self) -> Iterator[tuple[date, Queue]]:
        """Each day's queue from today on, for a learner who does it all and recalls every card."""
        deck = self
        while True:
            queue = deck.queue()
            yield deck.day, queue
            done = {state.card_id: state.answered(GOOD, deck.day) for state in queue.cards}
            deck = replace(
                deck,
                states=[done.get(state.card_id, state) for state in deck.states],
                day=deck.day + DAY,
                slipped_at={i: at for i, at in deck.slipped_at.items() if i not in done},
            )

    @cached_property
    def active(self) -> list[CardState]:
        return [state for state in self.states if not state.suspended]

    @cached_property
    def new_taken(self) -> int:
        """How much of today's number of new cards has gone, or will go on those of a slip."""
        met = sum(not state.earlier_last_day for state in self._seen_today)
        return met + sum(not state.memory for state in self._forward)

    @cached_property
    def new_a_day(self) -> int:
        """The learner's own number, or more if that would not meet every card before the pass."""
        plan = self.plan
        if not plan.exam_day or self.day >= plan.exam_day or not plan.new_a_day:
            return plan.new_a_day
        unmet = len(self._new) + self.new_taken
        end = min(plan.pass_days[0], self.day + 366 * DAY)
        needed = ceil(unmet / max(len(plan.study_days(self.day, end)), 1))
        return max(plan.new_a_day, min(needed, MOST_NEW))

    @cached_property
    def _seen(self) -> list[tuple[CardState, Memory]]:
        return [(state, state.memory) for state in self.active if state.memory]

    @cached_property
    def _seen_today(self) -> list[CardState]:
        return [s for s in self.states if s.memory and s.memory.last_day == self.day]

    @cached_property
    def _not_seen_today(self) -> list[tuple[CardState, Memory]]:
        return [(state, memory) for state, memory in self._seen if memory.last_day != self.day]

    @cached_property
    def _slipped(self) -> set[str]:
        """The cards that have not been answered since their latest slip."""
        touched = (state for state in self.active if state.card_id in self.slipped_at)
        return {
            state.card_id
            for state in touched
            if not state.reviewed_at or state.reviewed_at < self.slipped_at[state.card_id]
        }

    @cached_property
    def _missed(self) -> list[CardState]:
        """The one missed longest ago first, so that a card just missed goes to the back."""
        missed = (s for s, memory in self._seen if memory.last_day == memory.due_day == self.day)
        return sorted(missed, key=_answered_at)

    @cached_property
    def _due(self) -> list[CardState]:
        """The likeliest to be forgotten first."""
        due = [(s, memory) for s, memory in self._not_seen_today if self._is_due(memory)]
        # Recall falls as the days since the last answer grow in proportion to stability.
        due.sort(key=lambda pair: (pair[1].last_day - self.day).days / pair[1].stability)
        return [state for state, _ in due if state.card_id not in self._slipped]

    @cached_property
    def _forward(self) -> list[CardState]:
        ids = self._slipped - {state.card_id for state in self._missed}
        return [state for state in self.active if state.card_id in ids]

    @cached_property
    def _new(self) -> list[CardState]:
        """Those whose text has been read first."""
        new = (s for s in self.active if not s.memory and s.card_id not in self._slipped)
        return sorted(new, key=lambda state: state.card_id in self.unread)

    @cached_property
    def _catch_up(self) -> int | None:
        """How many more reviews today may hold, if a break has left too many."""
        done = [s.earlier_due_day for s in self._seen_today if s.earlier_due_day]
        done = [due_day for due_day in done if due_day <= self.day]
        slipped = [s.memory.due_day for s in self._forward if s.memory and self._is_due(s.memory)]
        morning = done + slipped + [s.memory.due_day for s in self._due if s.memory]
        limit = CATCH_UP
        if self._pass_days_left and self.day >= self.plan.pass_days[0]:
            limit = min(max(limit, ceil(len(morning) / self._pass_days_left)), 2 * CATCH_UP)
        if len(morning) <= limit or self.plan.next_study_day(min(morning)) >= self.day:
            return None
        return max(limit - len(done) - len(slipped), 0)

    @cached_property
    def _pass_days_left(self) -> int:
        return sum(day >= self.day for day in self.plan.pass_days)

    def _last_pass(self, queued: Sequence[CardState]) -> list[CardState]:
        """Today's share of the cards that the pass has not shown: most stable first."""
        if self.day not in self.plan.pass_days:
            return []
        start, days = self.plan.pass_days[0], self._pass_days_left
        left = {s.card_id: (s, memory) for s, memory in self._seen if self.plan.awaits_pass(memory)}
        done = sum((s.earlier_last_day or start) < start for s in self._seen_today)
        met = len(self._seen) - sum(not s.earlier_last_day for s in self._seen_today)
        most = max(ceil(PASS_STRETCH * met / PASS_DAYS), CATCH_UP)
        share = min(ceil((len(left) + done) / days), most)
        left_out = max(len(left) + done - most * days, 0)  # the safest, when days have been lost
        done += sum(left.pop(state.card_id, None) is not None for state in queued)
        ranked = [state for state, _ in sorted(left.values(), key=lambda pair: -pair[1].stability)]
        return ranked[left_out:][: max(share - done, 0)]

    def _is_due(self, memory: Memory) -> bool:
        if self.plan.exam_day and self.day == self.plan.pass_days[-1]:
            return memory.due_day < self.plan.exam_day  # the days in between are off
        return memory.due_day <= self.day


def _answered_at(state: CardState) -> float:
    return state.reviewed_at.timestamp() if state.reviewed_at else 0
