"""Seeded values for symbols, and numbers written for a counterexample."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from study.notation.arithmetic import Real, close, real, to_decimal
from study.notation.indices import indices_of, instance, places
from study.notation.names import name_tex
from study.notation.reason import Tex
from study.notation.tex import to_tex
from study.notation.tree import Negative, Node, Number, Symbol
from study.notation.vocabulary import Vocabulary

SHOWN_FIGURES = 4
MOST_FIGURES = 30

Values = Mapping[str, Real]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    whole: bool = False

    def at(self, share: float) -> Real:
        """The value that far along: on a log scale where that is possible."""
        if self.whole:
            return real(int(self.low + share * (self.high - self.low + 1)))
        if self.low * self.high > 0:
            value = self.low * (self.high / self.low) ** share
        else:
            value = self.low + share * (self.high - self.low)
        return real(Decimal(f"{value:.6g}"))


def spread(count: int, seed: str) -> list[float]:
    """One share from each of `count` equal parts of 0..1, in random order."""
    random = Random(seed)
    shares = [(part + random.random()) / count for part in range(count)]
    return sorted(shares, key=lambda _: random.random())


def number_tex(value: Real, figures: int = SHOWN_FIGURES) -> Tex:
    rounded = to_decimal(abs(value), figures)
    plain = Number(Decimal(int(rounded)) if _is_small_whole(rounded) else rounded)
    return to_tex(Negative(plain) if value < 0 else plain)


def _is_small_whole(number: Decimal) -> bool:
    return number.adjusted() < 9 and number == number.to_integral_value()


def contrast(first: Real, second: Real) -> tuple[Tex, Tex]:
    """Two values, with enough figures to differ. Rounding noise is shown as 0."""
    if not close(first, second):
        first, second = (real(0) if close(value, 0) else value for value in (first, second))
    for figures in range(SHOWN_FIGURES, MOST_FIGURES):
        if to_decimal(first, figures) != to_decimal(second, figures):
            return number_tex(first, figures), number_tex(second, figures)
    return number_tex(first), number_tex(second)


def values_tex(values: Mapping[Node, Real], vocabulary: Vocabulary) -> tuple[Tex, ...]:
    """An equation for each value. A symbol given at every value of an index gets one tuple."""
    shown = {node: number_tex(value, 6) for node, value in values.items()}
    tuples = []
    for head, members in _runs(vocabulary):
        if all(member in shown for member in members):
            tuples.append(f"{name_tex(head)} = ({', '.join(map(shown.pop, members))})")
    singles = (f"{to_tex(node)} = {number}" for node, number in shown.items())
    return tuple(map(Tex, (*singles, *tuples)))


def _runs(vocabulary: Vocabulary) -> Iterator[tuple[str, list[Node]]]:
    """y with y_1, y_2 and y_3. The index stays if the bare name means something else."""
    for name in vocabulary.symbols:
        for letter in sorted(letters := indices_of(name).intersection(vocabulary.indices)):
            for place in places(vocabulary.indices, letters - {letter}):
                run = instance(name, place)
                bare = run.removesuffix(f"_{letter}")
                along = places(vocabulary.indices, frozenset(letter))
                members: list[Node] = [Symbol(instance(run, at)) for at in along]
                yield run if bare in vocabulary.names else bare, members


def symbols_among(values: Values, names: set[str] | frozenset[str]) -> dict[Node, Real]:
    return {Symbol(name): value for name, value in values.items() if name in names}
