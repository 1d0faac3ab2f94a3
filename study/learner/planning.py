"""The learner's calendar: the exam, the days off, and the days of the last pass. Pure."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, cached_property
from itertools import count, islice

from pyluach.dates import HebrewDate

from study.learner.scheduling import Memory, recall

DAY = timedelta(days=1)
PASS_DAYS = 5
SAFE = 0.98  # a card this likely to be recalled in the exam would gain little from the pass
HOLIDAYS = ("israel", "diaspora")  # whose Jewish holidays can be taken off

NEW_A_DAY = (0, 200)  # the fewest and the most
YEARS = range(2000, 2100)
MOST_BREAKS = 30
LONGEST_BREAK = 366  # days


@dataclass(frozen=True)
class Plan:
    exam_day: date | None = None
    new_a_day: int = 20
    weekdays_off: frozenset[int] = frozenset()  # Monday is 0
    holidays: str | None = None
    breaks: tuple[tuple[date, date], ...] = ()  # the first day off and the last

    @property
    def faults(self) -> set[str]:
        """What rules this plan out. Nothing else here may be asked of one that has any."""
        lengths = [(last - first).days + 1 for first, last in self.breaks]
        found = {
            "exam_year": self.exam_day and self.exam_day.year not in YEARS,
            "new_a_day": not NEW_A_DAY[0] <= self.new_a_day <= NEW_A_DAY[1],
            "no_weekday": self.weekdays_off >= set(range(7)),
            "break_year": any(day.year not in YEARS for ends in self.breaks for day in ends),
            "break_order": any(length < 1 for length in lengths),
            "break_length": any(length > LONGEST_BREAK for length in lengths),
            "break_count": len(lengths) > MOST_BREAKS,
        }
        return {fault for fault in found if found[fault]}

    def is_holiday(self, day: date) -> bool:
        return self.holidays is not None and day in _holidays(day.year, self.holidays == "israel")

    def is_study_day(self, day: date) -> bool:
        return not (
            day == self.exam_day
            or day.weekday() in self.weekdays_off
            or day in self._break_days
            or self.is_holiday(day)
        )

    def next_study_day(self, day: date) -> date:
        """That day itself, unless it is off."""
        passed, known = [], self._next_study_days
        while day not in known and not self.is_study_day(day):
            passed.append(day)
            day += DAY
        day = known.get(day, day)
        known.update(dict.fromkeys(passed, day))  # or a long break is walked once for each card
        return day

    def study_days(self, first: date, end: date) -> list[date]:
        """From `first` to the eve of `end`."""
        return list(filter(self.is_study_day, days_from(first, end)))

    @cached_property
    def pass_days(self) -> list[date]:
        """The last study days before the exam, in order."""
        if not (exam := self.exam_day):
            return []
        earlier = (exam - number * DAY for number in count(1))
        return sorted(islice(filter(self.is_study_day, earlier), PASS_DAYS))

    def awaits_pass(self, memory: Memory) -> bool:
        if not self.exam_day or memory.last_day >= self.pass_days[0]:
            return False
        return recall(memory, self.exam_day) < SAFE

    def shown_on(self, memory: Memory) -> date:
        """A card due on a day off waits for a study day, unless that would be after the exam."""
        if self.exam_day and memory.last_day < self.pass_days[-1] < memory.due_day < self.exam_day:
            return self.pass_days[-1]
        return self.next_study_day(memory.due_day)

    @cached_property
    def _break_days(self) -> set[date]:
        return {day for first, last in self.breaks for day in days_from(first, last + DAY)}

    @cached_property
    def _next_study_days(self) -> dict[date, date]:
        return {}


def days_from(first: date, end: date) -> list[date]:
    return [first + number * DAY for number in range((end - first).days)]


@cache
def _holidays(year: int, in_israel: bool) -> frozenset[date]:
    """The festival days on which no work is done: not Purim, Chanukah or the intermediate days."""
    nisan, sivan, tishrei = 1, 3, 7
    spring = [(nisan, 15), (nisan, 21), (sivan, 6)]  # Pesach's first and last days, Shavuot
    autumn = [(tishrei, 15), (tishrei, 22)]  # Sukkot, Shemini Atzeret
    if not in_israel:
        spring += [(month, day + 1) for month, day in spring]
        autumn += [(month, day + 1) for month, day in autumn]
    autumn += [(tishrei, 1), (tishrei, 2), (tishrei, 10)]  # Rosh Hashanah, Yom Kippur
    dates = [HebrewDate(year + 3760, *day) for day in spring]
    dates += [HebrewDate(year + 3761, *day) for day in autumn]
    return frozenset(each.to_pydate() for each in dates)
