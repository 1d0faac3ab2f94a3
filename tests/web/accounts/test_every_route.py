"""No route gives one learner's work to anyone else. They come from the URL map, so none is missed.

A new route fails here until its arguments have values in `Work` and, if it takes a POST, it has a
form in `form_for`. A new table fails until `Work` puts a row in it.
"""

import random
import re
import zipfile
from io import BytesIO

import pytest
from sqlalchemy import select

from study import course
from study.learner.tables import metadata

SECRET = "zq4242"  # in all that Ada types
PUBLIC = {"static", "root", "health", "invitation"} | {
    f"site.accounts.{view}" for view in ("sign_in", "join", "sign_out")
}
SEED = 5
CARD = "family-form"
PROGRESS_TABLES = [
    table
    for table in metadata.sorted_tables
    if "learner_id" in table.c and not table.info.get("private")
]


def form_for(endpoint, text, exam_boxes):
    """What a browser might send, with `text` wherever a learner can type."""
    table = f"y,{text}\n1,1\n3,2\n4,3\n9,4\n"
    own_card = {"token": "1", "form": "typed", "front": text, "back": "42"}
    return {
        "accounts.change_password": {"password": "not this", "new_password": text * 2},
        "accounts.delete": {"password": "not this"},
        "cards.answer": {"card": CARD, "version": 0, "grade": 3},
        "cards.suspend": {"card": CARD, "suspended": 1},
        "data.import_": {"file": (BytesIO(b"{}"), "progress.json")},
        "data.reset": {"confirmed": 1},
        "data.undo": {},
        "derivations.save": {"line": f"y = {text}"},
        "derivations.save_guided": {"line": [text] * 20},
        "derivations.split": {"block": text},
        "exam.begin": {"seed": SEED, "marks": 25},
        "exam.hand_in": {},
        "exam.save": dict.fromkeys(exam_boxes, text),
        "exam.self_mark": {},
        "exercises.save": exercise_answers(text),
        "lab.choose": {"missing": text},
        "lab.delete": {},
        "lab.from_exercise": {},
        "lab.from_sample": {},
        "lab.upload": {"file": (BytesIO(table.encode()), f"{text}.csv")},
        "lab_models.delete": {},
        "lab_models.fit": {"formula": f"y ~ {text}", "family": "poisson"},
        "own_cards.add": own_card,
        "own_cards.delete": {},
        "own_cards.update": own_card,
        "plan.save": {"exam_day": "2027-04-20", "new_a_day": 7},
        "reading.finish": {},
        "reading.save_place": {"passage": "1.1"},
        "typed_cards.check": {"answer": "41"},
    }[endpoint.removeprefix("site.")]


def exercise_answers(text):
    first, second, *_ = course.load().exercises["area-frequency"].pose(SEED).question.parts
    return first.own_answers | {second.id: text}


class Work:
    """Ada's rows of every kind, and the addresses that lead to them."""

    def __init__(self, site):
        self.site, self.ada = site, site.member("Ada")
        self.exam_boxes = []
        self.values = {
            "lang": "en",
            "chapter_id": "1",
            "section_id": "1",
            "task_id": "poisson-family",
            "pages": "exercises",
            "exercise_id": "area-frequency",
            "seed": SEED,
            "number": 1,
            "what": "paper",
            "figure_id": next(iter(course.load().figures)),
            "term_id": next(iter(course.load().glossary)),
        }
        self.do("derivations.save", "data.reset")  # which keeps a copy, so that it can be undone
        self.do("reading.finish", "cards.answer", "cards.suspend", "plan.save", "own_cards.add")
        self.do("derivations.save", "derivations.save_guided", "exercises.save", "lab.upload")
        self.do("exam.begin")
        question = self.send(self.ada, "site.exam.question", "GET").text
        self.exam_boxes = re.findall(r'name="(1\.[^"]+)"', question)
        self.do("exam.save", "exam.hand_in")
        self.values |= {"card_id": self.id_in("own_cards"), "file_id": self.id_in("lab_files")}
        self.do("lab.choose", "lab_models.fit")
        self.values["model_id"] = self.id_in("lab_models")

    def do(self, *views):
        for view in views:
            assert self.send(self.ada, f"site.{view}", "POST", SECRET).status_code in (200, 303)

    def id_in(self, name):
        with self.site.database.shared_transaction() as connection:
            return connection.scalar(select([*metadata.tables[name].primary_key][-1]))

    def routes(self):
        """Those that delete come last."""
        found = [
            (rule.endpoint, method)
            for rule in self.site.app.url_map.iter_rules()
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
            if rule.endpoint not in PUBLIC
        ]
        last = ["lab_models.delete", "lab.delete", "own_cards.delete", "data.reset", "data.undo"]
        rank = {f"site.{view}": place for place, view in enumerate(last, 1)}
        return sorted(found, key=lambda route: (route[1], rank.get(route[0], 0)))

    def send(self, browser, endpoint, method, text="other", **how):
        [rule] = self.site.app.url_map.iter_rules(endpoint)
        values = self.values | {"name": "motor" if "sample" in endpoint else "rows.csv"}
        values |= rule.defaults or {}
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        form = form_for(endpoint, text, self.exam_boxes) if method == "POST" else None
        random.seed(0)
        return browser.open(path, method=method, data=form, **how)

    def rows(self, learner_id=2):
        with self.site.database.shared_transaction() as connection:
            return {
                table.name: connection.execute(select(table).filter_by(learner_id=learner_id)).all()
                for table in PROGRESS_TABLES
            }


