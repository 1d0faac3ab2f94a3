"""Takes a few lines of R apart, and matches arguments as R would. Nothing is ever run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glm.syntax import MAX_DEPTH, NAME
from study.marking.models import tidy
from study.notation.reason import Unreadable

STRING = r"""(?:"[^"]*"|'[^']*')"""
UNFINISHED = ("<-", "=", "~", "+", "*")  # after one of these, R reads on
TARGET = rf"{NAME}(?:\${NAME})?"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: Sequence[tuple[str, str]]  # each one's name, or "", and its text

    def matched(self, parameters: Sequence[str]) -> dict[str, str]:
        """Arguments by parameter: by name, by the start of a name, and then by position."""
        found = {}
        for name, text in self.arguments:
            if name:
                begun = [each for each in parameters if each.startswith(name)]
                parameter = begun[0] if len(begun) == 1 else name
                if parameter in found:
                    raise Unreadable("call_argument_twice", name=parameter)
                found[parameter] = text
        free = [each for each in parameters if each not in found]
        if len(self.unnamed) > len(free):
            raise Unreadable("code_syntax", found=self.unnamed[len(free)])
        return found | dict(zip(free, self.unnamed, strict=False))

    @property
    def unnamed(self) -> list[str]:
        return [text for name, text in self.arguments if not name]


def statements(text: str) -> list[tuple[str, str]]:
    """What each statement assigns to, or "", and its expression. Prompts and comments are cut."""
    text = tidy(text)
    if text.startswith(">"):  # from the console, which prompts for the rest of a call with a plus
        text = text.replace("\n+", "\n")
    code = re.sub(rf"(?m)({STRING})|#.*|^\s*>|\bstats::", lambda found: found[1] or "", text)
    found = []
    for piece in filter(None, _split(code, ";\n")):
        if piece.startswith("(") and read_call(piece):  # R then prints what is assigned
            piece = piece[1:-1].strip()
        if left := re.fullmatch(rf"({TARGET})\s*(?:<-|=)\s*(.*)", piece, re.DOTALL):
            found.append((left[1], left[2]))
        elif right := re.fullmatch(rf"(.*?)\s*->\s*({TARGET})", piece, re.DOTALL):
            found.append((right[2], right[1]))
        else:
            found.append(("", piece))
    return found


def substituted(text: str, name: str, value: str) -> str:
    """The text with a name replaced by its value, where it is not a label or a column."""
    uses = rf"({STRING})|(?<![\w.$]){re.escape(name)}(?![\w.]|\s*(?:\(|=(?!=)))"
    return tidy(re.sub(uses, lambda found: found[1] or value, text))


def read_call(text: str) -> Call | None:
    """None if the text is something other than one call."""
    opening = re.fullmatch(rf"({NAME}|)\s*\((.*)\)", text, re.DOTALL)
    if not opening or any(depth < 0 for _, _, depth in _marks(opening[2])):
        return None
    arguments = []
    for piece in filter(None, _split(opening[2], ",")):
        named = re.fullmatch(rf"""["']?({NAME})["']?\s*=(?!=)\s*(.*)""", piece, re.DOTALL)
        arguments.append((named[1], named[2]) if named else ("", piece))
    return Call(opening[1], arguments)


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(STRING, text) else text


def _marks(text: str) -> Iterator[tuple[int, str, int]]:
    """Each bracket, separator and stray quote outside strings, with the depth after it."""
    depth = 0
    for found in re.finditer(rf"""{STRING}|([(),;\n"'])""", text):
        depth += (found[1] == "(") - (found[1] == ")")
        if found[1]:
            yield found.start(), found[1], depth


def _split(text: str, separators: str) -> list[str]:
    cuts, depth = [-1], 0
    for place, mark, depth in _marks(text):
        if mark in "\"'" or depth < 0:
            raise Unreadable("call_unbalanced")
        if depth > MAX_DEPTH:
            raise Unreadable("code_too_deep", limit=MAX_DEPTH)
        if mark in separators and not depth and not text[:place].rstrip().endswith(UNFINISHED):
            cuts.append(place)
    if depth:
        raise Unreadable("call_unbalanced")
    ends = [*cuts[1:], None]
    return [text[start + 1 : end].strip() for start, end in zip(cuts, ends, strict=True)]
