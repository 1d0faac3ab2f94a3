"""Typed text in one plain spelling, which remembers where each character came from."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from operator import methodcaller

from study.notation.limits import MAX_CHARACTERS
from study.notation.reason import Unreadable, Value

EXCERPT_LENGTH = 12

# What is meant, and every way of writing it: single characters, then TeX commands.
SIGNS = {
    "-": ("−–—‐‑‒־", ""),
    "*": ("×·⋅∙•∗", "cdot times ast"),
    "/": ("÷∕⁄", "div"),
    "^": ("ˆ", ""),
    "'": ("′’‘`´׳", "prime"),
    "''": ('"“”″״', ""),
    "(": ("〖", "lparen"),
    ")": ("〗", "rparen"),
    "[": ("", "lbrack"),
    "]": ("", "rbrack"),
    "{": ("", "lbrace"),
    "}": ("", "rbrace"),
    "|": ("∣", "vert lvert rvert mid"),
    "=": ("≡≔", "equiv coloneqq"),
    "≈": ("≃≅", "approx simeq"),
    ">=": ("≥⩾", "ge geq geqslant"),
    "<=": ("≤⩽", "le leq leqslant"),
    "=>": ("⇒⟹→⟶∴", "Rightarrow Longrightarrow implies rightarrow to therefore"),
    "<=>": ("⇔⟺↔", "Leftrightarrow Longleftrightarrow iff"),
    "=\u0338": ("", "ne neq"),
    "∝": ("", "propto"),
    " choose ": ("¦", ""),
    "∂": ("ⅆ", "partial differentialD"),
    "...": ("⋯", "dots ldots cdots"),
    "∞": ("", "infty"),
    " e": ("", "exponentialE"),
    " l": ("", "ell"),
    " ": ("$&£₪€▒□", "quad qquad displaystyle textstyle limits"),
    "": ("", "left right mleft mright big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr"),
}
CHARACTERS = {sign: plain for plain, (signs, _) in SIGNS.items() for sign in signs}
COMMANDS = {name: plain for plain, (_, names) in SIGNS.items() for name in names.split()}
COMMAND = re.compile(r"\\\\|\\([A-Za-z]+)")

FONT = r"\\(?:math(?:rm|it|bb|bf|sf|cal)|text(?:rm|it)?|operatorname)\s*\{([^{}]*)\}"
REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r" {3,}", "  "),  # long runs would slow the patterns below
        (r"~(?=\\)", " "),
        (r"\\[\\,;:! ()\[\]]|\\(?:begin|end)\{(?:align|aligned|equation)\*?\}", " "),
        (FONT, r" \1"),
        (FONT, r" \1"),  # equation editors put one inside another
        (r"(?:\{\}|(?<![\w)\]}])\s*)\^(\{[^{}]*\}|\w)\s*C(?=_)", r" \1C"),
        (r"\\([{}%])", r"\1"),
        (r"\\math(?:rm|it|bb|bf) ", " "),
        (r"\{,\}", ","),
        (r"\^\{('+)\}", r"\1"),
        (r"\*\*", "^"),
        (r"(\\?sum|[Σ∑])_[{(]j,\s*k[})]", r"\1_j \1_k"),
        (r"(?:\bis )?\bproportional to\b", "∝"),
        (r":=|==(?!>)|(?<=\s)<-(?=\s)", "="),
        (r"==>|--?>", "=>"),
    ]
]


@dataclass(frozen=True)
class Source:
    typed: str
    text: str
    origins: tuple[int, ...]

    @staticmethod
    def of(typed: str) -> Source:
        check_length(typed)
        pieces = _plain_pieces(typed)
        source = Source(
            typed,
            "".join(plain for plain, _ in pieces),
            tuple(origin for plain, origin in pieces for _ in plain),
        )
        source = source.replace(COMMAND, lambda match: COMMANDS.get(match[1], match[0]))
        for pattern, template in REWRITES:
            source = source.replace(pattern, methodcaller("expand", template))
        return source

    def replace(self, pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str]) -> Source:
        if not pattern.search(self.text):
            return self
        text, end = "", 0
        origins: list[int] = []
        for match in pattern.finditer(self.text):
            plain = rewrite(match)
            text += self.text[end : match.start()] + plain
            origins += self.origins[end : match.start()]
            origins += [self.origins[match.start()]] * len(plain)
            end = match.end()
        return Source(self.typed, text + self.text[end:], (*origins, *self.origins[end:]))

    def overwritten(self, start: int, end: int, plain: str) -> Source:
        """The stretch replaced by something no longer, so that the rest keeps its place."""
        text = self.text[:start] + plain.ljust(end - start) + self.text[end:]
        return Source(self.typed, text, self.origins)

    def between(self, start: int, end: int) -> Source:
        return Source(self.typed, self.text[start:end], self.origins[start:end])

    def refusal(self, code: str, index: int, **values: Value) -> Unreadable:
        """An error that points at the typed text behind `text[index]`."""
        origin = self.origins[index]
        excerpt = visible(self.typed[origin:])[:EXCERPT_LENGTH].strip()
        position = len(visible(self.typed[:origin])) + 1
        return Unreadable(code, **{"text": excerpt, "position": position, **values})


def check_length(typed: str) -> None:
    if len(typed) > MAX_CHARACTERS:
        raise Unreadable("too_long", limit=MAX_CHARACTERS)


def outline(text: str) -> str:
    """The text with all that its outermost brackets hold blanked out."""
    depth, characters = 0, []
    for character in text:
        depth -= character in ")]}" and depth > 0
        characters.append("□" if depth else character)
        depth += character in "([{"
    return "".join(characters)


def visible(text: str) -> str:
    """The text without direction marks and other characters that cannot be seen."""
    return "".join(filter(_is_visible, text))


def _is_visible(character: str) -> bool:
    return character.isspace() or unicodedata.category(character) not in ("Cf", "Cc", "Cs")


def _plain_pieces(typed: str) -> list[tuple[str, int]]:
    if typed.isascii() and typed.isprintable():
        return [(CHARACTERS.get(character, character), at) for at, character in enumerate(typed)]
    # Raised and lowered runs are found first: normalising alone would turn 10² into 102.
    wrappers = {"<super>": ("^{", "}"), "<sub>": ("_{", "}"), "<fraction>": ("(", ")")}
    shown = [(character, at) for at, character in enumerate(typed) if _is_visible(character)]
    pieces: list[tuple[str, int]] = []
    for form, group in groupby(shown, lambda pair: unicodedata.decomposition(pair[0]).split()[:1]):
        run = [(_plain(character), at) for character, at in group]
        opening, closing = wrappers.get("".join(form), ("", ""))
        if form == ["<fraction>"] and pieces and typed[pieces[-1][1]].isdecimal():
            opening, closing = " ", ""  # 1½ is not 1 times ½; two numbers in a row are refused
        pieces += [(opening, run[0][1]), *run, (closing, run[-1][1])]
    return pieces


def _plain(character: str) -> str:
    if character in CHARACTERS:
        return CHARACTERS[character]
    if character.isspace():
        return " "
    return "".join(CHARACTERS.get(part, part) for part in unicodedata.normalize("NFKD", character))