def text_of(reply):
    """An archive is opened, and a form's random token is left out."""
    content = reply.get_data()
    if zipfile.is_zipfile(BytesIO(content)):
        with zipfile.ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    text = re.sub(r'name="token" value="\w+"', "", content.decode(errors="replace"))
    return f"{reply.status_code} {reply.location} {text}"


@pytest.fixture
def work(site):
    return Work(site)


def test_signed_out_every_route_but_the_public_ones_asks_for_sign_in(site, work):
    stranger, before = site.browser(), work.rows()
    for endpoint, method in work.routes():
        reply = work.send(stranger, endpoint, method, follow_redirects=True)
        assert "<h1>Sign in</h1>" in reply.text and SECRET not in reply.text, endpoint
        reply = work.send(stranger, endpoint, method, headers={"X-Fragment": "1"})
        assert reply.status_code == 401, endpoint
    assert work.rows() == before and not any(work.rows(learner_id=1).values())


def test_what_one_learner_sees_does_not_depend_on_anothers_work_which_deleting_removes(site, work):
    assert [name for name, rows in work.rows().items() if not rows] == []
    bea, pages = site.member("Bea"), [view for view, method in work.routes() if method == "GET"]

    def seen_by(browser):
        return {
            (view, *headers): text_of(work.send(browser, view, "GET", headers=headers))
            for view in pages
            for headers in ({}, {"X-Fragment": "1"})
            if not (headers and view == "site.anki.deck")  # it is slow, and has no fragment
        }

    adas = seen_by(work.ada)  # first, so that her work is in any cache that would hold it
    assert [key for key, text in adas.items() if text[0] not in "23"] == []
    showing = {key[0].split(".")[1] for key, text in adas.items() if SECRET in text}
    assert showing >= {"anki", "data", "derivations", "exam", "exercises", "lab", "own_cards"}

    beside_ada = seen_by(bea)
    work.ada.post("/en/account/delete", data={"password": site.password})
    assert not any(work.rows().values()) and site.sign_in(work.ada, "Ada").status_code == 422
    for key, alone in seen_by(bea).items():
        assert SECRET not in beside_ada[key], key
        assert alone == beside_ada[key] or key == ("site.anki.deck",), key  # it holds the time


def test_nothing_that_one_learner_sends_shows_or_changes_anothers_work(site, work):
    bea, before = site.member("Bea"), work.rows()
    changes = [view for view, method in work.routes() if method == "POST"]
    for view in changes:
        reply = work.send(bea, view, "POST", follow_redirects=True)
        assert reply.status_code < 500 and SECRET not in reply.text, view
        assert work.rows() == before, view
    bea.post("/en/account/delete", data={"password": site.password})
    assert work.rows() == before and not any(work.rows(learner_id=3).values())

    for view in changes:  # so the addresses were real ones
        assert work.send(work.ada, view, "POST", SECRET).status_code not in (401, 404), view
