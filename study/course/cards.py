"""The course's flashcards, in their three forms. docs/cards.md describes cards.toml."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from study.course import cloze
from study.course.text import Bilingual, ContentError, Text, bilingual, entries
from study.course.typed import TypedAnswer
from study.marking import Unreadable
from study.marking.formulas import DOMAINS
from study.notation.names import spellings
from study.notation.source import Source
from study.typeset import find_formulas

Form = Literal["basic", "cloze", "typed"]
FORMS: tuple[Form, ...] = get_args(Form)
OWN_PREFIX = "own-"

KEYS: dict[Form, set[str]] = {
    "basic": {"passage", "question", "answer"},
    "cloze": {"passage", "cloze", "remark"},
    "typed": {"passage", "question", "answer", "formula", "symbols"},
}


@dataclass(frozen=True)
class Card:
    id: str
    section: str
    passage: str
    form: Form
    front: Bilingual  # the question, or the text with its gaps
    back: Bilingual  # the answer; after a cloze, a remark or nothing
    typed: TypedAnswer | None = None

    def sides(self, lang: str) -> list[Text]:
        """What is asked, then what is revealed: for a cloze, its filled text and any remark."""
        front = self.front[lang]
        texts = cloze.sides(front.markdown) if self.form == "cloze" else [front.markdown]
        back = [self.back[lang]] if self.back else []
        return [*(replace(front, markdown=text) for text in texts), *back]

    @property
    def wordings(self) -> list[Bilingual]:
        """All that is shown of the card, for the content check."""
        rows = zip(*map(self.sides, self.front), strict=True)
        return [dict(zip(self.front, row, strict=True)) for row in rows]


def read_cards(file: Text) -> Iterator[Card]:
    for card_id, table in entries(file):
        header = f"[{card_id}]"
        form: Form = "cloze" if "cloze" in table else "typed" if "formula" in table else "basic"
        if stray := sorted(table.keys() - KEYS[form]):
            raise file.quote(header).error(f"a {form} card takes no {stray[0]}")
        first, second = ("cloze", "remark") if form == "cloze" else ("question", "answer")
        front = bilingual(file, table, first, header)
        has_back = form != "cloze" or second in table
        back = bilingual(file, table, second, header) if has_back else {}
        typed = _read_typed(table, file.quote(header)) if form == "typed" else None
        yield Card(card_id, file.path.parent.name, table["passage"], form, front, back, typed)


def _read_typed(table: dict[str, Any], place: Text) -> TypedAnswer:
    formula, symbols = table["formula"], table.get("symbols", {})
    if not isinstance(formula, str):
        raise place.error('formula must be text, such as "log(mu)"')
    if not isinstance(symbols, dict) or not all(str(each) in DOMAINS for each in symbols.values()):
        raise place.error(f"symbols must give each name one of: {', '.join(DOMAINS)}")
    return TypedAnswer(formula, symbols)


def check_card(card: Card) -> Iterator[ContentError]:
    """What the checks of all prose leave out."""
    if card.id.startswith(OWN_PREFIX):
        yield card.front["en"].error(f"ids that begin with {OWN_PREFIX} are for learners' cards")
    if card.form == "cloze":
        yield from _check_gaps(card.front)
    if card.typed:
        yield from _check_typed(card, card.typed)


def _check_gaps(texts: Bilingual) -> Iterator[ContentError]:
    for text in texts.values():
        if not cloze.has_sound_gaps(text.markdown):
            yield text.error("a cloze needs gaps, each [[closed]] and not half in a formula")
        elif "**" in text.markdown:
            yield text.error("in a cloze, bold is kept for the gaps")
    if len({len(cloze.GAP.findall(text.markdown)) for text in texts.values()}) > 1:
        yield texts["he"].error("the two languages have different numbers of gaps")


def _check_typed(card: Card, typed: TypedAnswer) -> Iterator[ContentError]:
    question, answer = card.front["en"], card.back["en"]
    try:
        typed.check()
    except Unreadable as error:
        yield question.error(f"the formula cannot be marked: {error.reason.code}")
        return
    asked = [Source.of(found.formula.tex).text for found in find_formulas(question.markdown)]
    for name in typed.symbols:
        if not any(map(spellings(name).search, asked)):
            yield question.error(f"the question does not name the symbol {name}")
    shown = find_formulas(answer.markdown)
    if not shown or typed.mark(shown[0].formula.tex).verdict != "equal":
        yield answer.error(f"the answer's first formula is not marked equal to {typed.formula}")
