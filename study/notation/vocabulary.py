"""What one question lets a learner type, beyond numbers and the standard functions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from study.notation.indices import Index
from study.notation.names import name_tex, spellings
from study.notation.reason import Tex

Signatures = Mapping[str, tuple[str, ...]]

OPERATORS = {
    "E": ("operator", re.compile("E")),
    "Var": ("operator", re.compile(r"(?ai:var)|V(?=\s*[(\[]\s*Y)")),
    "fixed": ("operator", re.compile("fixed")),
    "int": ("int", re.compile(r"(?:integral|\\?int|∫)(?:_\{\s*-∞\s*\}\^\{?\+?∞\}?)?")),
    "d": ("d", re.compile("[d∂]")),
}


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
    indices: Mapping[str, Index] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return *self.symbols, *self.functions

    @cached_property
    def patterns(self) -> list[tuple[re.Pattern[str], str, str]]:
        """How each operator and name may be spelt, and the kind and text of its token."""
        meanings = {name: name for name in self.names} | dict(self.aliases)
        operators = [
            (pattern, kind, name)
            for name, (kind, pattern) in OPERATORS.items()
            if name in self.operators
        ]
        return operators + [(spellings(typed), "name", name) for typed, name in meanings.items()]

    @property
    def tex(self) -> tuple[Tex, ...]:
        return tuple(map(name_tex, self.names))
