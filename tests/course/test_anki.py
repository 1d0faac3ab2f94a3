"""The exported deck, imported by Anki's own library."""

import re
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

from study import cli, course
from study.course.anki import anki_package
from study.course.cloze import GAP
from study.course.own_cards import OwnCard
from study.learner.database import SOLE_LEARNER
from study.learner.own_cards import save_own_card
from study.typeset import find_formulas

NOW = datetime(2026, 3, 1, tzinfo=UTC)
OWN = [
    OwnCard("own-a", "1", "basic", r"מהו $\hat\beta$?", "<b>x</b> [sound:a.mp3] {{c2::y}} [latex]"),
    OwnCard("own-b", None, "cloze", r"[[stats::glm{}]] fits $e^[[\frac{1}{x^{2}}]]$ {{c2::y}}"),
    OwnCard("own-c", "99", "typed", "The odds?", "mu/(1-mu)"),
]


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture
def take_in(anki, tmp_path):
    def run(package):
        (tmp_path / "deck.apkg").write_bytes(package)
        anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg")))
        return sorted(map(anki.get_card, anki.find_cards("")), key=lambda card: card.id)

    return run


@pytest.fixture
def command(monkeypatch, tmp_path):
    def run(name):
        words = ["anki", str(tmp_path / name), "--lang", "he", "--data-dir", str(tmp_path / "data")]
        monkeypatch.setattr(sys, "argv", ["glm-study", *words])
        cli.main()

    return run


def text_of(html):
    return unescape(re.sub("(?s)<style>.*?</style>|<[^>]*>", "", html))


def bare(tex):
    return re.sub(r"[\s{}]", "", tex)


@pytest.mark.parametrize("lang", ["en", "he"])
def test_every_card_arrives_with_its_words_formulas_and_gaps(take_in, lang):
    cards = course.load().cards.values()
    imported = take_in(anki_package(course.load(), [], lang, NOW))
    for card, theirs in zip(cards, imported, strict=True):
        question, answer = text_of(theirs.question()), text_of(theirs.answer())
        front = card.front[lang].markdown
        whole = GAP.sub(r"\1", front) + " " + (card.back[lang].markdown if card.back else "")
        assert f'dir="{"rtl" if lang == "he" else "ltr"}"' in theirs.question()
        assert all(word in answer for word in re.findall("[א-ת]+", whole)), card.id
        shown = [a or b for a, b in re.findall(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", answer)]
        for found, tex in zip(find_formulas(whole), shown, strict=False):
            assert bare(tex) == bare(found.formula.tex) and tex.count("{") == tex.count("}")
        assert len(shown) >= len(find_formulas(whole)) and "c1::" not in question + answer
        assert question.count("[...]") == len(GAP.findall(front)) * (card.form == "cloze")
        assert not re.search("[\ue000-\uf8ff\U000f0000-\U0010ffff]", answer)


def test_own_cards_arrive_as_text(take_in):
    imported = take_in(anki_package(course.load(), OWN, "en", NOW))
    assert len(imported) == len(course.load().cards) + len(OWN)
    basic, cloze, typed = sorted(imported, key=lambda card: card.due)[-3:]
    assert r"מהו \(\hat \beta\)?" in text_of(basic.question())
    assert OWN[0].back in text_of(basic.answer()) and not basic.answer_av_tags()
    assert bare(text_of(cloze.question())) == r"[...]fits\(e^[...]\)c2::y"
    assert text_of(cloze.answer()).startswith("stats::glm{} fits")
    assert r"\[\frac{\mu}{1 - \mu}\]" in typed.answer()


def test_a_second_import_applies_edits_and_keeps_the_history(anki, take_in):
    first = take_in(anki_package(course.load(), OWN, "he", NOW))
    (card_id,) = anki.find_cards('"The odds?"')
    anki.sched.set_due_date([card_id], "9")
    edited = [*OWN[:2], replace(OWN[2], front="The odds, again?", section="3")]
    second = take_in(anki_package(course.load(), edited, "he", NOW + timedelta(minutes=1)))
    assert [card.id for card in second] == [card.id for card in first]
    assert "again?" in anki.get_card(card_id).question() and anki.get_card(card_id).ivl


def test_the_other_language_is_a_deck_of_its_own_that_shares_the_learners_cards(take_in):
    take_in(anki_package(course.load(), OWN, "he", NOW))
    both = take_in(anki_package(course.load(), OWN, "en", NOW + timedelta(minutes=1)))
    assert len(both) == 2 * len(course.load().cards) + len(OWN)


def test_the_button_and_the_command_give_the_same_deck(
    client, database, take_in, tmp_path, command, capsys
):
    with database.transaction(SOLE_LEARNER, write=True) as records:
        save_own_card(records, OWN[0], NOW)
    download = client.get("/he/cards/anki")
    assert "glm-study-he.apkg" in download.headers["Content-Disposition"]
    assert len(take_in(download.data)) == len(course.load().cards) + 1
    command("mine.apkg")
    assert "your own: 1" in capsys.readouterr().out
    assert len(take_in((tmp_path / "mine.apkg").read_bytes())) == len(course.load().cards) + 1


@pytest.mark.parametrize(("name", "words"), [("a.txt", "in .apkg"), ("no/a.apkg", "Cannot write")])
def test_the_command_says_why_it_cannot_write(command, name, words):
    with pytest.raises(SystemExit, match=words):
        command(name)
