"""Quantities that the learner names: `let u = ...`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from study.notation.limits import Work
from study.notation.names import GREEK
from study.notation.prose import is_maths, is_near_miss
from study.notation.source import Source
from study.notation.tree import Node, Symbol, children, walk, with_children
from study.notation.vocabulary import Signatures, Vocabulary

NAMING = r"(?i:\b(?:let|define|defining|write|writing|denote|put))\b|נגדיר|נסמן|יהי|תהי"
MENTIONING = r"(?i:\b(?:where|with|set|setting))\b|כאשר|נציב"
OPENING = re.compile(f"({NAMING})|{MENTIONING}")
DEFINITION = re.compile(
    rf"(?:{NAMING}|{MENTIONING}|\band\b|ו-|[,;])[\s:]*"
    r"(?P<typed>\\?(?P<stem>[A-Za-z]+?|[α-ωΔΛ])(?:_?(?P<accent>hat|bar|tilde))?"
    r"(?:(?:_\{?|(?=\d))(?P<subscript>[A-Za-z\d]+)\}?)?)"
    r"(?:\((?P<label>[\w\\, ]+)\))?\s*=(?!>)"
)
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}


def introduced(source: Source, vocabulary: Vocabulary) -> Signatures:
    """The new names that the line defines, each with what its bracket holds."""
    opening = OPENING.search(source.text)
    if opening is None:
        return {}
    return {
        "_".join(filter(None, (_spelt(match["stem"]), match["accent"], match["subscript"]))): tuple(
            _label(match["label"] or "", vocabulary)
        )
        for match in DEFINITION.finditer(source.text, opening.start())
        if _is_new(match, vocabulary, is_deliberate=bool(opening[1]))
    }


def _spelt(stem: str) -> str:
    return GREEK_NAMES.get(stem, stem)


def _label(typed: str, vocabulary: Vocabulary) -> Iterator[str]:
    for name in map(_spelt, re.findall(r"\w+", typed)):
        yield vocabulary.aliases.get(name, name)


def _is_new(match: re.Match[str], vocabulary: Vocabulary, *, is_deliberate: bool) -> bool:
    typed, stem = match["typed"], _spelt(match["stem"])
    if is_maths(typed, vocabulary):
        # N may have been short for N_i until the learner said otherwise.
        is_taken = typed in (*vocabulary.names, *vocabulary.operators)
        return not is_taken and bool(re.fullmatch(r"[A-Z]\d?", typed))
    is_symbol = len(stem) == 1 or stem.lower() in GREEK
    return is_symbol or (is_deliberate and not is_near_miss(stem, vocabulary))


def extended(vocabulary: Vocabulary, names: Signatures) -> Vocabulary:
    labels = {name: label for name, label in names.items() if label}
    return replace(
        vocabulary,
        symbols=(*vocabulary.symbols, *names),
        labels={**vocabulary.labels, **labels},
        function_like=vocabulary.function_like | set(labels),
        aliases={typed: name for typed, name in vocabulary.aliases.items() if typed not in names},
    )


def spelt_out(node: Node, meanings: Mapping[str, Node], work: Work) -> Node:
    """The node with each of the learner's names replaced by what it stands for."""
    if isinstance(node, Symbol) and node.name in meanings:
        work.spend(sum(1 for _ in walk(meanings[node.name])))
        return meanings[node.name]
    return with_children(node, [spelt_out(child, meanings, work) for child in children(node)])
