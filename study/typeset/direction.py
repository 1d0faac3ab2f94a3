"""Writes a Markdown tree as HTML in which mixed Hebrew, English and maths read in the right order.

The browser's own ordering fuses neighbouring English phrases and turns -2 into 2-, so each
left-to-right run inside Hebrew is isolated. To find runs with one pattern, a block is flattened
to a string in which each formula and each child element is a single private-use character.
"""

import re
from html import escape
from xml.etree.ElementTree import Element

# The first code point of each kind of stand-in.
INLINE_MATHS, DISPLAY_MATHS, LATIN_CHILD, OTHER_CHILD = 0xF0000, 0xF8000, 0x100000, 0x108000
_INLINE_MATHS = "[\U000f0000-\U000f7fff]"
_LATIN_CHILD = "\U00100000-\U00107fff"
_CHILD = re.compile("[\U00100000-\U0010ffff]")

_HEBREW = re.compile("[א-ת]")
_LETTER = f"A-Za-zÀ-ÖØ-öø-ɏΑ-ω{_LATIN_CHILD}"
_WORD = rf"[{_LETTER}0-9]+(?:[-–'’./_&+][{_LETTER}0-9]+)*[%+]?"
_BRACKETS = rf"\([{_LETTER}0-9][^()א-ת\U000f0000-\U000fffff\U00108000-\U0010ffff]*\)"
_JOIN = r"(?:\s*[=<>≤≥≈×→←⇒~]\s*[-−]?|\s[-−+/&*]\s|\s+)"
_LATIN = rf"(?=[{_LETTER}]){_WORD}(?:\s?{_BRACKETS}|\(\)|{_JOIN}{_WORD})*"
_DIGITS = r"\d+(?:[.,:]\d+)*%?"
# A hyphen straight after a Hebrew letter joins a prefix; anywhere else it is a minus.
_SIGN = r"(?:(?<![א-ת\w])-|[−+±§])?"
_NUMBER = rf"{_SIGN}{_DIGITS}(?:(?:[-–]|\s?[−+×*/=<>≤≥≈^]\s?|\s-\s){_SIGN}{_DIGITS})*"
_BEFORE = r"""(?P<before>[(\["“‘]*(?:[א-ת]{1,4}[-־])?)"""
_AFTER = r"""(?P<after>[.,:;?!)\]"”’]*)"""
_RUN_IN_HEBREW = re.compile(
    rf"{_BEFORE}(?:(?P<latin>{_LATIN})|(?P<number>{_NUMBER})|(?P<maths>{_INLINE_MATHS})){_AFTER}"
    "|(?P<arrow>[→←⇒⇐])|(?P<markup>[&<>])"
)
_RUN_IN_ENGLISH = re.compile(rf"{_BEFORE}(?P<maths>{_INLINE_MATHS}){_AFTER}|(?P<markup>[&<>])")
LONGEST_UNBROKEN_RUN = 24

_INLINE_TAGS = {"a", "br", "code", "em", "img", "strong"}
_EMPTY_TAGS = {"br", "hr", "img"}
_OWN_DIRECTION = {"p", "td", "th", "summary", "h1", "h2", "h3", "h4", "pre"}


def write_block(block: Element, rtl: bool) -> str:
    """`block` as HTML, inside a parent whose direction is `rtl`."""
    deciding = block.find("thead") if block.tag == "table" else None
    # A list of bare formulas has no language of its own, and stays with the text around it.
    if block.tag in _OWN_DIRECTION or (block.tag in ("ul", "ol") and _has_words(block)):
        deciding = block
    own_rtl = rtl if deciding is None else _has_hebrew(deciding) and block.tag != "pre"
    direction = {}
    if own_rtl != rtl:
        direction = {"dir": "rtl", "lang": "he"} if own_rtl else {"dir": "ltr", "lang": "en"}
    if block.tag == "table":
        # The box that scrolls takes the direction too, or it would open on the last column.
        box = {"class": "table", "tabindex": "0"} | direction
        return _tag("div", box, _tag("table", block.attrib, write_inside(block, own_rtl)))
    if block.tag == "pre":
        direction["tabindex"] = "0"  # it may scroll, which the keyboard must be able to do too
    return _tag(block.tag, block.attrib | direction, write_inside(block, own_rtl))


def write_inside(element: Element, rtl: bool) -> str:
    """The text and children of `element` as HTML."""
    flat = element.text or ""
    children, hidden_length = {}, {}
    for number, child in enumerate(element):
        kind = OTHER_CHILD
        if child.tag not in _INLINE_TAGS:
            html = write_block(child, rtl)
        elif child.tag == "code":
            kind, html = LATIN_CHILD, _tag("code", {"dir": "ltr"}, escape(child.text or ""))
        elif _has_words(child) and not _has_hebrew(child):
            kind, html = LATIN_CHILD, _tag(child.tag, child.attrib, write_inside(child, False))
        else:
            html = _tag(child.tag, child.attrib, write_inside(child, rtl))
        children[chr(kind + number)] = html
        hidden_length[chr(kind + number)] = len("".join(child.itertext())) - 1
        flat += chr(kind + number) + (child.tail or "")
    flat = (_RUN_IN_HEBREW if rtl else _RUN_IN_ENGLISH).sub(
        lambda run: _isolate(run, hidden_length), flat
    )
    return _CHILD.sub(lambda stand_in: children.get(stand_in[0], ""), flat)


def _isolate(match: re.Match[str], hidden_length: dict[str, int]) -> str:
    found = match.groupdict()
    if found["markup"]:
        return escape(match[0])
    if found.get("arrow"):
        return f'<span class="mirrored">{match[0]}</span>'
    run = found.get("latin") or found.get("number") or found["maths"]
    html = run
    if not found["maths"]:
        html = _tag("bdi", {"dir": "ltr"} | ({"lang": "en"} if found["latin"] else {}), escape(run))
    html = escape(found["before"]) + html + escape(found["after"])
    short = sum(1 + hidden_length.get(character, 0) for character in run) <= LONGEST_UNBROKEN_RUN
    if short and match[0] != found["maths"]:
        return _tag("span", {"class": "unbroken"}, html)
    return html


def _has_words(element: Element) -> bool:
    return any(map(str.isalpha, "".join(element.itertext())))


def _has_hebrew(element: Element) -> bool:
    return any(_HEBREW.search(text) for text in element.itertext())


def _tag(name: str, attributes: dict[str, str], html: str) -> str:
    opening = name + "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{opening}>" if name in _EMPTY_TAGS else f"<{opening}>{html}</{name}>"
