"""The drill, the plan, Today and Progress, through their pages."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest

from study import course
from study.learner.tries import Try, record_tries

COURSE = course.load()
CARDS, PLAN = "/en/cards", "/en/plan"
EXERCISE = "/en/exercises/area-frequency"


def post(client, path, **data):
    return client.post(path, data=data, follow_redirects=True).text


def text(client, path):
    page = client.get(path)
    assert page.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.text)).split())


def showing(client, path=CARDS):
    """The fields of the card's form, or None if the drill is done."""
    fields = r'name="card" value="([^"]*)">\s*<[^>]*value="(\d+)">\s*<div class="grades"'
    found = re.search(fields, client.get(path).text)
    return found and {"card": found[1], "version": found[2]}


def tally(client, path=CARDS):
    found = re.search(r"Due: (\d+) · New: (\d+)", client.get(path).text)
    return tuple(map(int, found.groups())) if found else (0, 0)


def drill(client, path=CARDS, grade=3):
    shown = []
    while fields := showing(client, path):
        client.post(path, data=fields | {"grade": grade})
        shown.append(fields["card"])
    return shown


def next_step(client):
    page = client.get("/en/").text
    assert page.count("button primary") == 1
    return html.unescape(re.search(r'class="button primary[^"]*" href="(.*?)"', page)[1])


def cards_of(*passages):
    return [card.id for card in COURSE.cards.values() if card.passage in passages]


def test_today_follows_reading_and_cards(client, clock):
    assert next_step(client) == "/en/read/1/0"
    client.post("/en/read/1/1/place", data={"passage": "1.4"})
    post(client, CARDS, card="family-form", version=0, grade=3)
    assert next_step(client) == "/en/read/1/1#1.4"
    clock.time += timedelta(days=2)
    assert "1 card is due" in text(client, "/en/") and next_step(client) == CARDS
    assert "/en/read/1/1#" not in post(client, "/en/read/1/1/finish")


def test_new_cards_come_as_their_passage_is_reached_or_on_request(client):
    assert showing(client)["card"] == COURSE.sections["0"].cards[0].id
    client.post("/en/read/1/5/place", data={"passage": "5.2"})
    first = drill(client)
    assert first == cards_of("5", "5.1", "5.2")
    client.post("/en/read/1/5/finish")
    assert tally(client) == (0, 20 - len(first))
    drill(client)
    more = re.search(r'href="([^"]*)">Learn 10 new cards', client.get(CARDS).text)[1]
    assert [COURSE.cards[card].section for card in drill(client, more)] == ["5"] * 10


@pytest.mark.parametrize(
    "query", ["", "section=8", "chapter=2", "passage=8.3&early=1", "new=3", "all=1"]
)
def test_the_count_shown_is_the_number_of_cards_that_come(client, clock, query):
    drill(client, f"{CARDS}?passage=8.1")
    drill(client, f"{CARDS}?passage=8.3", grade=4)
    drill(client, f"{CARDS}?passage=12.1")
    post(client, PLAN, exam_day="2027-03-06", new_a_day=0)
    clock.time += timedelta(days=2)
    due, new = tally(client, f"{CARDS}?{query}")
    if not query:
        assert f"{due} cards are due" in text(client, "/en/")
        assert f"3 March: Due: {due} · New: {new}" in text(client, "/en/progress")
    assert 0 < due + new == len(set(drill(client, f"{CARDS}?{query}")))


def test_a_resent_grade_or_undo_counts_once(client):
    path = f"{CARDS}?section=8"
    first, (_, new) = showing(client, path), tally(client, path)
    for _ in range(2):
        post(client, path, **first, grade=1)
        assert tally(client, path) == (1, new - 1)
    post(client, path, card=first["card"], version=1, grade=3)
    for _ in range(2):
        post(client, path, card=first["card"], version=2, grade="undo")
        assert tally(client, path) == (1, new - 1)


def test_the_summary_counts_first_tries_and_names_what_to_reread(client):
    path = f"{CARDS}?passage=8.3"
    post(client, path, **showing(client, path), grade=1)
    count = len(drill(client, path))
    summary = text(client, path)
    assert f"You recalled {count - 1} of {count} at the first try" in summary
    assert re.search(r"Worth rereading: \W*8\.3", summary)


