"""A learner's own text as HTML. It has lines, **bold**, `code` and $maths$, and nothing else."""

import re
from collections.abc import Callable
from html import escape
from xml.etree.ElementTree import Element, SubElement

from markupsafe import Markup

from study.notation.reason import Unreadable
from study.typeset.direction import DISPLAY_MATHS, INLINE_MATHS, write_inside
from study.typeset.formulas import Formula, find_formulas
from study.typeset.mathjax import TexError
from study.typeset.own_maths import safe_tex
from study.typeset.prose import checked_formula

MOST_FORMULAS = 30
WIDEST_FORMULA = 16  # in characters: any more may not fit a phone
HIGHLIGHT = "\ue000%s\ue001"  # marks a cloze's gap; `cleaned` text cannot hold these

# Controls, marks of text direction, and the private characters that stand in for things.
_UNWANTED = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\uf8ff\U000f0000-\U0010ffff]"
)
_LATEX_DELIMITERS = re.compile(r"`[^`\n]+`|\\\\|\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_MARKED = re.compile(
    r"`(?P<code>[^`\n]+)`|\ue000(?P<gap>.+?)\ue001|(?<![\w)])\*\*(?=\S)(?P<bold>.+?)\*\*",
)


def cleaned(text: str) -> str:
    r"""The text without unwanted characters, and with dollars for \( \) and \[ \]."""

    def in_dollars(match: re.Match[str]) -> str:
        if match[1]:
            return f"${match[1].strip()}$"
        return f"$${match[2]}$$" if match[2] else match[0]

    text = re.sub("``+", "`", _UNWANTED.sub("", text))  # a long run is slow to pair off
    return _LATEX_DELIMITERS.sub(in_dollars, text).strip()


def check_formulas(text: str) -> None:
    """Raises `Unreadable` for the first formula that cannot be typeset."""
    found = find_formulas(text)
    if len(found) > MOST_FORMULAS:
        raise Unreadable("card_formulas", limit=MOST_FORMULAS)
    for place in found:
        try:
            checked_formula(Formula(safe_tex(place.formula.tex), place.formula.display))
        except TexError:
            raise Unreadable("card_formula", formula=place.formula.tex) from None


def write(
    text: str, lang: str, write_formula: Callable[[Formula], str] = checked_formula
) -> Markup:
    """Cleaned text as paragraphs. A formula that cannot be typeset is shown as it was typed."""

    def write_safely(typed: Formula) -> str:
        try:
            return write_formula(Formula(safe_tex(typed.tex), typed.display))
        except (Unreadable, TexError):
            return f'<code dir="ltr">{escape(typed.tex)}</code>'

    text, formulas = lift_formulas(text, write_safely)
    tree = Element("div")
    for line in filter(str.strip, text.replace("\\$", "$").split("\n")):
        paragraph = SubElement(tree, "p")  # one for each line, which has its own direction
        if any(formulas.get(ord(sign), "").count("<mjx-c ") > WIDEST_FORMULA for sign in line):
            paragraph.set("tabindex", "0")  # it may scroll, which the keyboard must be able to do
        _fill(paragraph, line)
    return Markup(write_inside(tree, rtl=lang == "he").translate(formulas))


def lift_formulas(text: str, write: Callable[[Formula], str]) -> tuple[str, dict[int, str]]:
    """The text with a stand-in for each formula, and the table that puts their HTML back."""
    formulas: dict[int, str] = {}
    for place in reversed(find_formulas(text)[:MOST_FORMULAS]):
        code_point = len(formulas) + (DISPLAY_MATHS if place.formula.display else INLINE_MATHS)
        formulas[code_point] = write(place.formula)
        text = text[: place.start] + chr(code_point) + text[place.end :]
    return text, formulas


def _fill(element: Element, text: str) -> None:
    marks = list(_MARKED.finditer(text))
    starts = [*(mark.start() for mark in marks), len(text)]
    element.text = _plain(text[: starts[0]])
    for mark, end in zip(marks, starts[1:], strict=True):
        if mark.lastgroup == "code":
            SubElement(element, "code").text = _plain(mark["code"])
        else:
            kind = "gap" if mark["gap"] else "bold"
            _fill(SubElement(element, "strong", {"class": kind}), mark[kind])
        element[-1].tail = _plain(text[mark.end() : end])


def _plain(text: str) -> str:
    return re.sub("[\ue000\ue001]", "", text)
