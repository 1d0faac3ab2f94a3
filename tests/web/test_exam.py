import re
from dataclasses import asdict
from datetime import timedelta

import pytest
from sqlalchemy import select

from study import course, web
from study.exam.paper import Item
from study.learner.exams import Exam, load_exam, load_exams, save_exam
from study.learner.tables.work import tries

COURSE = course.load()
FREQUENCY = Item("exercise", "area-frequency", 10, 77, {"N": [30, 90], "E": [600, 1000]})
PAPER = [[Item("derivation", "poisson-family", 5), FREQUENCY], [FREQUENCY]]
EXAM, FIRST, SECOND = "/en/exam/9", "/en/exam/9/1", "/en/exam/9/2"
REWRITE = "log(f) = y log(mu) - mu - log(y!)"


@pytest.fixture
def sitting(database, clock):
    def stored():
        with database.transaction(1) as records:
            return load_exam(records, 9)

    paper = [[*map(asdict, items)] for items in PAPER]
    with database.transaction(1, write=True) as records:
        save_exam(records, Exam(9, "en", paper, {}, 25, clock()), clock())
    return stored


def test_starting_twice_starts_one_exam_in_english(client, database):
    for _ in range(2):
        page = client.post("/he/exam", data={"seed": 4, "marks": 25}, follow_redirects=True).text
    with database.transaction(1) as records:
        assert [(each.seed, each.language) for each in load_exams(records)] == [(4, "en")]
    assert 'data-seconds="3000"' in page and 'lang="en" dir="ltr"' in page
    assert client.post("/en/exam", data={"seed": 5, "marks": 7}).status_code == 400


def test_the_clock_and_the_answers_survive_a_restart(client, sitting, database, clock):
    client.post(FIRST, data={"1.0.lines": f"{REWRITE}\r\ntheta = mu", "1.1.df": "1"})
    client.post(SECOND, data={"2.0.beta_0": "ln(0.05)"})
    clock.time += timedelta(minutes=20)
    restarted = web.create_app(COURSE, database, clock).test_client()
    page = restarted.get(FIRST).text
    assert 'data-seconds="1800"' in page and f"{REWRITE}\ntheta = mu" in page
    assert 'value="ln(0.05)"' in restarted.get(SECOND).text


def test_nothing_is_marked_until_the_end(client, sitting):
    def shape(**typed):
        page = client.post(FIRST, data=typed, headers={"X-Fragment": "1"}).text
        return re.findall(r'class="((?:verdict|seal|feedback)[^"]*)"', page)

    assert shape(**{"1.0.lines": "theta = mu", "1.1.df": "0", "1.1.beta_0": "-2.996"}) == []
    assert shape(**{"1.1.df": "1 +"}) == ["verdict unreadable"]
    assert client.get(f"{EXAM}/solutions").status_code == 302
    assert "Worked solution" not in client.get(f"{EXAM}/paper").text
    assert client.post(f"{FIRST}/marks").status_code == 400
    assert sitting().marks is None


def test_handing_in_gives_marks_slips_solutions_and_what_to_study(client, sitting, database):
    answers = {"1.1.rural_rate": "20", "1.1.beta_0": "ln(20)", "1.1.df": "1"}
    client.post(FIRST, data={"1.0.lines": REWRITE, **answers})
    for _ in range(2):
        page = client.post(EXAM, follow_redirects=True).text
    assert "3 of 25 marks" in page and "A rate upside down" in page
    assert "/en/exercises/area-frequency" in page
    review = client.get(FIRST).text
    assert "follows from your earlier" in review and "Model answer" in review
    assert client.get(f"{EXAM}/solutions").text.count("Worked solution") == 2
    with database.transaction(1) as records:
        made = records.connection.execute(select(tries.c.part_id, tries.c.marks, tries.c.number))
        assert sorted(made) == [("beta_0", 1, 1), ("df", 1, 1), ("rural_rate", 0, 1)]


def test_a_step_that_the_checker_missed_is_claimed_apart(client, sitting):
    client.post(FIRST, data={"1.0.lines": REWRITE})
    client.post(EXAM)
    steps = [milestone.id for milestone in COURSE.derivations["poisson-family"].milestones]
    client.post(f"{FIRST}/marks", data={"1.0.claim": steps[:2], "1.1.df": "1"})
    assert (sitting().marks, sitting().self_marks) == (1, 1)


@pytest.mark.parametrize("closed_by", ["the clock", "handing in"])
def test_a_late_answer_is_kept_but_not_marked(client, sitting, clock, closed_by):
    client.post(SECOND, data={"2.0.df": "1"})
    if closed_by == "the clock":
        clock.time += timedelta(hours=3)
        assert "Time is up" in client.get(SECOND, follow_redirects=True).text
    else:
        client.post(EXAM)
    late = {"2.0.df": "1", "2.0.relativity": "1.800"}
    assert "is closed" in client.post(SECOND, data=late, headers={"X-Fragment": "1"}).text
    client.post(EXAM)
    assert sitting().marks == 1
    assert sitting().finished_at - sitting().started_at <= timedelta(minutes=50)
    assert "1.800" in client.get(SECOND).text


def test_a_tab_that_has_fallen_behind_erases_nothing(client, sitting):
    seen = re.search('name="seen" value="(.*?)"', client.get(SECOND).text)[1]
    client.post(SECOND, data={"seen": seen, "2.0.df": "1"})
    client.post(SECOND, data={"seen": seen, "2.0.beta_0": "-3"})
    assert sitting().answers == {"2.0.df": "1", "2.0.beta_0": "-3"}


def test_a_tab_that_has_fallen_behind_erases_no_line_of_a_derivation(client, sitting):
    seen = re.search('name="seen" value="(.*?)"', client.get(FIRST).text)[1]
    client.post(FIRST, data={"seen": seen, "1.0.lines": f"{REWRITE}\ntheta = log(mu)"})
    client.post(FIRST, data={"seen": seen, "1.0.lines": "phi = 1"})
    assert sitting().answers == {"1.0.lines": f"{REWRITE}\ntheta = log(mu)\nphi = 1"}


def test_an_answer_too_deep_to_typeset_does_not_close_its_question(client, sitting):
    client.post(SECOND, data={"2.0.beta_0": "1/" * 490 + "1"})
    assert "1/" * 490 in client.get(SECOND).text
