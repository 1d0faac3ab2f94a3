"""The answer of a typed card, and how what is typed is marked against it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from study.marking import Comparison, Tex, Unreadable, compare_formulas
from study.marking.answer_box import split_working
from study.marking.answers import formula_tex
from study.marking.formulas import DOMAINS
from study.marking.sampling import spread
from study.notation.arithmetic import TooLarge, Undefined
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.names import ACCENTS, GREEK, name_tex, spellings
from study.notation.parser import read_formula
from study.notation.tokens import WORD, tokenise
from study.notation.tree import Builtin, Node, walk
from study.notation.vocabulary import Vocabulary

MOST_SYMBOLS = 12
TRIAL_POINTS = 8

_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_STEM = re.compile(
    rf"(?:\\?(?:{'|'.join(commands for commands, _ in ACCENTS.values())})\s*[{{(]?\s*)?"
    rf"(?:\\?(?:var)?(?P<greek>{'|'.join(GREEK)})|(?P<letter>[A-Za-z{''.join(_GREEK_NAMES)}]))"
)
_SUBSCRIPT = re.compile(
    r"_\{\s*([A-Za-z0-9]{1,8})\s*\}|_(?!hat|bar|tilde)([ijk]+|[A-Za-z])|([0-9]+)"
)


@dataclass(frozen=True)
class TypedAnswer:
    formula: str
    symbols: Mapping[str, str]  # those that an answer may use, each with its domain

    @property
    def tex(self) -> Tex:
        return formula_tex(self.formula, self.symbols)

    @property
    def palette(self) -> list[tuple[str, Tex]]:
        return [(name, name_tex(name)) for name in self.symbols]

    def read(self, text: str) -> Tex | None:
        try:
            return formula_tex(self._respelt(text), self.symbols)
        except Unreadable:
            return None

    def mark(self, text: str) -> Comparison:
        return compare_formulas(self.formula, self._respelt(text), self.symbols)

    def check(self) -> None:
        """Raises `Unreadable` unless the formula has one reading, and a value."""
        if not _points_with_a_value(self._tree(), self.symbols):
            raise Unreadable("no_value", formula=self.tex)
        if reason := self.mark(self.formula).reason:
            raise Unreadable(reason.code, **reason.values)

    def _respelt(self, text: str) -> str:
        """The final formula in the card's own symbols, if it spells any of them loosely."""
        aliases = {loose: name for name in self.symbols for loose in _loose_spellings(name)}
        aliases = {loose: name for loose, name in aliases.items() if loose not in self.symbols}
        try:
            source = split_working(text)[-1]
            tokens = tokenise(source, Vocabulary(tuple(self.symbols), aliases=aliases))
        except Unreadable:
            return text
        respelt = source.text
        for token in reversed([token for token in tokens if token.kind == "name"]):
            if not spellings(token.text).fullmatch(source.text, token.start, token.end):
                respelt = respelt[: token.start] + token.text + respelt[token.end :]
        return text if respelt == source.text else respelt

    def _tree(self) -> Node:
        return read_formula(self.formula, Vocabulary(tuple(self.symbols)))


def _loose_spellings(name: str) -> set[str]:
    """With a hat or an index put on or left off, or a letter in the other case."""
    stem, bare = name.partition("_")[0], name.replace("_hat", "")
    endings = ["", "_hat", "_i", "_hat_i"] if bare == stem else [bare.removeprefix(stem)]
    stems = [stem, stem.swapcase()] if len(stem) == 1 else [stem]
    return {name.lower(), *map("".join, product(stems, endings))} - {"e"}


@lru_cache(maxsize=1024)
def own_answer(text: str) -> TypedAnswer:
    """A learner's formula, with its symbols and their domains worked out. Raises `Unreadable`."""
    formula = split_working(text)[-1].text.strip()
    names = tuple(dict.fromkeys(_names(formula)))
    if len(names) > MOST_SYMBOLS:
        raise Unreadable("card_symbols", limit=MOST_SYMBOLS)
    formula_tex(text, dict.fromkeys(names, "real"))  # so that a refusal points into what was typed
    answer = TypedAnswer(formula, _domains(read_formula(formula, Vocabulary(names)), names))
    answer.check()
    return answer


def _names(formula: str) -> Iterator[str]:
    """The symbols, in order. Three letters in a row are more likely a word than a product."""
    at = letters = 0
    while at < len(formula):
        word, (name, end) = WORD.match(formula, at), _longest_name(formula, at)
        is_gamma = name == "gamma" and not formula[end:].lstrip().startswith(("(", "{"))
        if word and word.end() >= end and not is_gamma:
            end = word.end()
        elif name and name not in ("e", "pi"):
            yield name
        letters = letters + 1 if name and end == at + 1 else 0
        if letters == 3:
            raise Unreadable("card_words", word=re.split(r"\W", formula[at - 2 :])[0])
        at = max(end, at + 1)


def _longest_name(formula: str, at: int) -> tuple[str, int]:
    """The name that accounts for most of the text from here, and where it ends."""
    found = [("", at)]
    if opening := _STEM.match(formula, at):
        stem = opening["greek"] or _GREEK_NAMES.get(opening["letter"], opening["letter"])
        below = _SUBSCRIPT.search(formula, opening.end())
        subscript = "".join(below.groups("")) if below else ""
        for parts in product([stem], ["", *ACCENTS], ["", subscript]):
            name = "_".join(filter(None, parts))
            if match := spellings(name).match(formula, at):
                found.append((name, match.end()))
    return max(found, key=lambda each: each[1])


def _domains(formula: Node, names: tuple[str, ...]) -> dict[str, str]:
    """Symbols are positive, unless the formula is about signs or has more values elsewhere."""
    signed = any(
        isinstance(part, Builtin) and part.name in ("abs", "sign") for part in walk(formula)
    )
    domains = dict.fromkeys(names, "real" if signed else "positive")
    best = _points_with_a_value(formula, domains)
    for domain, name in product(("unit", "negative", "count"), names):
        trial = domains | {name: domain}
        if best < TRIAL_POINTS and (count := _points_with_a_value(formula, trial)) > best:
            domains, best = trial, count
    return domains


def _points_with_a_value(formula: Node, domains: Mapping[str, str]) -> int:
    count, work = 0, Work()
    for row in range(TRIAL_POINTS):
        values = {}
        for name, domain in domains.items():
            everyday = DOMAINS[domain][0]
            values[name] = everyday[row % len(everyday)].at(spread(TRIAL_POINTS, name)[row])
        with suppress(Undefined, TooLarge):
            Point(values, work).value(formula)
            count += 1
    return count
