"""Names such as `mu_hat_i`: every way of typing one, and its TeX."""

import re
import unicodedata
from functools import lru_cache

from study.notation.reason import Tex

# Unicode spells lambda without its b.
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("md", "mbd"): letter
    for letter in "αβγδεζηθικλμνξπρστφχψω"
}

# The TeX commands and the combining characters of each accent.
ACCENTS = {
    "hat": ("hat|widehat", "\u0302"),
    "bar": ("bar|overline", "\u0304\u0305"),
    "tilde": ("tilde|widetilde", "\u0303"),
}


# A transpose, and a star that cannot be a sign of multiplication.
RAISED = {
    "'": r"(?:'|\^(?:T|\\top|\{\s*(?:T|\\top)\s*\}))",
    "*": r"(?:\^\*|\^\{\*\}|\*(?!\s*[\w(\[{\\]))",
}
# The course's own signs for names that are typed otherwise.
SHOWN_AS = {"l": r"\ell", "D_scaled": "D^{*}"}


def _split(name: str) -> tuple[str, str, str]:
    stem, *rest = name.split("_")
    accent = next((part for part in rest if part in ACCENTS), "")
    return stem, accent, "".join(part for part in rest if part != accent)


@lru_cache(maxsize=1024)
def spellings(name: str) -> re.Pattern[str]:
    """Matches the name in keyboard, Unicode, TeX or R spelling."""
    if not name.isidentifier():
        pieces = re.findall(r"[^\W_]{2,}_\w+|\w_\w+|[a-z]{2,}|\S", name)
        return re.compile(r"\s*".join(map(_piece, pieces)))
    stem, accent, subscript = _split(name)
    below = ""
    if subscript:
        spaced = " ?" if stem in GREEK and subscript.isdigit() else ""
        listed = ",? ?".join(subscript)
        enclosed = rf"_\{{\s*{listed}\s*\}}|_\({listed}\)|\[{listed}\]"
        below = f"(?:{enclosed}|(?:_|{spaced}){subscript})"
    if stem in GREEK:
        stem = rf"(?:\\(?:var)?{stem}|(?i:{stem})|{GREEK[stem]})"
    if not accent:
        return re.compile(stem + below)
    commands, marks = ACCENTS[accent]
    after = rf"(?:[-_^. ]?(?i:{accent})|[_^][{{(]\s*{accent}[}})]|\s?[{marks}])"
    before = rf"\\?(?:{commands})\s*"
    forms = [
        stem + after + below,
        stem + below + after,
        rf"\({stem}{below}\){after}",
        rf"{before}[{{(]\s*{stem}\s*[}})]{below}",
        rf"{before}[{{(]\s*{stem}{below}\s*[}})]",
        before + stem + below,
    ]
    return re.compile("|".join(forms))


def _piece(text: str) -> str:
    """A piece of a name such as x_i'z or l(mu)."""
    if text.isidentifier():
        return f"(?:{spellings(text).pattern})"
    return RAISED.get(text, re.escape(text))


def name_tex(name: str) -> Tex:
    if not name.isidentifier() or name in SHOWN_AS:
        return Tex(SHOWN_AS.get(name, name))
    stem, accent, subscript = _split(name)
    tex = rf"\{stem}" if stem in GREEK else _upright_if_word(stem, longer_than=1)
    tex = SHOWN_AS.get(stem, tex)
    if accent:
        tex = rf"\{accent}{{{tex}}}"
    if subscript:
        tex += f"_{{{_upright_if_word(subscript, longer_than=2)}}}"
    return Tex(tex)


def _upright_if_word(text: str, longer_than: int) -> str:
    return rf"\mathrm{{{text}}}" if len(text) > longer_than else text
