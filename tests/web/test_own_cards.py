"""Typed cards, the learner's own cards and the list of all cards, through plain forms."""

import re
from datetime import timedelta
from html import unescape

import pytest

from study import course
from study.course.own_cards import OwnCard
from study.learner.database import SOLE_LEARNER
from study.learner.own_cards import save_own_card
from study.web import own_cards

NEW = "/en/cards/own/new"


def send(client, path=NEW, **changes):
    fields = {"token": "t", "form": "basic", "front": "Why?", "back": "Because.", "section": ""}
    return client.post(path, data=fields | changes)


def listed(client, query="state=own"):
    return re.findall('<li id="card-(.*?)"', client.get(f"/en/cards/browse?{query}").text)


def grade(client, card_id, value):
    client.post("/en/cards", data={"card": card_id, "version": 0, "grade": value})


@pytest.mark.parametrize(
    ("answer", "suggested", "words"),
    [
        ("ln mu - ln(1-mu)", "3", "I read this as"),
        ("log(mu)", "1", "your formula gives"),
        ("log(mu/(1-mu)", None, "never closed"),
        (r"\def\log{<b>}", None, "does not count as a mistake"),
        ("mu+" * 400, None, "limit"),
    ],
)
def test_a_typed_answer_gets_a_suggested_grade_unless_unreadable(client, answer, suggested, words):
    page = client.post("/en/cards/check/binomial-theta", data={"answer": answer}).text
    assert re.findall(r'data-grade="(\d)"', page) == list(suggested or "")
    assert words in page and "<b>" not in page and f'value="{answer}"' in unescape(page)
    assert ("Reread" in page) == bool(suggested)
    assert "binomial-theta" in listed(client, "state=new&q=binomial+natural")


def test_reading_an_answer_gives_nothing_away(client):
    page = client.post("/en/cards/check/poisson-b", data={"answer": "theta", "do": "read"}).text
    assert "I read this as" in page and "verdict wrong" not in page and "Reread" not in page
    assert client.post("/en/cards/check/family-form").status_code == 404


def test_a_form_sent_twice_makes_one_card_and_with_new_text_another(client):
    assert send(client).status_code == send(client).status_code == 303
    assert len(listed(client)) == 1
    send(client, front="How?")
    assert len(listed(client)) == 2


def test_a_card_is_drilled_edited_with_its_history_and_deleted(client, clock):
    send(client, section="14", form="typed", back="muhat^2")
    (card_id,) = listed(client, "state=own&section=14")
    check = client.post(f"/he/cards/check/{card_id}", data={"answer": "μ̂ μ̂"})
    assert 'data-grade="3"' in check.text
    grade(client, card_id, 3)
    send(client, f"/en/cards/own/{card_id}", form="cloze", front="A [[gap]] here", back="")
    assert listed(client, "section=none") == [card_id]
    assert "Due in 2 days" in client.get("/en/cards/browse?state=own").text
    clock.time += timedelta(days=2)
    question = re.search('"prose question.*', client.get("/en/cards").text)[0]
    assert "[…]" in question and ">gap<" not in question

    client.post(f"/en/cards/own/{card_id}/delete")
    assert listed(client) == [] and card_id not in client.get("/en/cards").text
    assert client.get(f"/en/cards/own/{card_id}").status_code == 404
    send(client, f"/en/cards/own/{card_id}")  # from a tab that was still open
    assert listed(client, "state=due") == [card_id]


@pytest.mark.parametrize("lang", ["en", "he"])
@pytest.mark.parametrize(
    "changes",
    [
        {"front": " "},
        {"back": ""},
        {"back": "x" * 2001},
        {"back": r"$\def\x{1}$"},
        {"back": r"$\frac{1}$"},
        {"back": "$x$ " * 31},
        {"form": "cloze"},
        {"form": "cloze", "front": r"$\frac{[[a}{b]]$"},
        {"form": "typed", "back": "</textarea>"},
        {"form": "typed", "back": "Poisson"},
        {"form": "typed", "back": "a b c d f g h i j k l m n"},
    ],
)
def test_a_faulty_card_is_explained_and_what_was_typed_is_kept(client, lang, changes):
    page = send(client, f"/{lang}/cards/own/new", **changes).text
    (message,) = re.findall('class="problem".*?<span>(.*)</span></p>', page)
    assert "card_" not in message and bool(re.search("[א-ת]", message)) == (lang == "he")
    boxes = dict(re.findall('(?s)<textarea id="(\\w+)".*?>(.*?)</textarea>', page))
    assert unescape(boxes["back"]) == changes.get("back", "Because.").strip()
    assert listed(client) == []


def test_the_longest_card_is_kept_whole_whatever_its_line_ends(client):
    assert send(client, back="x\r\n" * 999 + "yz").status_code == 303
    assert "x\nyz</textarea>" in client.get(f"/en/cards/own/{listed(client)[0]}").text


def test_a_preview_saves_nothing(client):
    page = send(client, do="preview", front=r"$\hat\beta \sim N(0,1)$", back="").text
    assert "<mjx-container" in page and "verdict unreadable" not in page and listed(client) == []


def test_at_the_limit_a_card_can_be_edited_but_not_added(client, monkeypatch):
    monkeypatch.setattr(own_cards, "MOST_OWN_CARDS", 1)
    send(client)
    assert "reached the limit" in send(client, front="Another").text
    assert send(client, f"/en/cards/own/{listed(client)[0]}", front="Edited").status_code == 303


def test_a_card_of_the_course_cannot_be_overwritten_and_the_way_back_stays_here(client):
    assert send(client, "/en/cards/own/poisson-b").status_code == 404
    assert send(client, section="99").status_code == send(client, form="x").status_code == 400
    send(client)
    path = f"/he/cards/own/{listed(client)[0]}?next="
    assert send(client, path + "//example.org/cards").location == "/he/cards/browse?state=own"
    assert send(client, path + "/en/cards?section=1").location == "/he/cards?section=1"


def test_an_imported_card_that_was_never_checked_still_shows(client, database, clock):
    with database.transaction(SOLE_LEARNER, write=True) as records:
        save_own_card(records, OwnCard("own-a", "99", "typed", r"$\def\a{b}$", "(("), clock())
        save_own_card(records, OwnCard("own-b", None, "cloze", "[[", ""), clock())
        save_own_card(records, OwnCard("poisson-b", None, "basic", "An impostor", "x"), clock())
    assert sorted(listed(client, "section=none")) == ["own-a", "own-b"]
    assert send(client, "/en/cards/own/own-a").status_code == 303
    assert client.get("/en/cards/anki").status_code == 200


def test_the_pages_of_the_list_hold_each_card_once(client):
    pages = [listed(client, f"section=5&page={page}") for page in (1, 2)]
    assert [*pages[0], *pages[1]] == [card.id for card in course.load().sections["5"].cards]
    assert listed(client, "section=5&page=99") == pages[1]
    assert listed(client, "section=5&page=x") == pages[0]
    assert "No cards match" in client.get("/en/cards/browse?q=zzz").text


def test_the_list_follows_reviews_and_suspension(client, clock):
    grade(client, "poisson-b", 3)
    assert listed(client, "state=due") == [] and "poisson-b" not in listed(
        client, "state=new&q=poisson"
    )
    assert 'datetime="2027-03-03"' in client.get("/en/cards/browse?q=poisson").text
    clock.time += timedelta(days=2)
    assert listed(client, "state=due") == ["poisson-b"]
    client.post("/en/cards/suspend", data={"card": "poisson-b", "suspended": 1})
    assert (listed(client, "state=due"), listed(client, "state=suspended")) == ([], ["poisson-b"])
