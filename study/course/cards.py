"""The course's flashcards, in their three forms. docs/cards.md describes cards.toml."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from study.course import cloze
from study.course.text import Bilingual, ContentError, Text, bilingual, entries

Form = Literal["basic", "cloze", "typed"]


@dataclass(frozen=True)
class Card:
    id: str
    section: str
    passage: str
    form: Form
    front: Bilingual  # the question, or the text with its gaps
    back: Bilingual  # the answer; after a cloze, a remark or nothing

    @property
    def question(self) -> Bilingual:
        if self.form != "cloze":
            return self.front
        return {
            lang: replace(t, markdown=cloze.blanked(t.markdown)) for lang, t in self.front.items()
        }

    @property
    def answer(self) -> Bilingual:
        return self.back

    @property
    def wordings(self) -> list[Mapping[str, Text]]:
        """All that is shown of the card, for the content check."""
        return [self.question, self.back]


def read_cards(file: Text) -> Iterator[Card]:
    for card_id, card in entries(file):
        front, back = (bilingual(file, card, key, f"[{card_id}]") for key in ("question", "answer"))
        yield Card(card_id, file.path.parent.name, card["passage"], "basic", front, back)


def check_card(card: Card) -> Iterator[ContentError]:
    if card.id.startswith("own-"):
        yield card.front["en"].error("ids that begin with own- are kept for learners' own cards")
