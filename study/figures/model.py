"""What a plot is: controls, and a function from their settings to a picture."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from math import isnan

from study.typeset.charts import Mark, Panel

Settings = Mapping[str, float | str]


@dataclass(frozen=True)
class Slider:
    name: str
    low: float
    high: float
    step: float
    default: float
    only: str = ""  # the option that it belongs to, if it does not apply to all

    @property
    def decimals(self) -> int:
        return -int(Decimal(str(self.step)).as_tuple().exponent)

    def read(self, text: str) -> float:
        """The nearest position to `text`, or the default if that is not a number."""
        try:
            value = float(text)
        except ValueError:
            return self.default
        if isnan(value):
            return self.default
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        return round(self.low + steps * self.step, self.decimals) + 0  # adding 0 turns -0.0 to 0.0


@dataclass(frozen=True)
class Choice:
    name: str
    options: Sequence[str]
    default: str

    def read(self, text: str) -> str:
        return text if text in self.options else self.default


@dataclass(frozen=True)
class Picture:
    panels: Sequence[Panel]
    values: Mapping[str, object]  # what the figure's texts may quote, besides the settings

    @property
    def legend(self) -> dict[str, Mark]:
        return {mark.name: mark for panel in self.panels for mark in panel.marks if mark.name}


@dataclass(frozen=True)
class Plot:
    draw: Callable[..., Picture]  # takes each control's setting, by its name
    choices: Sequence[Choice] = ()
    sliders: Sequence[Slider] = ()

    @property
    def controls(self) -> list[Choice | Slider]:
        return [*self.choices, *self.sliders]

    @property
    def most_sliders(self) -> int:
        """How many sliders can apply at once."""
        counts = Counter(slider.only for slider in self.sliders)
        return counts.pop("", 0) + max(counts.values(), default=0)

    def settings(self, query: Mapping[str, str]) -> Settings:
        """A valid setting for every control, whatever the query holds."""
        return {each.name: each.read(query.get(each.name, "")) for each in self.controls}

    def extremes(self) -> Iterator[Settings]:
        """Every combination of options, with every combination of its sliders' ends."""
        for options in product(*(choice.options for choice in self.choices)):
            sliders = [slider for slider in self.sliders if slider.only in ("", *options)]
            names = [choice.name for choice in self.choices] + [slider.name for slider in sliders]
            for ends in product(*((str(slider.low), str(slider.high)) for slider in sliders)):
                yield self.settings(dict(zip(names, [*options, *ends], strict=True)))
