"""The limits on typed maths."""

from study.notation.reason import Unreadable

MAX_CHARACTERS = 1000
MAX_LINES = 60
MAX_NESTING = 40
MAX_DERIVATIVE_ORDER = 3
MAX_STEPS = 300_000


class TooMuchWork(Unreadable):
    def __init__(self) -> None:
        super().__init__("too_much_work")


class Work:
    """A budget for one answer or script. Steps, unlike seconds, are the same on every run."""

    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self.steps_left = MAX_STEPS

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooMuchWork
