import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import polib
import pytest
from sqlalchemy import event

from study import course
from study.files import LOCALES, TEMPLATES

EXERCISE = "/en/exercises/area-frequency/5"
DERIVATION = "/en/derivations/poisson-family"
REWRITE = "log(f) = y log(mu) - mu - log(y!)"


@pytest.fixture
def database_kind():
    return "sqlite"  # some of these tests read its file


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
    files = [polib.pofile(str(path)) for path in LOCALES.glob("he/interface/*.po")]
    catalogue = [entry for file in files for entry in file.translated_entries()]
    assert {entry.msgid for entry in catalogue} == used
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


def test_a_line_shows_its_mark_only_once_entered(client):
    lines = [REWRITE, "theta = log(mu)", "a(phi) = 1"]
    assert post(client, DERIVATION, line=lines).count("seal true") == 3
    lines[1] = "theta = mu"
    assert "seal false" not in post(client, DERIVATION, line=lines, do="draft")
    assert "The first error is on line 2" in post(client, DERIVATION, line=lines)


def test_an_edit_marks_the_other_lines_afresh(client):
    lines = ["f = exp(y log(mu) - mu)", "= exp(y log(mu) - mu - log(y!))"]
    assert post(client, DERIVATION, line=lines).count("seal false") == 2
    lines[0] = "f = e^(-mu) mu^y/y!"
    page = post(client, DERIVATION, line=lines, do="draft")
    assert (page.count("seal false"), page.count("seal true")) == (0, 1)


def test_the_guided_mode_marks_its_blanks_and_leaves_the_free_draft_alone(client, database):
    task = course.load().derivations["poisson-family"]
    post(client, DERIVATION, line="y = y + 77")
    untouched = post(client, DERIVATION + "/guided", line=[line.text for line in task.guided])
    assert "Shown in full" not in untouched and "seal false" not in untouched
    assert "Shown in full" in post(client, DERIVATION + "/guided", line=[*task.model_answer])
    assert "y = y + 77" in client.get(DERIVATION).text
    assert stored(database, "SELECT marks, helped FROM submissions")[-1] == (5, 1)


def test_a_mark_can_be_claimed_only_for_sound_working_after_the_model_answer(client, database):
    def claims():
        return stored(database, "SELECT marks FROM submissions WHERE self_marked")

    path, goal = "/en/derivations/variance-from-cumulant", "Var(Y) = a(phi) b''(theta)"
    lines = ["d2l/dtheta2 = -b''(theta)/a(phi)", "E[d2l/dtheta2] = -E[(dl/dtheta)^2]", goal]
    assert "Compare with the model answer" in post(client, path, line=lines, do="claim")
    post(client, path, line=lines, do="solution")
    for unsound in ([goal], lines[:1], ["f = 2", *lines]):
        post(client, path, line=unsound, do="claim")
    assert claims() == []
    for _ in range(2):
        assert "Self-marked" in post(client, path, line=lines, do="claim")
    assert claims() == [(4,)] and "Self-marked" in client.get("/en/contents").text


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
    found = course.load().exercises["area-frequency"]
    changed = replace(found.generator, draw=lambda seed: found.generator.draw(seed + 1))
    monkeypatch.setitem(course.load().exercises, found.id, replace(found, generator=changed))
    assert table(client.get(EXERCISE + "0").text) != unseen
    assert table(client.get(EXERCISE).text) == before


def test_each_answer_to_a_part_is_one_try_and_a_hint_is_help(client, database):
    first = "/en/exercises/area-frequency/0"
    post(client, first, rural_rate="0.05")
    post(client, EXERCISE, df="(")
    assert "left over" not in post(client, EXERCISE, df="0", do="draft")
    assert "left over" in post(client, EXERCISE, df="0")
    post(client, EXERCISE, df="0")
    assert "Count the parameters" in post(client, EXERCISE, df="0", hint="df")
    post(client, EXERCISE, df="1", beta_0="7")
    columns = "seed, part_id, number, marks, slip, helped"
    assert stored(database, f"SELECT {columns} FROM tries ORDER BY 1, 2, 3") == [
        (0, "rural_rate", 1, 1, None, 1),  # it is worked in full in the section
        (5, "beta_0", 1, 0, None, 0),
        (5, "df", 1, 0, "residual_df", 0),
        (5, "df", 2, 1, None, 1),
    ]


def next_step(page):
    found = re.search(r'class="next-step"[^>]*href="(.*?)"', page)
    return found and found[1]


def test_a_task_that_is_done_leads_to_the_next_unsolved_one_and_then_reads_on(client):
    tasks = course.load().derivations
    second, third = "/en/derivations/binomial-family", "/en/derivations/gamma-family"
    assert next_step(post(client, DERIVATION, line=REWRITE)) is None
    assert next_step(post(client, second, line=[*tasks["binomial-family"].model_answer])) == third
    model = [*tasks["poisson-family"].model_answer]
    assert next_step(post(client, DERIVATION + "/guided", line=model)) == DERIVATION
    assert next_step(post(client, DERIVATION, line=model)) == third
    only = "/en/exercises/define-a-glm/1"
    assert next_step(client.get(only).text) is None
    assert next_step(post(client, only, do="solution")) == "/en/read/1/1"


def test_the_joined_style_sheet_is_kept_and_holds_its_parts(client):
    url = re.search(r'href="([^"]*every-page.css)"', client.get("/en/").text)[1]
    joined = client.get(url)
    assert joined.mimetype == "text/css" and joined.cache_control.max_age > 30 * 24 * 3600
    with client.get(url.replace("every-page", "prose")) as part:
        assert part.text in joined.text


def test_questions_can_be_in_english_under_a_hebrew_interface(client):
    client.set_cookie("glm-study-questions", "en")
    page = client.get("/he/exercises/area-frequency/0").text
    assert "How many degrees of freedom" in page and "שאלות בעברית" in page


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
