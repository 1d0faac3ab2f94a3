"""Words among the maths. They assert nothing, so they are taken out before a line is parsed.

A mistyped name also looks like a word. So words count as prose only where no formula could go on
through them: never beside an operator or inside a formula's brackets, nor if they look like a name.
A lone word after a formula must be a connecting word. Any others are left for the parser to refuse.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby, product

from study.notation.names import GREEK
from study.notation.reason import Unreadable
from study.notation.source import Source, outline
from study.notation.tokens import HEBREW, TOTAL, WORDS, tokenise
from study.notation.vocabulary import Vocabulary


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _prefixed(text: str) -> frozenset[str]:
    """Hebrew words, bare and with the prefixes that they may take."""
    return frozenset(map("".join, product(("", "ו"), ("", *HEBREW_PREFIXES), text.split())))


HEBREW_PREFIXES = ("ש", "כש", "מ", "ה", "ב", "ל", "כ")
IMPLYING = _words("so hence therefore thus then giving gives implies implying i.e ie") | _prefixed(
    "לכן מכאן אז אזי כלומר לפיכך משמע"
)
# The hyphen is a prefix on a formula, as in ש-y > 0.
HEBREW_CONNECTING = {"ו"} | _prefixed(
    """- כנדרש מש''ל כאשר אשר גם אבל אך אולם או כי עם אם עבור לכל לפי הוא היא הם זה זהו זו כך כן
    כאן כעת עכשיו עתה שוב בנוסף לבסוף סוף תחילה ראשית היות מאחר כיוון כיון משום בגלל הרי אכן
    בפרט בהתאמה בהנחה תמיד אחרי לאחר בעוד ואילו נגדיר נסמן נציב מציבים הצבה נקבל קיבלנו קבלנו
    מקבלים מתקבל מתקבלת נגזור גוזרים נשווה משווים נניח נובע מתקיים נותן נותנת נפתור נפשט נחשב
    נסיק נמצא נכתוב נרשום נשתמש נבודד נזהה נסכום נציין נזכור נראה נשאר נותר יוצא נתון ידוע"""
)
ENGLISH_CONNECTING = _words(
    """let set put and or where since but with because now also here we at as by for from if iff in
    into is are was be on to the an this that it its which when while using use have has get give
    take note recall know see find show next first again too logs both all each yields becomes
    means holds must always only given after via due step mle no our one two any up do does can may
    will need want term form mean zero case same way rule pdf pmf mgf required says shows tells max
    min suppose assume"""
)
CONNECTING = IMPLYING | ENGLISH_CONNECTING | HEBREW_CONNECTING
# These do something to the formula beside them, which would be misread without them.
OPERATING = _words(
    """of times plus minus over twice half squared cubed divided root negative logarithm exponential
    inverse של כפול חלקי ועוד פחות מינוס בריבוע שורש לוג"""
)
SHORTEST_UNLISTED_WORD = 3
NEAR_MISS, NEAR_MISS_IF_SHORT = 0.75, 0.66

# Phrases whose last word would otherwise be taken for maths.
PHRASE = (
    r"(?:(?i:with respect to|w\.?r\.?t\.?)|לפי) +[\w\\]+(?![^\s,;:.])(?! *=)"
    r"|(?i:the) (?:log|logit|sigmoid|gamma|binomial|sum|product|constant|sign)(?![\w(-])"
)
LATIN = r"[A-Za-z]+(?:[.'][a-z]+|-[A-Za-z]{3,})*(?![^\s,;:.?!])"
STOP = r"[;:?]|,(?!\d)|(?<! )\.(?= |$)|<?=>|- (?=(?:the|this|which|as|by|since) )"
PIECE = re.compile(rf"(?P<word>(?<![^\s,;:.>])(?:{PHRASE}|{LATIN})|[א-ת][א-ת'-]*)|{STOP}")
REMARK = re.compile(r"(?<![^\s.])[(\[](□+)[)\]]")
RELATION = re.compile("[=<>∝]")
OPERATOR = re.compile(r"[-+*/^(\[]")
# Only as a whole side: "unit deviance" is another thing, and in "the deviance D" it is a word.
DEVIANCE = re.compile(
    rf"(?i)(^|[,;:]|=>|\b(?:{'|'.join(map(re.escape, sorted(IMPLYING)))}|and)\b)"
    r"\s*(?:the |ה-)?(scaled )?deviance(?=\s*=)"
)


@dataclass
class _Piece:
    kind: str
    start: int
    end: int
    text: str


def separate(source: Source, vocabulary: Vocabulary) -> tuple[Source, str]:
    """The maths, with a separator wherever there were words; and those words."""
    if "D_scaled" in vocabulary.symbols:
        source = source.replace(DEVIANCE, lambda m: f"{m[1]} {'D_scaled' if m[2] else 'D'}")
    source = _open_remarks(source, vocabulary)
    pieces = _pieces(source, vocabulary)
    edge = _Piece("stop", 0, 0, "")
    prose = [
        piece
        for before, piece, after in zip([edge, *pieces], pieces, [*pieces[1:], edge], strict=False)
        if piece.kind == "word" and _is_prose(before, piece, after, vocabulary)
    ]
    words = " ".join(piece.text for piece in prose)
    if not prose:
        return source, ""
    maths = [piece for piece in pieces if piece.kind == "maths"]
    kept = [piece for piece in maths if RELATION.search(piece.text)]
    # An expression that ends the line may open a chain for the next line to carry on.
    if not kept and pieces[-1] in maths and OPERATOR.search(pieces[-1].text):
        kept = pieces[-1:]
    for piece in pieces:
        if piece in maths and piece not in kept:
            tokenise(source.between(piece.start, piece.end), vocabulary)
            source = source.overwritten(piece.start, piece.end, "")
        elif piece in prose or piece.kind == "stop":
            implies = "=>" in piece.text or IMPLYING.intersection(piece.text.lower().split())
            source = source.overwritten(piece.start, piece.end, "=>" if implies else ";")
    return source, words


def is_maths(text: str, vocabulary: Vocabulary) -> bool:
    return _token_count(text, vocabulary) > 0


def is_near_miss(word: str, vocabulary: Vocabulary) -> bool:
    known = (*vocabulary.names, *WORDS, *GREEK, *OPERATING, "const", "sum", "prod")
    names = [name for name in known if abs(len(name) - len(word)) <= 1]
    is_shuffled = sorted(word.lower()) in map(sorted, names)
    likeness = NEAR_MISS if len(word) > SHORTEST_UNLISTED_WORD else NEAR_MISS_IF_SHORT
    is_close = bool(get_close_matches(word.lower(), names, 1, likeness))
    return len(word) > 2 and (is_shuffled or is_close)


def _token_count(text: str, vocabulary: Vocabulary) -> int:
    try:
        return len(tokenise(Source(text, text, tuple(range(len(text)))), vocabulary)) - 1
    except Unreadable:
        return 0


def _open_remarks(source: Source, vocabulary: Vocabulary) -> Source:
    """A bracket that opens with words, as in (by the chain rule), is a sentence of its own."""
    for remark in REMARK.finditer(outline(source.text)):
        inside = source.between(*remark.span(1))
        first = next(iter(_pieces(inside, vocabulary)), None)
        words = first.text.lower().split() if first and first.kind == "word" else []
        if len(words) > 1 or (words and _may_touch(words[0], vocabulary) and words != ["at"]):
            source = source.overwritten(remark.start(), remark.start() + 1, ";")
            source = source.overwritten(remark.end() - 1, remark.end(), ";")
    return source


def _pieces(source: Source, vocabulary: Vocabulary) -> list[_Piece]:
    """The line as runs of words, stretches of maths, and the stops between them."""
    pieces = []
    for kind, group in groupby(_spans(source.text, vocabulary), lambda span: span[0]):
        spans = list(group)
        start, end = spans[0][1], spans[-1][2]
        pieces.append(_Piece(kind, start, end, source.text[start:end].strip()))
    return pieces


def _spans(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, int, int]]:
    masked = outline(TOTAL.sub(lambda total: _masked(total[0]), text))
    end, in_words = 0, False
    for match in PIECE.finditer(masked):
        gap = masked[end : match.start()].strip()
        has_gap = bool(gap) and not (in_words and match["word"] and gap in ("/", "-"))
        if match["word"]:
            count = _token_count(match[0], vocabulary)
            # Among words, "fact" or "term" is one more word, even if its letters are all symbols.
            is_listed = match[0].lower() in CONNECTING
            follows_word = in_words and not has_gap and match[0].islower() and len(match[0]) > 3
            if count == 1 or (count and not is_listed and not follows_word):
                continue
        if has_gap:
            yield "maths", end, match.start()
        in_words, end = bool(match["word"]), match.end()
        yield "word" if in_words else "stop", *match.span()
    if masked[end:].strip():
        yield "maths", end, len(text)


def _masked(total: str) -> str:
    """The words in the limits of a sum are not prose."""
    return total if total.isalpha() else "□" * len(total)


def _is_prose(before: _Piece, run: _Piece, after: _Piece, vocabulary: Vocabulary) -> bool:
    words = run.text.lower().split()
    first, last = words[0], words[-1]
    left, right = (piece.text if piece.kind == "maths" else "" for piece in (before, after))
    # The star of D* is no operator.
    if re.search(r"[-+/^=<>_]$|(?<![D^])\*$", left) or re.match(r"[*/^]|[-+] ", right):
        return False
    if RELATION.match(right) and (last not in CONNECTING or is_maths(last, vocabulary)):
        return False
    is_remark = len(words) > 1 and _may_touch(first, vocabulary)
    if RELATION.search(left) and first not in CONNECTING and not is_remark:
        return False
    if len(words) == 1 and left and RELATION.search(right):
        return first in CONNECTING
    if RELATION.search(right):
        return _may_touch(last, vocabulary) or bool(re.search(f"(?:{PHRASE})$", run.text))
    return len(words) > 1 or first in OPERATING or _may_touch(first, vocabulary)


def _may_touch(word: str, vocabulary: Vocabulary) -> bool:
    """Whether the word is surely neither a mistyped name nor a part of the formula beside it."""
    if word in CONNECTING or word in OPERATING:
        return word in CONNECTING
    is_long = len(word) >= SHORTEST_UNLISTED_WORD
    return bool(HEBREW.match(word)) or (is_long and not is_near_miss(word, vocabulary))
