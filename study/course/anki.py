"""The cards as an Anki package. Ids are fixed, so that a later import updates and never doubles."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime
from html import escape
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

import genanki

from study.course import cloze
from study.course.cards import Card, Form
from study.course.model import Course
from study.course.own_cards import OwnCard
from study.typeset import Formula, own_text, render

NAME = "GLM Study"
STYLE = """\
.card { max-width: 40em; margin: 1em auto; font: 21px/1.6 serif; text-align: center; }
.cloze { color: #33489e; font-weight: bold; }
.nightMode .cloze { color: #a3b4ff; }
.passage { font: 14px sans-serif; opacity: 0.75; }
.unbroken { white-space: nowrap; }
.mirrored { display: inline-block; transform: scaleX(-1); }
"""
_PASSAGE = '<div class="passage">{{Passage}}</div>'

# Anki skips every note whose type has changed its fields, so these must stay as they are.
QUESTION = genanki.Model(
    1_874_302_611,
    f"{NAME} question",
    fields=[{"name": "Front"}, {"name": "Back"}, {"name": "Passage"}],
    templates=[
        {"name": "Card", "qfmt": "{{Front}}", "afmt": "{{Front}}<hr id=answer>{{Back}}" + _PASSAGE}
    ],
    css=STYLE,
)
CLOZE = genanki.Model(
    1_874_302_612,
    f"{NAME} cloze",
    fields=[{"name": "Text"}, {"name": "Remark"}, {"name": "Passage"}],
    templates=[
        {"name": "Cloze", "qfmt": "{{cloze:Text}}", "afmt": "{{cloze:Text}}{{Remark}}" + _PASSAGE}
    ],
    css=STYLE,
    model_type=genanki.Model.CLOZE,
)

# A gap's ends, until the text has been made safe from Anki's own marks.
_OPEN, _CLOSE = "\ue002", "\ue003"
_DIRECTIVE = re.compile(r"\[(?=sound:|anki:|/?latex\]|/?\$\$?\]|\[type:)", re.IGNORECASE)


def anki_package(course: Course, own: Sequence[OwnCard], lang: str, now: datetime) -> bytes:
    """Anki takes a note's new text only if it is dated later than the one it has."""
    with closing(sqlite3.connect(":memory:")) as collection:
        package = genanki.Package(list(_decks(course, own, lang)))
        # Not `write_to_file`, which leaves a copy of the cards in the temporary folder.
        package.write_to_db(
            collection.cursor(), now.timestamp(), count(int(now.timestamp() * 1000))
        )
        collection.commit()
        written = BytesIO()
        with ZipFile(written, "w", ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", collection.serialize())
            archive.writestr("media", "{}")
    return written.getvalue()


def _decks(course: Course, own: Sequence[OwnCard], lang: str) -> Iterator[genanki.Deck]:
    """A deck for each section, inside one that also holds the cards with no section."""
    top = f"{NAME} ({lang})"
    names = {
        section.id: f"{top}::{int(section.id):02} {section.title[lang].markdown}"
        for section in course.sections.values()
    }
    decks = {key: genanki.Deck(crc32(f"{top} {key}".encode()), name) for key, name in names.items()}
    unplaced = genanki.Deck(crc32(top.encode()), top)
    cards: list[Card | OwnCard] = [*course.cards.values(), *own]
    for place, card in enumerate(cards, 1):
        model = CLOZE if card.form == "cloze" else QUESTION
        if isinstance(card, Card):
            fields, guid = _course_fields(card, course, lang), (card.id, lang)
        else:
            fields, guid = _own_fields(card, lang), (card.id, "own")
        # A note cannot change its type, so a card that does becomes a new note.
        note = genanki.Note(model, fields, guid=genanki.guid_for(*guid, model.model_id), due=place)
        decks.get(card.section or "", unplaced).add_note(note)
    yield from (unplaced, *decks.values())


def _course_fields(card: Card, course: Course, lang: str) -> list[str]:
    front = _with_marked_gaps(card.front[lang].markdown, card.form)
    back = card.back[lang].markdown if card.back else ""
    passage = f"§{card.passage} {course.title_of(card.passage, lang).markdown}"
    return [_field(_from_markdown(text, lang), lang) for text in (front, back, passage)]


def _own_fields(card: OwnCard, lang: str) -> list[str]:
    front = _with_marked_gaps(own_text.cleaned(card.front), card.form)
    sides = [own_text.write(text, lang, _tex) for text in (front, own_text.cleaned(card.back))]
    back = _tex(Formula(typed.tex, display=True)) if (typed := card.typed) else sides[1]
    return [_field(sides[0], lang), _field(back, lang), ""]


def _with_marked_gaps(text: str, form: Form) -> str:
    gap = f"{_OPEN}%s{_CLOSE}"
    return cloze.with_gaps(text, gap, f"{{{gap}}}") if form == "cloze" else text


def _from_markdown(markdown: str, lang: str) -> str:
    """HTML in which the formulas are left for Anki to typeset."""
    markdown, formulas = own_text.lift_formulas(markdown, _tex)
    uncached = render.__wrapped__  # or an export would push the sections out of the cache
    return str(uncached(markdown, lang)).translate(formulas)


def _tex(formula: Formula) -> str:
    # Doubled braces would end a cloze, and doubled colons start its hint.
    tex = re.sub(rf"([{{}}:])(?=\1|{_CLOSE})", r"\1 ", escape(formula.tex, quote=False))
    opening, closing = (r"\[", r"\]") if formula.display else (r"\(", r"\)")
    return f'<span dir="ltr">{opening}{tex}{closing}</span>'


def _field(html: str, lang: str) -> str:
    """With its direction, and with no cloze or directive of Anki's but the gaps."""
    html = re.sub(rf"([{{}}:])(?=\1|{_CLOSE})", lambda sign: f"&#{ord(sign[0])};", str(html))
    html = _DIRECTIVE.sub("&#91;", html).replace(_OPEN, "{{c1::").replace(_CLOSE, "}}")
    return html and f'<div dir="{"rtl" if lang == "he" else "ltr"}" lang="{lang}">{html}</div>'
