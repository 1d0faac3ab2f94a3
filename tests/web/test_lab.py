import html
import io
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import timedelta

import pytest

from study import course
from study.lab import fitting
from study.lab.samples import SAMPLES
from study.learner import lab as stored
from study.learner.database import SOLE_LEARNER
from study.web import lab_bench, lab_models

pytestmark = pytest.mark.filterwarnings("ignore::glm.GlmWarning")

AREAS = "area\tN\tE\nurban\t90\t1000\nrural\t30\t600\n"
RATES = "N ~ area + offset(log(E))"


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def paste(client, cells=AREAS):
    return client.post("/en/lab", data={"cells": cells}).location


def fit(client, table, formula=RATES, family="poisson", **more):
    model = {"formula": formula, "family": family, **more}
    return client.post(f"{table}/models", data=model, follow_redirects=True)


def restart():
    """As another server process would find things."""
    lab_bench._shelf.forget()


@pytest.mark.parametrize("lang", ["en", "he"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_opens_with_a_model_and_every_part_of_its_report(client, name, lang):
    table = client.post(f"/{lang}/lab/samples/{name}").location
    assert {"en": "Simulated data", "he": "נתוני סימולציה"}[lang] in client.get(table).text
    page = client.get(f"{table}/models", follow_redirects=True).text
    assert page.count('<svg class="chart"') == 3 and page.count("<section") == 8
    assert "Fisher Scoring" in page and "lab-remark" not in page and "lab_" not in page


def test_every_exercise_with_data_opens_in_the_lab(client):
    for exercise in course.load().exercises.values():
        has_data = exercise.generator.pose(exercise.generator.draw(3)).dataset
        opened = client.post(f"/en/lab/from-exercise/{exercise.id}/3", follow_redirects=True)
        assert opened.status_code == (200 if has_data else 404), exercise.id
        assert not has_data or "Std. Error" in opened.text, exercise.id
    page = client.post("/en/lab/from-exercise/area-frequency/0", follow_redirects=True).text
    assert "AreaUrban 0.5878" in words(page)


@pytest.mark.parametrize("family", lab_models.FAMILIES)
def test_each_family_has_a_whole_page_and_downloads(client, family):
    table = paste(client, "x,y,z\n1,2,a\n2,1,b\n3,5,c\n4,3,a\n5,9,b\n6,4,c\n7,8,a\n")
    response = {"binomial": "cbind(y, x)", "quasibinomial": "cbind(y, x)", "multinomial": "z"}
    formula = f"{response.get(family, 'y')} ~ log(x)"
    page = fit(client, table, formula, family, power="1.5", k="2")
    assert "Std. Error" in page.text and "verdict wrong" not in page.text
    for name in ("coefficients.csv", "rows.csv", "r.zip"):
        assert client.get(f"{page.request.path}/{name}").status_code == 200


@pytest.mark.parametrize(
    "formula",
    ["y ~ 0", "y ~ 1", "y ~ factor(x)", "x ~ I(2 * x)", "y ~ x + I(2 * x)", "k ~ x", "t ~ x"],
)
def test_a_degenerate_model_has_a_page_too(client, formula):
    table = paste(client, "x,y,k,t\n1,2,5,1e-14\n2,1,5,3e-14\n3,5,5,2e-14\n")
    fit(client, table, "y ~ x", "gaussian")
    assert "Data and R script" in fit(client, table, formula, "gaussian").text
    assert "Model 2" in client.get(f"{table}/compare").text


def test_a_base_level_is_stored_and_changes_the_fit_in_any_process(client):
    table = paste(client)
    model = fit(client, table).request.path
    client.post(table, data={"base-0": "urban"})
    assert "arearural -0.5878" in words(client.get(model).text)
    restart()
    assert "arearural -0.5878" in words(client.get(model).text)
    script = zipfile.ZipFile(io.BytesIO(client.get(f"{model}/r.zip").data)).read("fit.R")
    assert b'levels = c("urban", "rural")' in script


def test_a_code_page_is_shown_and_can_be_changed(client):
    file = io.BytesIO("עיר,y\nא,2\nב,3\n".encode("cp1255"))
    table = client.post("/en/lab", data={"file": (file, "a.csv")}).location
    assert "read as Windows-1255" in words(client.get(table).text)
    assert "òéø" in client.post(table, data={"encoding": "cp1252"}, follow_redirects=True).text
    wrong = client.post(table, data={"encoding": "utf_8"}, follow_redirects=True).text
    assert "cannot be read as UTF-8" in words(wrong) and 'name="encoding"' in wrong
    assert client.get(f"{table}/models").location == table


def test_a_bad_cell_stops_only_the_models_that_use_it_until_it_is_explained(client):
    table = paste(client, "x,y\n1,2\n?,3\n3,7\n4,5\n")
    assert "Std. Error" in fit(client, table, "y ~ 1").text
    refused = fit(client, table, "y ~ x").text
    assert "cell A3 (row 3)" in words(refused) and 'value="y ~ x"' in refused
    client.post(table, data={"also_missing": "?"})
    assert "Rows dropped: 1 of 4" in words(fit(client, table, "y ~ x").text)


def test_a_header_row_can_be_pointed_out_and_refused_cells_are_given_back(client):
    table = paste(client, "2025\t2026\n1\t2\n")
    assert "no header" in client.get(table).text
    page = client.post(table, data={"header_row": 1}, follow_redirects=True).text
    assert "no header" not in page and "2026" in page
    page = client.post("/en/lab", data={"cells": "only\tnames"}).text
    assert "no rows under them" in page and "only\tnames</textarea>" in page


def test_the_engines_refusals_are_in_hebrew_too(client):
    table = paste(client).replace("/en/", "/he/")
    assert "אי אפשר לקרוא את הנוסחה" in words(fit(client, table, "N ~ )").text)
    assert "בשורה 2 הוא 90" in words(fit(client, table, "N ~ 1", "binomial").text)
    assert "והמגבלה היא 1000" in words(fit(client, table, "N ~ " + "E + " * 300).text)


def test_names_and_cells_stay_text(client):
    name, level = "<i>{x}%s", r"</pre><script>$\def\mu{0}$ {value} [a](b)"
    cells = f"{name}\ty\n{level}\t1\nb\t2\nb\t4\n{level}\t2\n"
    file = io.BytesIO(cells.encode()), "<script>.csv"
    table = client.post("/en/lab", data={"file": file}).location
    fit(client, table, "y ~ 1")
    pages = [fit(client, table, f"y ~ `{name}`"), fit(client, table, "y ~ `<script>`")]
    pages += map(client.get, ["/en/lab", table, f"{table}/compare"])
    for page in pages:
        assert "<script>" not in page.text and "<i>{" not in page.text
        assert r"\def" not in " ".join(re.findall('data-tex="(.*?)"', page.text))
    assert f"Where `{name}` is b" in words(pages[0].text) and level in words(pages[0].text)


def test_a_prediction_works_without_scripts(client):
    model = fit(client, paste(client)).request.path
    page = client.get(model, query_string={"risk-0": "urban", "risk-1": "200"}).text
    assert re.search(r"Predicted mean18(\.00)? ", words(page))


def test_models_are_kept_once_each_compared_and_pushed_out_by_newer_ones(client, clock):
    table = paste(client)
    first = fit(client, table).request.path
    assert fit(client, table, link="log").request.path == first
    fit(client, table, "N ~ offset(log(E))")
    page = words(client.get(f"{table}/compare").text)
    assert "A chi-square test" in page and "reject model 2" in page and "8.49" in page
    for power in range(stored.MOST_MODELS - 1):
        clock.time += timedelta(seconds=1)
        fit(client, table, f"N ~ I(E^0.{power + 10})")
    assert client.get(f"{table}/compare").text.count("Delete model") == stored.MOST_MODELS
    client.post(f"{fit(client, table).request.path}/delete")
    assert client.get(first).location == f"{table}/models"


def test_a_large_model_leaves_its_slow_parts_for_later(client, monkeypatch):
    monkeypatch.setattr("study.lab.report.QUICK_SIZE", 10)
    restart()
    table = client.post("/en/lab/samples/lapse").location
    page = client.get(f"{table}/models", follow_redirects=True)
    assert page.text.count('class="lab-later"') == 2 and 'class="chart"' not in page.text
    assert client.get(page.request.path + "?part=plots").text.count('class="chart"') == 3


def test_a_table_is_gone_once_deleted(client):
    table = paste(client)
    model = fit(client, table).request.path
    client.post(f"{table}/delete")
    assert [client.get(path).status_code for path in (table, model)] == [404, 404]
    assert paste(client) == table and "Model 1" not in client.get(f"{table}/compare").text


def test_another_learner_reaches_nothing_of_a_table(client, database, monkeypatch):
    table = paste(client)
    model = fit(client, table).request.path
    with monkeypatch.context() as other:
        for module in ("lab", "lab_bench"):
            other.setattr(
                f"study.web.{module}.transaction",
                lambda write=False: database.transaction(SOLE_LEARNER + 1, write=write),
            )
        for path in (table, model, f"{model}/r.zip", f"{table}/compare"):
            assert client.get(path).status_code == 404
        assert fit(client, table).status_code == client.post(f"{model}/delete").status_code == 404
        assert table not in client.get("/en/lab").text
        client.post(f"{table}/delete")
    assert client.get(model).status_code == 200


def test_the_quota_is_named_and_a_damaged_file_gives_a_message(
    client, database, clock, monkeypatch
):
    monkeypatch.setattr(stored, "MOST_FILES", 1)
    with database.transaction(SOLE_LEARNER, write=True) as records:
        stored.add_file(records, stored.File("damaged", "sample", "gone", clock()), b"not zlib")
    assert "The table is empty" in client.get("/en/lab/damaged").text
    assert "at most 1 tables" in words(client.post("/en/lab", data={"cells": AREAS}).text)


def test_an_upload_past_the_limit_is_refused_unread(client):
    response = client.post("/en/lab", environ_overrides={"CONTENT_LENGTH": str(10**9)})
    assert response.status_code == 413 and "100 MB" in words(response.text)


def test_large_fits_take_turns_and_one_too_many_is_told_to_try_again(client, monkeypatch):
    monkeypatch.setattr(lab_bench, "LARGE_TABLE", 2)
    small, large = paste(client), paste(client, AREAS + "town\t5\t70\n")
    fit_table, release, at_work, most = fitting.fit_table, threading.Event(), [], []

    def held(table, specification):
        if len(table.rows) > 2:
            at_work.append(specification)
            most.append(len(at_work))
            assert release.wait(30)
            at_work.pop()
        return fit_table(table, specification)

    monkeypatch.setattr(fitting, "fit_table", held)
    with ThreadPoolExecutor(4) as pool:
        formulas = "N ~ 1", "N ~ E", "N ~ area", "N ~ log(E)"
        asked = [pool.submit(fit, client.application.test_client(), large, f) for f in formulas]
        refused = next(as_completed(asked)).result()
        meanwhile = fit(client, small)
        release.set()
    assert "The lab is busy" in refused.text and "Std. Error" in meanwhile.text
    assert sorted(each.result().status_code for each in asked) == [200, 200, 200, 429]
    assert most == [1, 1, 1]
