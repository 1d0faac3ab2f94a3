import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import polib
import pytest
from sqlalchemy import event

from study.exercises import frequency
from study.files import LOCALES, TEMPLATES

EXERCISE = "/en/exercises/area-frequency/5"
DERIVATION = "/en/derivations/poisson-family"
REWRITE = "log(f) = y log(mu) - mu - log(y!)"


def post(client, path, **data):
    return client.post(path, data=data, follow_redirects=True).text


def stored(database, query):
    with closing(sqlite3.connect(database.path)) as connection:
        return connection.execute(query).fetchall()


def test_the_root_opens_in_the_language_last_used_or_else_the_browsers(client):
    assert client.get("/", headers={"Accept-Language": "he-IL,he;q=0.9"}).location == "/he/"
    assert client.get("/", headers={"Accept-Language": "fr"}).location == "/en/"
    client.get("/he/contents")
    assert client.get("/", headers={"Accept-Language": "en"}).location == "/he/"


def test_the_hebrew_catalogue_has_exactly_the_templates_wording(client):
    templates = client.application.jinja_env
    used = {
        message if isinstance(message, str) else message[0]
        for path in TEMPLATES.rglob("*.html")
        for _, _, message in templates.extract_translations(path.read_text("utf-8"))
    }
    catalogue = polib.pofile(str(LOCALES / "he" / "interface.po"))
    assert {entry.msgid for entry in catalogue.translated_entries()} == used
    for entry in catalogue:
        english, hebrew = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[2]
        assert set(re.findall(r"%\(\w+\)", english)) == set(re.findall(r"%\(\w+\)", hebrew))


def test_looking_stores_nothing(client, database):
    before = database.path.read_bytes()
    for path in ("/en/", "/en/read/1/8", "/en/cards", EXERCISE, DERIVATION):
        assert client.get(path).status_code == 200
    assert database.path.read_bytes() == before


def test_the_first_example_shows_the_known_values(client):
    formulas = " ".join(
        re.findall('data-tex="(.*?)"', client.get("/he/examples/area-frequency/0").text)
    )
    for value in ("=-2.996 ", "=0.588 ", "=1.8 ", "=8.49 ", " 3.841 ", "p=0.0036"):
        assert value in formulas


def test_today_follows_reading_and_cards(client, clock):
    assert "Start reading" in client.get("/en/").text
    client.post("/en/read/1/1/place", data={"passage": "1.4"})
    post(client, "/en/cards", card="family-form", version=0, grade=3)
    assert 'href="/en/read/1/1#1.4"' in client.get("/en/").text
    assert "card is due" not in client.get("/en/").text
    clock.time += timedelta(days=2)
    assert "1 card is due" in client.get("/en/").text
    assert "/en/read/1/1#" not in post(client, "/en/read/1/1/finish")


def test_a_mark_stands_until_its_line_or_an_earlier_one_is_edited(client):
    lines = [REWRITE, "theta = log(mu)", "a(phi) = 1"]
    assert post(client, DERIVATION, line=lines).count("seal true") == 3
    lines[1] = "theta = mu"
    assert post(client, DERIVATION, line=lines, do="draft").count("seal true") == 1
    assert "The first error is on line 2" in post(client, DERIVATION, line=lines)


def test_hints_come_one_at_a_time_and_pass_over_what_is_earned(client):
    post(client, DERIVATION, line=REWRITE)
    page = post(client, DERIVATION, line=REWRITE, do="hint")
    assert page.count("admonition tip") == 1 and "Hint: The natural parameter" in page
    assert post(client, DERIVATION, line=REWRITE, do="hint").count("admonition tip") == 2


def test_a_resent_check_counts_once_and_help_is_recorded(client, database):
    post(client, EXERCISE, df="1")
    post(client, EXERCISE, df="1")
    assert "The null model" in post(client, EXERCISE, df="1", do="solution")
    post(client, EXERCISE, df="1", decision="reject")
    assert stored(database, "SELECT number, helped FROM submissions") == [(1, 0), (2, 1)]


def test_an_attempt_keeps_its_numbers_when_the_generator_changes(client, monkeypatch):
    def table(page):
        return re.search("<table>.*?</table>", page, re.DOTALL)[0]

    before = table(post(client, EXERCISE, df="1", do="draft"))
    unseen = table(client.get(EXERCISE + "0").text)
    default_rng = frequency.np.random.default_rng
    monkeypatch.setattr(frequency.np.random, "default_rng", lambda seed: default_rng(seed + 1))
    assert table(client.get(EXERCISE + "0").text) != unseen
    assert table(client.get(EXERCISE).text) == before


@pytest.mark.parametrize(
    "typed", ['"><script>x</script>', r"\mmlToken{mi}[href=x]{a}", "{{7*7}} # <b>"]
)
def test_what_is_typed_stays_text(client, typed):
    for page in (post(client, DERIVATION, line=typed), post(client, EXERCISE, beta_0=typed)):
        assert "<script>x" not in page and 'href="x"' not in page and "<b>" not in page


def test_too_many_lines_are_refused_by_name_and_kept(client):
    page = post(client, DERIVATION, line=["y = y"] * 61)
    assert ">60</bdi>" in page and page.count('value="y = y"') == 61


def test_a_full_disk_gives_a_message_and_keeps_what_was_saved(client, database):
    post(client, DERIVATION, line=REWRITE)
    database.close()
    event.listen(database._engine, "connect", lambda db, _: db.execute("PRAGMA max_page_count = 1"))
    response = client.post(DERIVATION, data={"line": "# " + "x" * 50_000, "do": "draft"})
    assert response.status_code == 507 and "was not saved" in response.text
    assert REWRITE in client.get(DERIVATION).text
