import io
import re
from datetime import timedelta

import pytest

from study import course, web
from study.learner.accounts.invitations import invite
from study.learner.transfer import writing
from study.learner.transfer.reading import SIZE_LIMIT
from study.web.sharing import Sharing


def upload(client, content, lang="en"):
    form = {"file": (io.BytesIO(content), "progress.json")}
    return client.post(f"/{lang}/data", data=form, follow_redirects=True)


def count(page, label):
    found = re.search(f"<dt>{label}</dt><dd>(.*?)</dd>", page)
    return found and found[1]


def test_import_export_reset_and_undo(client, here, sample):
    page = upload(client, sample).text
    assert "Imported." in page and count(page, "Card reviews") == "9"
    assert "nothing has changed" in upload(client, sample).text
    download = client.get("/en/data/export")
    assert download.headers["Content-Disposition"].endswith("glm-study-progress-2027-03-01.json")
    assert download.data == here.export()

    assert "Reset your progress?" in client.post("/en/data/reset", follow_redirects=True).text
    assert here.export() == download.data
    page = client.post("/en/data/reset", data={"confirmed": "yes"}, follow_redirects=True).text
    assert count(page, "Card reviews") is None and count(page, "Cards you wrote") == "1"

    copy = re.search('action="(/en/data/copies/.*?)"', page)[1]
    assert b'"card_id":"family-form"' in client.get(copy).data
    assert "back as it was" in client.post(copy, follow_redirects=True).text
    assert here.export() == download.data
    assert client.post("/en/data/copies/77").status_code == 404


def test_a_bad_file_changes_nothing_and_is_explained_in_the_learners_language(client, here, sample):
    last_row_wrong = sample.replace(b'"slip":null', b'"slip":7')
    refused = upload(client, last_row_wrong, "he")
    assert refused.status_code == 400 and "צריך להיות טקסט" in refused.text
    assert "<b>" not in upload(client, sample.replace(b'"readings"', b'"<b>"')).text
    assert "Choose a file" in client.post("/en/data").text
    assert "The file is empty" in upload(client, b"").text
    assert here.rows() == {}


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_the_limit_is_on_the_file_and_is_named(client, sample):
    assert "Imported." in upload(client, sample.ljust(SIZE_LIMIT)).text
    for size in (SIZE_LIMIT + 1, SIZE_LIMIT + 10**6):
        refused = upload(client, sample.ljust(size))
        assert refused.status_code in (400, 413) and "Imported." not in refused.text
        assert re.search(r"(limit of|more than the) (<bdi.*?>)?50(</bdi>)? MB", refused.text)


def test_lab_files_that_do_not_fit_are_named_before_and_after(client, here, sample, monkeypatch):
    here.take(sample)
    assert "do not fit" not in client.get("/en/data").text
    monkeypatch.setattr(writing, "ROOM_FOR_FILES", 10)
    assert "<bdi>תביעות.csv</bdi>" in client.get("/en/data").text
    assert "too large for the export" in upload(client, here.export()).text


def test_with_accounts_no_page_shows_the_shared_backups(client, database, clock, here, sample):
    here.take(sample)
    assert ("glm-study restore" in client.get("/en/data").text) == bool(database.backups)
    with database.shared_transaction(write=True) as connection:
        code = invite(connection, 1, clock() + timedelta(days=1)).code
    member = web.create_app(course.load(), database, clock, Sharing(True)).test_client()
    assert member.get("/en/data/export").status_code != 200
    member.post("/en/join", data={"code": code, "name": "Classmate", "password": "correct horse"})
    page = member.get("/en/data").text
    assert "Export to a file" in page and "backup" not in page and "/copies/" not in page
    assert member.get("/en/data/copies/1").status_code == 404
    export = member.get("/en/data/export")
    assert not any(export.json["tables"].values()) and "Classmate" not in export.text
