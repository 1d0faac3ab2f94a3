"""Marks a set of answers to an exercise's parts, carrying the learner's own values forward."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from study.marking import (
    Comparison,
    Reason,
    Tex,
    Unreadable,
    compare_formulas,
    models,
    r_calls,
    read_number,
)
from study.marking.answer_box import split_working
from study.marking.habits import undecorated, with_fractions, without_zero
from study.marking.number_parts import followed, judge
from study.marking.parts import (
    CallPart,
    ChoicePart,
    ChoicesPart,
    ExplainPart,
    FormulaPart,
    ModelPart,
    NumberPart,
    Part,
    TablePart,
    TypedPart,
)
from study.notation.parser import formula_readings
from study.notation.tex import to_tex
from study.notation.vocabulary import Vocabulary

Verdict = Literal[
    "right",
    "follows",  # from an earlier wrong answer, and so earns its marks
    "wrong",
    "self_marked",
    # The rest are not yet a try.
    "more_figures",
    "unreadable",
    "unfinished",  # a table with blank cells and no wrong one
    "to_self_mark",
]
NO_POINT = "none"  # ticked when an explanation made none of the marking points
# None if the typed text means the same as the given one, and else how it differs.
Comparer = Callable[[str], "Reason | Literal['differs'] | None"]


@dataclass(frozen=True)
class MarkedPart:
    verdict: Verdict
    marks: int = 0
    slip: str | None = None
    reason: Reason | None = None
    cells: Mapping[str, "MarkedPart"] = field(default_factory=dict)

    @property
    def slips(self) -> list[str]:
        """A table can hold several."""
        found = (marked.slip for marked in (self, *self.cells.values()))
        return [slip for slip in dict.fromkeys(found) if slip]

    @property
    def is_a_try(self) -> bool:
        return self.verdict in ("right", "follows", "wrong", "self_marked")


def mark_parts(
    parts: Sequence[Part], answers: Mapping[str, str], final: bool = False
) -> dict[str, MarkedPart]:
    """A verdict for each part that has an answer; blank parts are left unmarked.

    If the answers are `final`, more figures cannot be asked for, so a coarse rounding is accepted.
    """
    script = _Script(parts, answers, final)
    with np.errstate(all="ignore"):  # a route may be given any number at all
        return {part.id: marked for part in parts if (marked := script.mark(part))}


def formula_tex(text: str, symbols: Mapping[str, str]) -> Tex:
    """A typed formula as it is read, without its label. Raises `Unreadable`."""
    return _formula_tex(text, tuple(symbols))


@lru_cache(maxsize=2048)
def _formula_tex(text: str, symbols: tuple[str, ...]) -> Tex:
    return to_tex(next(formula_readings(split_working(text)[-1], Vocabulary(symbols))))


def symbols_of(parts: Sequence[Part]) -> dict[str, Tex]:
    domains = _domains(parts)
    return {name: formula_tex(name, domains) for name in domains}


def read_as(part: Part, text: str) -> Tex | None:
    """How a box's text is understood, to show back while it is typed."""
    try:
        if isinstance(part, FormulaPart):
            return formula_tex(_as_meant(part, text, part.symbols), part.symbols)
        return read_number(text).tex if isinstance(part, NumberPart) else None
    except Unreadable:
        return None


def _as_meant(part: FormulaPart, text: str, symbols: Mapping[str, str]) -> str:
    bare = undecorated(text, symbols)
    return bare if part.answer == "0" else without_zero(bare)


def _domains(parts: Sequence[Part]) -> dict[str, str]:
    formulas = (part for part in parts if isinstance(part, FormulaPart))
    return {name: domain for part in formulas for name, domain in part.symbols.items()}


