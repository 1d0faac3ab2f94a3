"""Plain text to tokens. Names are matched longest first, so `ylogmu` needs no guessing."""

import re
from dataclasses import dataclass
from decimal import Decimal

from study.notation.limits import MAX_NESTING
from study.notation.names import GREEK
from study.notation.reason import Unreadable
from study.notation.source import Source
from study.notation.vocabulary import Vocabulary

BRACKETS = {"(": ")", "[": "]", "{": "}"}
HEBREW = re.compile("[א-ת]")

# Spelling, in lower case -> the kind and the text of its token.
WORDS = {
    spelling: (kind, names.split()[0])
    for kind, groups in {
        "function": [
            *("log", "ln", "exp", "sqrt √", "abs", "sign sgn", "gamma", "factorial fact", "logit"),
            *("lgamma", "lfactorial", "lchoose", "log1p", "expm1", "plogis expit sigmoid"),
            *("qlogis", "sinh", "cosh", "tanh"),
        ],
        "choose": ["choose binomial combin"],
        "tex": ["frac dfrac tfrac cfrac", "binom dbinom tbinom"],
        "constant": ["pi π"],
    }.items()
    for names in groups
    for spelling in names.split()
}
WORD = re.compile(rf"\\?((?ai:{'|'.join(sorted(WORDS, key=len, reverse=True))}))")
LETTERS = {"e": ("constant", "e"), "Γ": ("function", "gamma"), "C": ("choose", "C")}
# A word processor's capital for c(y, phi), which is not a binomial coefficient.
CAPITAL_C_OF_Y = re.compile(r"C\s*\(\s*[yY]\s*[,;]\s*(?:\\?(?:var)?phi|φ)")
GREEK_WORD = re.compile("|".join(GREEK))

# A sum or product sign, with its limits in TeX, Word or words.
_RANGE = r"(?:from\s+)?(?:[ijk]\s*(?:=|from)\s*)?\d\s*(?:to|\.\.+|,\s*\.\.+\s*,?|:)\s*\w"
_LIMITS = [
    r"_[{(]\s*(?:[ijk]\s*=\s*)?\d\s*[})]\s*\^(?:\{[^{}]*\}|\([^()]*\)|\w)",
    r"_(?:[ijk]\s*=\s*)?\d\^\w",
    rf"_?\s*[{{(\[]\s*(?:{_RANGE}|[ijk]\s*=\s*\d\s*,\s*\w|(?:over\s+)?[ijk])\s*[}})\]]",
    rf"(?:_|\s+(?:over\s+)?)(?=from|[ijk]){_RANGE}\b(?:\s+of\b)?",
    r"_[ijk]",
    r"\s+over\s+(?:all\s+)?[ijk]\b(?:\s+of\b)?",
]
TOTAL = re.compile(
    rf"(?:(?P<sum>\\?(?i:sum)|[Σ∑])|\\?(?i:prod(?:uct)?)|[Π∏])(?P<limits>{'|'.join(_LIMITS)})?"
)

