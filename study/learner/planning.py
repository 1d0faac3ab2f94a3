"""The learner's calendar: the exam, the days off, and the days of the last pass. Pure."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import islice

DAY = timedelta(days=1)
PASS_DAYS = 5
NEW_A_DAY = (0, 200)  # the fewest and the most
HOLIDAYS = ("israel", "diaspora")  # whose Jewish holidays can be taken off


@dataclass(frozen=True)
class Plan:
    exam_day: date | None = None
    new_a_day: int = 20
    weekdays_off: frozenset[int] = frozenset()  # Monday is 0; never all seven
    holidays: str | None = None
    breaks: tuple[tuple[date, date], ...] = ()  # the first day off and the last

    def is_study_day(self, day: date) -> bool:
        return not (
            day == self.exam_day
            or day.weekday() in self.weekdays_off
            or any(first <= day <= last for first, last in self.breaks)
        )

    def next_study_day(self, day: date) -> date:
        """That day itself, unless it is off."""
        while not self.is_study_day(day):
            day += DAY
        return day

    def study_days(self, first: date, end: date) -> int:
        """How many there are from `first` up to the eve of `end`."""
        return sum(self.is_study_day(first + n * DAY) for n in range((end - first).days))

    @cached_property
    def pass_days(self) -> list[date]:
        """The last study days before the exam, in order."""
        if not (exam := self.exam_day):
            return []
        earlier = (exam - n * DAY for n in range(1, exam.toordinal()))
        return sorted(islice(filter(self.is_study_day, earlier), PASS_DAYS))

    def shown_on(self, due_day: date, last_day: date) -> date:
        """A card due on a day off waits for a study day, unless that would be after the exam."""
        if self.exam_day and last_day < self.pass_days[-1] < due_day < self.exam_day:
            return self.pass_days[-1]
        return self.next_study_day(due_day)
