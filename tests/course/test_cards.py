"""The forms of the course's cards, and what the content check says of a faulty one."""

import json
from pathlib import Path

import pytest

from study import course
from study.course import cloze
from study.course.card_search import search_cards
from study.course.check import check_content
from study.course.own_cards import OwnCard

CARDS = r"""[gaps]
passage = "1"
cloze.en = 'The [[mean]] is $E[Y]=[[\mu]]$.'
cloze.he = 'זוהי [[התוחלת]] $E[Y]=[[\mu]]$.'

[typed]
passage = "1"
question.en = 'Square $\mu$.'
answer.en = '$V=\mu^2$'
question.he = 'העלו את $\mu$ בריבוע.'
answer.he = '$V=\mu^2$'
formula = "mu^2"
symbols = { mu = "positive" }
"""


def problems(root, cards):
    section = root / "1" / "1"
    section.mkdir(parents=True)
    (root / "1" / "chapter.toml").write_text('title.en = "A"\ntitle.he = "א"', "utf-8")
    for lang in ("en", "he"):
        (section / f"{lang}.md").write_text("# Title\n\nSummary.\n", "utf-8")
    (section / "cards.toml").write_text(cards, "utf-8")
    return check_content(root)


def test_sound_cards_pass_the_check(tmp_path):
    assert problems(tmp_path, CARDS) == []


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("[[mean]]", "[[mean", 3, "each [[closed]]"),
        ("[[mean]]", "mean", 4, "different numbers of gaps"),
        ("[[mean]]", "**a** [[mean]]", 3, "bold is kept"),
        (r"[[\mu]]$.'" + "\ncloze", r"[[\mu$.]]'" + "\ncloze", 3, "half in a formula"),
        (r"[[\mu]]", r"[[\nomu]]", 3, "Undefined control sequence"),
        (r"[[\mu]]$.'" + "\ncloze", r"[[\eta]]$.'" + "\ncloze", 3, "only in the 'en' text"),
        ("cloze.he", "answer.he", 1, "a cloze card takes no answer"),
        ('formula = "mu^2"\n', "", 6, "a basic card takes no symbols"),
        ('"mu^2"', '"mu^3"', 9, "not marked equal"),
        ('"mu^2"', '"1/2mu"', 8, "ambiguous"),
        ('"mu^2"', '"log(-mu)"', 8, "no_value"),
        ('"mu^2"', '"x"', 8, "unknown_name"),
        ('"mu^2"', "2", 6, "must be text"),
        ('"positive"', '"big"', 6, "one of: positive"),
        ('"positive"', '"positive", n = "count"', 8, "does not name the symbol n"),
        ("[gaps]", "[own-gaps]", 3, "learners' cards"),
    ],
)
def test_a_faulty_card_is_reported_at_its_line(tmp_path, old, new, line, words):
    found = problems(tmp_path, CARDS.replace(old, new))
    assert any(f"cards.toml:{line}: " in each and words in each for each in found), found


def test_no_released_id_has_gone():
    released = json.loads(Path(__file__).with_name("released_cards.json").read_text("utf-8"))
    assert set(released) <= course.load().cards.keys()


def test_a_gap_may_end_in_a_bracket_or_hold_a_formula():
    blank, filled = cloze.sides(r"$x=[[E[Y]]]$ is [[about $\mu$]]")
    assert blank == r"$x={\boxed{\;?\;}}$ is **[…]**"
    assert filled == r"$x={\boxed{E[Y]}}$ is **about $\mu$**"


@pytest.mark.parametrize(
    ("query", "card_id"),
    [
        ("Poisson natural", "poisson-theta"),
        ("פואסון הטבעי", "poisson-theta"),
        ("poisson ובפרמטר", "poisson-theta"),
        ("θ poiss", "poisson-theta"),
        ("generalized", "history-nelder-wedderburn"),
        ("Pearson's", "residual-kinds-agree"),
        ("שָׁאֵרִית", "residual-pearson-poisson"),
        ("over-dispersion", "overdispersion-ignored"),
        ("A*B", "formula-star"),
        ("1.96", "coefficient-interval"),
    ],
)
def test_a_card_is_found_in_either_language(query, card_id):
    found = search_cards(course.load().cards.values(), query)
    assert card_id in [card.id for card in found] and len(found) < 60


def test_a_search_needs_every_word_and_matches_from_a_words_start():
    cards = [OwnCard("own-a", front="theta", back="50%"), OwnCard("own-b", front="eta", back="x")]
    assert search_cards(cards, "eta") == cards[1:]
    assert search_cards(cards, "%") == cards[:1]
    assert search_cards(cards, "eta 50") == []
    assert search_cards(cards, " ") == cards
