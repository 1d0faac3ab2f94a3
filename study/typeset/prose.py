"""Markdown to HTML: formulas are lifted out first and put back, typeset, last."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markupsafe import Markup

from study.typeset.direction import DISPLAY_MATHS, INLINE_MATHS, write_inside
from study.typeset.formulas import Formula, find_formulas
from study.typeset.mathjax import TexError, typeset

# Both languages, and every seed of an example, share most of their formulas.
_typeset_before: dict[Formula, str] = {}
MOST_FORMULAS_KEPT = 20_000

_QUOTES = {
    "left-single-quote": "‘",
    "right-single-quote": "’",
    "left-double-quote": "“",
    "right-double-quote": "”",
}


@lru_cache(maxsize=4096)
def render(markdown: str, lang: str) -> Markup:
    """Blocks of Markdown, as HTML."""
    tree, formulas = _parse(markdown, lang)
    return _write(tree, lang, _stand_ins(formulas))


@lru_cache(maxsize=4096)
def render_line(markdown: str, lang: str) -> Markup:
    """A title or a label, as HTML with no paragraph around it."""
    tree, formulas = _parse(markdown, lang)
    line = tree[0] if len(tree) == 1 and tree[0].tag == "p" else tree
    return _write(line, lang, _stand_ins(formulas))


@lru_cache(maxsize=512)  # apart from the course's caches, which typing would otherwise flush
def checked_formula(formula: Formula) -> Markup:
    """One formula by itself. Raises `TexError`."""
    return Markup(typeset([formula])[0])


def typed_formula(formula: Formula) -> Markup:
    """Our parser's reading. One too deep for MathJax, as 1/1/1/… can be, must not fail its page."""
    try:
        return checked_formula(formula)
    except TexError:
        return Markup("…")


def sentence(wording: str, values: Mapping[str, object], lang: str) -> Markup:
    """Plain wording with its {names} filled in. Whatever is not a formula stays text."""
    filled: dict[int, str] = {}

    def stand_in(value: object) -> str:
        code_point = INLINE_MATHS + len(filled)
        if isinstance(value, Formula):
            filled[code_point] = typed_formula(value)
        elif isinstance(value, tuple):  # separate formulas, so that the list can wrap
            return ", ".join(map(stand_in, value))
        else:
            filled[code_point] = Markup('<bdi dir="ltr" class="value">{}</bdi>').format(value)
        return chr(code_point)

    line = Element("p")
    line.text = re.sub(r"\{(\w+)\}", lambda match: stand_in(values[match[1]]), wording)
    return _write(line, lang, filled)


def _write(tree: Element, lang: str, stand_ins: Mapping[int, str]) -> Markup:
    return Markup(write_inside(tree, rtl=lang == "he").translate(stand_ins))


def _code_point(number: int, formula: Formula) -> int:
    return number + (DISPLAY_MATHS if formula.display else INLINE_MATHS)


def _stand_ins(formulas: Sequence[Formula]) -> dict[int, str]:
    html = {formula: _typeset_before.get(formula, "") for formula in formulas}
    new = [formula for formula in html if not html[formula]]
    html.update(zip(new, typeset(new), strict=True))
    if len(_typeset_before) > MOST_FORMULAS_KEPT:
        _typeset_before.clear()
    _typeset_before.update(html)
    return {_code_point(number, formula): html[formula] for number, formula in enumerate(formulas)}


def _parse(markdown: str, lang: str) -> tuple[Element, list[Formula]]:
    found = find_formulas(markdown)
    pieces, position = [], 0
    for number, place in enumerate(found):
        pieces += [markdown[position : place.start], chr(_code_point(number, place.formula))]
        position = place.end
    html = (
        _converter(lang, threading.get_ident())
        .reset()
        .convert("".join(pieces) + markdown[position:])
    )
    tree = ElementTree.fromstring(f"<div>{html}</div>")
    _number_headings(tree)
    _fold_derivations(tree)
    formulas = [place.formula for place in found]
    _name_formula_headers(tree, formulas)
    return tree, formulas


@lru_cache(maxsize=64)
def _converter(lang: str, _thread: int) -> Markdown:
    """One for each thread, as it holds the state of the text that it is converting."""
    quotes = {"smart_quotes": lang == "en", "smart_dashes": False, "smart_ellipses": False}
    converter = Markdown(
        extensions=["admonition", "fenced_code", "sane_lists", "smarty", "tables"],
        extension_configs={"smarty": quotes | {"substitutions": _QUOTES}},
    )
    converter.ESCAPED_CHARS.append("$")
    # Raw HTML and entities stay text, which also keeps the output well-formed.
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    converter.inlinePatterns.deregister("entity")
    serialise = converter.serializer

    def serialise_as_text(root: Element) -> str:
        return re.sub(r"&(?!(?:amp|lt|gt|quot);)", "&amp;", serialise(root))

    converter.serializer = serialise_as_text
    return converter


def _number_headings(tree: Element) -> None:
    """A heading's number is its anchor, the same in both languages."""
    for heading in tree.iterfind("h2"):
        if number := re.match(r"(\d+\.\d+) ", heading.text or ""):
            heading.set("id", number[1])
            label = Element("span", {"class": "number"})
            label.text, label.tail = number[1], number.string[len(number[1]) :]
            heading.text = ""
            heading.insert(0, label)


def _fold_derivations(tree: Element) -> None:
    """A `!!! try` box shows only its title until the reader opens it."""
    for box in tree.findall(".//div[@class='admonition try']"):
        box.tag, box[0].tag = "details", "summary"


def _name_formula_headers(tree: Element, formulas: Sequence[Formula]) -> None:
    """A screen reader names each cell by its header's text, and a bare formula has none."""
    spoken = {
        _code_point(number, formula): re.sub(r"[\\{}]", " ", formula.tex)
        for number, formula in enumerate(formulas)
    }
    for header in tree.iter("th"):
        if header.text and not len(header) and not any(map(str.isalnum, header.text)):
            name = " ".join(header.text.translate(spoken).split())
            SubElement(header, "span", {"role": "math", "aria-label": name}).text = header.text
            header.text = ""
