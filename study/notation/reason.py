"""How the parser and the markers explain themselves: a code and values, never wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field


class Tex(str):
    """TeX made from our own tree, and so safe to typeset. Never a learner's raw text."""


# Several formulas are shown as a list, which can wrap.
Value = str | int | Tex | tuple[Tex, ...]


@dataclass(frozen=True)
class Reason:
    """A msgid of locales/*/reasons, and the values of its placeholders."""

    code: str
    values: Mapping[str, Value] = field(default_factory=dict)


class Unreadable(ValueError):
    """Text that cannot be read, or is past a limit. It is not a mathematical error."""

    def __init__(self, code: str, **values: Value) -> None:
        super().__init__(code, values)
        self.reason = Reason(code, values)
