"""What one question lets a learner type, beyond numbers and the standard functions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from study.notation.names import name_tex
from study.notation.reason import Tex

Signatures = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Vocabulary:
    symbols: tuple[str, ...] = ()
    # Each function's parameters, which are also its arguments when it is typed bare.
    functions: Signatures = field(default_factory=dict)
    # What a symbol's bracket may hold and still be a label, as in f(y; mu).
    labels: Signatures = field(default_factory=dict)
    # Symbols that look like functions, so that any other bracket is not taken for a product.
    function_like: frozenset[str] = frozenset()
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Any of E, Var, int, d and fixed.
    operators: frozenset[str] = frozenset()

    @property
    def names(self) -> tuple[str, ...]:
        return *self.symbols, *self.functions

    @property
    def tex(self) -> Tex:
        return Tex(r",\ ".join(map(name_tex, self.names)))