def test_suspending_moves_on_and_can_be_undone(client):
    card = showing(client)["card"]
    assert "Undo suspending" in post(client, f"{CARDS}/suspend", card=card, suspended=1)
    assert showing(client)["card"] != card
    back = {"card": card, "suspended": 0, "next": "/en/contents#x"}
    assert client.post(f"{CARDS}/suspend", data=back).location == "/en/contents#x"
    assert showing(client)["card"] == card
    assert client.post(f"{CARDS}/suspend", data=back | {"next": "//elsewhere"}).status_code == 400


def test_a_grade_for_a_card_that_is_gone_moves_on(client):
    assert "Show the answer" in post(client, CARDS, card="retired", version=0, grade=3)


@pytest.mark.parametrize(
    ("query", "status"), [("section=99", 404), ("passage=x", 404), ("new=-1", 400), ("new=²", 400)]
)
def test_an_impossible_drill_is_refused(client, query, status):
    assert client.get(f"{CARDS}?{query}").status_code == status


@pytest.mark.parametrize(
    ("graded", "turns"),
    [
        # Israel's clocks go forward on 26 March 2027, and back on 31 October, both at 02:00.
        (datetime(2027, 3, 25, 18, tzinfo=UTC), datetime(2027, 3, 26, 1, tzinfo=UTC)),
        (datetime(2027, 3, 24, 18, tzinfo=UTC), datetime(2027, 3, 25, 2, tzinfo=UTC)),
        (datetime(2027, 10, 30, 18, tzinfo=UTC), datetime(2027, 10, 31, 2, tzinfo=UTC)),
        (datetime(2027, 10, 29, 18, tzinfo=UTC), datetime(2027, 10, 30, 1, tzinfo=UTC)),
    ],
)
def test_the_day_turns_once_at_four_across_israels_clock_changes(client, clock, graded, turns):
    client.set_cookie("glm-study-zone", "Asia/Jerusalem")
    clock.time = graded
    post(client, CARDS, **showing(client), grade=2)  # due in a day
    for minutes in (181, 121, 61, 1, 0, -60):
        clock.time = turns - timedelta(minutes=minutes)
        assert tally(client)[0] == (minutes <= 0), minutes


def test_a_flight_west_does_not_bring_back_yesterday(client, clock):
    post(client, PLAN, new_a_day=2)
    client.set_cookie("glm-study-zone", "Asia/Jerusalem")
    clock.time = datetime(2027, 3, 2, 3, tzinfo=UTC)  # 05:00 there, and 1 March in New York
    post(client, CARDS, **showing(client), grade=2)
    post(client, CARDS, **showing(client), grade=1)
    client.set_cookie("glm-study-zone", "America/New_York")
    assert tally(client) == (1, 0)
    assert len(drill(client)) == 1
    clock.time = datetime(2027, 3, 3, 8, 59, tzinfo=UTC)
    assert tally(client) == (0, 0)
    clock.time += timedelta(minutes=1)
    assert tally(client) == (2, 2)


def test_a_flight_east_begins_the_next_day_early(client, clock):
    clock.time = datetime(2027, 3, 1, 20, tzinfo=UTC)
    post(client, CARDS, **showing(client), grade=2)
    client.set_cookie("glm-study-zone", "Asia/Tokyo")
    assert tally(client)[0] == 1


def test_a_slip_brings_its_cards_forward_and_queues_its_exercise(client, clock):
    drill(client, f"{CARDS}?section=8", grade=4)
    clock.time += timedelta(minutes=1)
    post(client, f"{EXERCISE}/0", beta_0="2.996")
    clock.time += timedelta(minutes=1)
    assert "Brought forward by a slip" in text(client, CARDS)
    assert [card for card in drill(client) if COURSE.cards[card].section == "8"] == cards_of("8.2")
    assert next_step(client) == EXERCISE and "A lost sign" in text(client, "/en/")
    assert "A lost sign Once" in text(client, "/en/progress")

    parts = COURSE.exercises["area-frequency"].pose(7).question.parts
    post(client, f"{EXERCISE}/7", **next(p for p in parts if p.id == "beta_0").own_answers)
    assert "A lost sign" not in text(client, "/en/")
    assert "A lost sign Put right" in text(client, "/en/progress")


def test_retired_slips_and_exercises_are_passed_over(client, clock, database):
    with database.transaction(1, write=True) as records:
        record_tries(records, "retired", 1, [Try("a", 0, 1, "lost_sign")], clock())
        record_tries(records, "area-frequency", 1, [Try("df", 0, 1, "retired")], clock())
    assert "None so far" in text(client, "/en/progress")
    assert next_step(client) == "/en/read/1/0" and tally(client)[0] == 0