class _Script:
    """One set of answers, marked in order."""

    def __init__(self, parts: Sequence[Part], answers: Mapping[str, str], final: bool) -> None:
        self.final = final
        self.answers = answers
        self.symbols = _domains(parts)
        self.earlier: dict[str, Any] = {}
        self.slipped = False

    def mark(self, part: Part) -> MarkedPart | None:
        if isinstance(part, TablePart):
            return self._table(part)
        if isinstance(part, NumberPart | TypedPart):
            self._carry(part, part.answer)
        if not (text := self.answers.get(part.id, "").strip()):
            return None
        try:
            marked = self._marked(part, text)
        except Unreadable as error:
            return MarkedPart("unreadable", reason=error.reason)
        self.slipped |= bool(marked and marked.verdict in ("wrong", "more_figures"))
        return marked

    def _marked(self, part: Part, text: str) -> MarkedPart | None:
        match part:
            case NumberPart():
                return self._number(part, text)
            case ChoicePart() if text in part.options:
                return self._typed(part, text, lambda option: None if option == text else "differs")
            case FormulaPart():
                text = _as_meant(part, text, self.symbols)
                comparer = self._formula(part, text)
                return self._typed(part, split_working(text)[-1].text, comparer)
            case ModelPart():
                return self._typed(part, text, _model(part, text))
            case CallPart():
                return self._typed(part, text, _call(part, text))
            case ChoicesPart():
                return _choices(part, set(text.split()))
            case ExplainPart():
                return _explanation(part, set(self.answers.get(part.ticks, "").split()))
        return None

    def _carry(self, part: Part, answer: object) -> None:
        self.earlier[part.id] = f"({answer})" if isinstance(part, FormulaPart) else answer

    def _followed(self, part: Part) -> MarkedPart:
        return MarkedPart("follows" if self.slipped else "right", part.marks)

    def _number(self, part: NumberPart, text: str) -> MarkedPart:
        typed = read_number(text)
        direct = [judge(part, typed, value) for value in (part.answer, *part.also_right)]
        own = [judge(part, typed, value) for value in followed(part, self.earlier)]
        self._carry(part, typed.meant(part.answer).value)
        if "right" in direct:
            return MarkedPart("right", part.marks)
        if "right" in own:
            return self._followed(part)
        known = [*part.slips.items(), *(("rounded_early", value) for value in part.rounded_early)]
        if slips := {slip for slip, value in known if judge(part, typed, value) == "right"}:
            return MarkedPart("wrong", slip=slips.pop() if len(slips) == 1 else None)
        if "more_figures" in direct + own:
            return MarkedPart("more_figures", part.marks if self.final else 0)
        return MarkedPart("wrong")

    def _table(self, part: TablePart) -> MarkedPart | None:
        cells = {cell.id: marked for cell in part.cells if (marked := self.mark(cell))}
        if not cells:
            return None
        earned = sum(marked.marks for marked in cells.values())
        marks = part.marks * earned // sum(cell.marks for cell in part.cells)
        slip = next((marked.slip for marked in cells.values() if marked.slip), None)
        reason = next((marked.reason for marked in cells.values() if marked.reason), None)
        verdicts = {marked.verdict for marked in cells.values()}
        if len(cells) < len(part.cells):
            verdicts.add("unfinished")
        worst_first = ("wrong", "unreadable", "more_figures", "unfinished", "follows", "right")
        return MarkedPart(min(verdicts, key=worst_first.index), marks, slip, reason, cells)

    def _typed(self, part: TypedPart, text: str, differs_from: Comparer) -> MarkedPart:
        own = list(self._routes(part))
        difference = differs_from(part.answer)
        self._carry(part, text)
        if not difference or not all(map(differs_from, part.also_right)):
            return MarkedPart("right", part.marks)
        if not all(map(differs_from, own)):
            return self._followed(part)
        for slip, wrong in part.slips.items():
            if not differs_from(wrong):
                return MarkedPart("wrong", slip=slip)
        return MarkedPart("wrong", reason=difference if isinstance(difference, Reason) else None)

    def _routes(self, part: TypedPart) -> Iterator[str]:
        for route in part.routes:
            try:
                yield route(self.earlier)
            except (ArithmeticError, ValueError, LookupError):
                continue

    def _formula(self, part: FormulaPart, text: str) -> Comparer:
        own, every = _formulas(text, part.symbols), _formulas(text, self.symbols)
        first = _compared(part.answer, text, tuple(part.symbols.items()))
        if first.verdict != "unreadable" or not first.reason:
            return own
        if compare_formulas(part.answer, text, self.symbols).verdict == "unreadable":
            raise Unreadable(first.reason.code, **first.reason.values)
        if all(map(every, part.slips.values())):  # a slip may be to use another part's symbols
            raise Unreadable("wrong_symbols", symbols=Vocabulary(tuple(part.symbols)).tex)
        return every


@lru_cache(maxsize=2048)  # every part is marked again whenever one of them is answered
def _compared(formula: str, text: str, symbols: tuple[tuple[str, str], ...]) -> Comparison:
    return compare_formulas(formula, text, dict(symbols))


def _formulas(text: str, symbols: Mapping[str, str]) -> Comparer:
    def differs_from(formula: str) -> Reason | Literal["differs"] | None:
        try:
            found = _compared(formula, text, tuple(symbols.items()))
            if found.verdict == "different" and (exact := with_fractions(text)) != text:
                as_fractions = _compared(formula, exact, tuple(symbols.items()))
                found = as_fractions if as_fractions.verdict == "equal" else found
        except ValueError:  # the formula is in other symbols
            return "differs"
        return None if found.verdict == "equal" else found.reason or "differs"

    return differs_from


def _model(part: ModelPart, text: str) -> Comparer:
    def specified(formula: str) -> models.Specified:
        in_r = models.as_on_paper(formula, part.answer, part.columns)
        return models.specify(models.parse(in_r, part.columns), part.columns)

    typed = specified(r_calls.formula_in(text))
    return lambda formula: specified(formula).difference(typed)


def _call(part: CallPart, text: str) -> Comparer:
    workspace = r_calls.Workspace(part.columns, part.fits)
    typed = workspace.read(text)
    return lambda call: r_calls.difference(workspace.read(call), typed)


def _choices(part: ChoicesPart, ticked: set[str]) -> MarkedPart:
    if not (errors := (ticked & set(part.options)) ^ set(part.answer)):
        return MarkedPart("right", part.marks)
    slip = next((slip for slip, option in part.slips.items() if option in errors), None)
    marks = max(part.marks - len(errors), 0) if ticked & set(part.answer) else 0
    return MarkedPart("wrong", marks, slip, Reason("choices_off", {"count": len(errors)}))


def _explanation(part: ExplainPart, ticked: set[str]) -> MarkedPart:
    if not ticked & {*part.points, NO_POINT}:
        return MarkedPart("to_self_mark")
    return MarkedPart("self_marked", min(len(ticked & set(part.points)), part.marks))
