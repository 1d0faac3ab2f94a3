"""Cards that a learner writes. Their text is checked before it is saved, and never trusted."""

from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from study.course import cloze
from study.course.cards import Form
from study.course.typed import TypedAnswer, own_answer
from study.marking import Reason, Unreadable
from study.typeset import Formula, own_text, typed_formula

LONGEST_SIDE = 2000
MOST_OWN_CARDS = 10_000


@dataclass(frozen=True)
class OwnCard:
    id: str
    section: str | None = None
    form: Form = "basic"
    front: str = ""  # the question, or the text with its gaps
    back: str = ""  # the answer, a remark after a cloze, or the formula to type

    @property
    def typed(self) -> TypedAnswer | None:
        try:
            return own_answer(self.back) if self.form == "typed" else None
        except Unreadable:  # an imported card may never have been checked
            return None

    def problems(self) -> dict[str, Reason]:
        """What keeps the card from being saved, by side."""
        found = {}
        for side, check in (("front", self._check_front), ("back", self._check_back)):
            try:
                if (length := len(getattr(self, side))) > LONGEST_SIDE:
                    raise Unreadable("card_long", length=length, limit=LONGEST_SIDE)
                check()
            except Unreadable as error:
                found[side] = error.reason
        return found

    def _check_front(self) -> None:
        text = own_text.cleaned(self.front)
        if not text:
            raise Unreadable("card_no_front")
        if self.form == "cloze" and not cloze.has_sound_gaps(text):
            raise Unreadable("card_gaps", example="[[…]]")
        for side in self.fronts():
            own_text.check_formulas(side)

    def _check_back(self) -> None:
        text = own_text.cleaned(self.back)
        if not text and self.form != "cloze":
            raise Unreadable("card_no_back")
        if self.form == "typed":
            own_answer(self.back)
        else:
            own_text.check_formulas(text)

    def fronts(self) -> tuple[str, ...]:
        text = own_text.cleaned(self.front)
        return cloze.sides(text, own_text.HIGHLIGHT) if self.form == "cloze" else (text,)


@lru_cache(maxsize=512)
def typeset_sides(card: OwnCard, lang: str) -> list[Markup]:
    """What is asked, and then what is revealed, as for a card of the course."""
    sides = [own_text.write(text, lang) for text in card.fronts()]
    if typed := card.typed:
        return [*sides, typed_formula(Formula(typed.tex, display=True))]
    return [*sides, own_text.write(own_text.cleaned(card.back), lang)]