def test_the_weakest_topic_offers_the_exercise_that_lost_marks(client):
    assert "Too early to tell" in text(client, "/en/progress")
    drill(client, f"{CARDS}?passage=1.1", grade=4)
    client.post("/en/read/1/1/finish")
    post(client, f"{EXERCISE}/5", df="77")
    for path in ("/en/", "/en/progress"):
        step = re.search('id="weakest".*?</section>', client.get(path).text, re.DOTALL)[0]
        assert "§8" in step and f'href="{EXERCISE}"' in step


def test_today_does_not_offer_one_exercise_twice(client):
    client.post("/en/read/1/0/finish")
    assert client.get("/en/").text.count('href="/en/exercises/define-a-glm"') == 1
    drill(client, f"{CARDS}?section=0", grade=4)
    post(client, f"{EXERCISE}/0", beta_0="2.996")
    post(client, f"{EXERCISE}/5", df="77")
    page = client.get("/en/").text
    assert "§8" in re.search('id="weakest".*?</section>', page, re.DOTALL)[0]
    assert page.count(f'href="{EXERCISE}"') == 1


def test_a_guided_derivation_is_work_to_carry_on_with_and_leads_to_the_free_one(client):
    path, task = "/en/derivations/poisson-family", COURSE.derivations["poisson-family"]
    post(client, f"{path}/guided", line=[*task.model_answer[:2]], do="draft")
    assert f'href="{path}/guided"' in client.get("/en/").text
    post(client, f"{path}/guided", line=[*task.model_answer])
    assert f'href="{path}"' in client.get("/en/").text


def test_a_mock_exam_is_the_next_step_until_it_is_handed_in(client, clock):
    marks = re.search(r'name="marks" value="(\d+)"', client.get("/en/exam").text)[1]
    post(client, "/en/exam", seed=12, marks=marks)
    assert next_step(client) == "/en/exam/12"
    clock.time += timedelta(days=1)
    assert "The time is up" in text(client, "/en/")
    post(client, "/en/exam/12")
    assert "Mock exam" not in text(client, "/en/")
    assert f"Monday 1 March 0 of {marks} marks" in text(client, "/en/progress")


def test_every_exercise_is_linked_from_the_contents_and_the_list(client):
    for path in ("/he/contents", "/he/exercises"):
        linked = re.findall(r'href="/he/exercises/([^"]+)"', client.get(path).text)
        assert linked == list(COURSE.exercises)


def test_the_plan_counts_down_through_a_day_off_the_exam_and_after(client, clock):
    drill(client, f"{CARDS}?passage=8.1")
    post(client, PLAN, exam_day="2027-03-09", weekday_off=[4, 5], first="2027-03-03")
    page = text(client, PLAN)
    assert "8 days to the exam, on Tuesday 9 March" in page and "Study days left 5" in page
    assert "1 March, 2 March, 4 March, 7 March, 8 March." in page
    for days, today, cards in [
        (2, "Today is a day off", "Review them now"),
        (5, "The exam is tomorrow", "after the exam"),
        (1, "The exam is today", "Good luck today"),
        (1, "Your exam date has passed", "Show the answer"),
    ]:
        clock.time += timedelta(days=days)
        assert today in text(client, "/en/") and cards in text(client, CARDS)
    assert "is saved" in post(client, PLAN, exam_day="2027-03-09", first="2027-03-03", remove=0)
    assert "2027-03-03" not in client.get(PLAN).text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"exam_day": "2027-02-30"}, "That is not a date"),
        ({"exam_day": "2027-02-28"}, "That day has passed"),
        ({"exam_day": "9999-12-31"}, "between the years 2000 and 2099"),
        ({"weekday_off": list(range(7))}, "at least one day of the week"),
        ({"first": "2027-04-02", "last": "2027-04-01"}, "cannot end before it begins"),
        ({"first": "2027-04-02", "last": "2029-04-01"}, "up to 366 days"),
        ({"first": "soon"}, "That is not a date"),
        ({"first": [f"2027-05-{day:02}" for day in range(1, 32)]}, "up to 30 breaks"),
        ({"new_a_day": "201"}, "from 0 to 200"),
        ({"new_a_day": "2.5"}, "from 0 to 200"),
    ],
)
def test_a_bad_plan_is_explained_kept_as_typed_and_not_saved(client, typed, message):
    form = {"exam_day": "2027-09-15", "new_a_day": "17"} | typed
    response = client.post(PLAN, data=form)
    assert response.status_code == 422 and message in response.text
    assert all(f'value="{each}"' in response.text for each in form.values() if type(each) is str)
    assert "No exam date is set" in text(client, PLAN)