SIGN = re.compile(r"<=>|=>|>=|<=|=\u0338|!=(?=\s)|[-+*/^!%'|,;:=<>∝_()\[\]{}]")
# A full stop or a letter x, standing between two factors.
TIMES = re.compile(
    r"\.(?=[^\W\d]|[(\[\\])|(?<= )\.(?= +\S)|(?<=[\w)!\]}] )x(?= [\w(\[\\])|(?<=\d)x(?=\d)"
)
PLAIN_NUMBER = re.compile(r"(?:\d+\.\d+|\.?\d+)(?:[eE][-+]?\d+)?", re.ASCII)
COMMA_NUMBER = re.compile(r"\d+(?:,\d+)+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
UNKNOWN_NAME = re.compile(r"\\?[^\W\d][\w\u0300-\u036f]*|[_\u0300-\u036f]")
MAX_EXPONENT_DIGITS = 4


@dataclass
class Token:
    kind: str
    text: str
    start: int
    end: int
    # No space parts it from the token before.
    glued: bool = False
    # For a bracket, the index of the other one of its pair.
    partner: int = -1


def tokenise(source: Source, vocabulary: Vocabulary) -> list[Token]:
    """The tokens, with brackets paired, and last a token of the kind `end`."""
    return _Tokeniser(source, vocabulary).run()


def number_readings(text: str) -> list[Decimal]:
    """A number token's value; for 1,234 the thousands reading and then the decimal one."""
    readings = []
    if "," not in text or THOUSANDS.fullmatch(text):
        readings.append(Decimal(text.replace(",", "")))
    if text.count(",") == 1 and "." not in text:
        readings.append(Decimal(text.replace(",", ".")))
    return readings


class _Tokeniser:
    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        self.source = source
        self.text = source.text
        self.vocabulary = vocabulary
        self.tokens: list[Token] = []
        self.open_brackets: list[int] = []

    def run(self) -> list[Token]:
        at, end = 0, len(self.text.rstrip().removesuffix(".").rstrip())
        while at < end:
            if self.text[at] == " ":
                at += 1
                continue
            token = self._number(at) or self._sign(at) or self._word(at) or self._times(at)
            if token is None:
                raise self._unknown(at)
            token.glued = bool(self.tokens) and self.tokens[-1].end == at
            self._pair(token)
            self.tokens.append(token)
            at = token.end
        if self.open_brackets:
            raise self.source.refusal("bracket_open", self.tokens[self.open_brackets[-1]].start)
        return [*self.tokens, Token("end", "", end, end)]

    def _pair(self, token: Token) -> None:
        if token.kind == "open":
            self.open_brackets.append(len(self.tokens))
            if len(self.open_brackets) > MAX_NESTING:
                raise Unreadable("too_deep", limit=MAX_NESTING)
        elif token.kind == "close":
            token.partner = self.open_brackets.pop() if self.open_brackets else -1
            if token.partner < 0 or BRACKETS[self.tokens[token.partner].text] != token.text:
                raise self.source.refusal("bracket_unmatched", token.start)
            self.tokens[token.partner].partner = len(self.tokens)

    def _number(self, at: int) -> Token | None:
        match = PLAIN_NUMBER.match(self.text, at)
        if match is None:
            return None
        if self._in_bare_tex_argument() and match[0][0] != ".":
            return Token("number", match[0][0], at, at + 1)
        if not self._in_argument_list():
            match = COMMA_NUMBER.match(self.text, at) or match
        if len(match[0].lower().partition("e")[2].lstrip("+-")) > MAX_EXPONENT_DIGITS:
            raise Unreadable("too_large")
        if not number_readings(match[0]):
            raise self.source.refusal("bad_number", at)
        return Token("number", match[0], at, match.end())

    def _in_bare_tex_argument(self) -> bool:
        r"""TeX reads \frac12 a digit at a time."""
        kinds = [token.kind for token in self.tokens[-2:]]
        return kinds[-1:] == ["tex"] or kinds == ["tex", "number"]

    def _in_argument_list(self) -> bool:
        """The comma of choose(10,3) parts two numbers."""
        if not self.open_brackets or self.open_brackets[-1] == 0:
            return False
        owner = self.tokens[self.open_brackets[-1] - 1]
        has_several = len(self.vocabulary.functions.get(owner.text, ())) > 1
        return has_several or owner.kind == "choose" or owner.text == "lchoose"

    def _sign(self, at: int) -> Token | None:
        match = SIGN.match(self.text, at)
        if match is None:
            return None
        sign = match[0]
        if sign == "(" and (name := self._word(at)):
            return name
        if sign == "!=" and self.text[at - 1 : at] != " ":
            sign = "!"
        if sign in ("!=", "=\u0338"):
            return Token("relation", "≠", at, match.end())
        kinds = {"=>": "implies", "<=>": "implies", ":": "joins"}
        kinds |= dict.fromkeys(("=", "<", ">", "<=", ">=", "∝"), "relation")
        kinds |= dict.fromkeys(BRACKETS, "open") | dict.fromkeys(BRACKETS.values(), "close")
        return Token(kinds.get(sign, sign), sign, at, at + len(sign))

    def _word(self, at: int) -> Token | None:
        """The longest word here. On a tie, the question's own words win."""
        found = [
            Token(kind, name, at, match.end())
            for pattern, kind, name in self.vocabulary.patterns
            if (match := pattern.match(self.text, at))
        ]
        if match := WORD.match(self.text, at):
            is_plain_binom = match[0] == "binom" and self.text.startswith("(", match.end())
            word = "choose" if is_plain_binom else match[1].lower()
            found.append(Token(*WORDS[word], at, match.end()))
        if self.text[at] in LETTERS and not CAPITAL_C_OF_Y.match(self.text, at):
            found.append(Token(*LETTERS[self.text[at]], at, at + 1))
        if self.vocabulary.indices and (match := TOTAL.match(self.text, at)):
            kind = "sum" if match["sum"] else "prod"
            found.append(Token(kind, match["limits"] or "", at, match.end()))
        longest = max(found, key=lambda token: token.end, default=None)
        # Where eta is not a symbol, it is still not e times t times a.
        greek = GREEK_WORD.match(self.text, at)
        return None if longest and greek and greek.end() > longest.end else longest

    def _times(self, at: int) -> Token | None:
        if TIMES.match(self.text, at):
            return Token("*", "*", at, at + 1)
        return Token("joins", ",", at, at + 1) if self.text[at : at + 2] in (". ", ".;") else None

    def _unknown(self, at: int) -> Unreadable:
        if HEBREW.match(self.text, at):
            return self.source.refusal("hebrew_letters", at)
        if not UNKNOWN_NAME.match(self.text, at):
            return self.source.refusal("unknown_character", at)
        while at > 0 and self.text[at - 1].isalpha():
            at -= 1
        if not self.vocabulary.names:
            return self.source.refusal("not_a_number", at)
        word = UNKNOWN_NAME.match(self.source.typed, self.source.origins[at])
        named = {"text": word[0]} if word else {}
        return self.source.refusal("unknown_name", at, symbols=self.vocabulary.tex, **named)
