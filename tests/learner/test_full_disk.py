"""No file may grow, as on a full disk. Every write must say so, and leave all as it was."""

import io
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from study.commands.files import write_whole
from study.learner import StorageError
from study.learner.restoring import restore

resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")

NOW = datetime(2027, 3, 1, 18, tzinfo=UTC)


@pytest.fixture
def database_kind():
    return "sqlite"


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def writes(sample):
    more = sample.replace(b"family-form", b"another-card")
    return [
        ("read/1/3/place", {"passage": "3.1"}),
        ("read/1/3/finish", {}),
        ("cards", {"card": "family-form", "version": 5, "grade": 3}),
        ("cards", {"card": "family-form", "version": 6, "grade": "undo"}),
        ("cards/suspend", {"card": "family-form", "suspended": 1}),
        ("cards/own/new", {"token": "1", "form": "basic", "front": "a", "back": "b"}),
        ("plan", {"new_a_day": 7}),
        ("derivations/poisson-family", {"line": "y = 1", "do": "draft"}),
        ("derivations/poisson-family", {"line": "y = 2"}),
        ("exercises/area-frequency/9", {"df": "1"}),
        ("exam", {"seed": 5, "marks": 25}),
        ("exam/5/1", {}),
        ("exam/5", {}),
        ("lab", {"cells": "y,x\n1,2\n3,4"}),
        ("data", {"file": (io.BytesIO(more), "progress.json")}),
        ("data/reset", {"confirmed": "yes"}),
        ("data/copies/1", {}),
    ]


@pytest.mark.parametrize("room", [0, 5000])  # it fails at once, or part of the way through
def test_every_kind_of_write_says_that_it_was_not_saved(client, clock, here, sample, room):
    here.take(sample)
    for (path, form), (_, again) in zip(writes(sample), writes(sample), strict=True):
        clock.time = clock.time.replace(second=clock.time.second + 1)
        before = here.rows()
        with room_for(room):
            refused = client.post(f"/en/{path}", data=form)
        assert (path, refused.status_code) == (path, 507) and "was not saved" in refused.text
        assert here.rows() == before
        assert client.post(f"/en/{path}", data=again).status_code < 400 and here.rows() != before


def test_a_daily_backup_that_fails_is_shown_and_tried_again(client, database, caplog):
    backups = database.backups
    with room_for(5000):
        backups.try_daily(NOW)
    assert list(backups.folder.iterdir()) == [] and "Cannot make a backup" in caplog.text
    assert "backup could not be made" in client.get("/en/data").text
    backups.try_daily(NOW)
    assert backups.latest_first() and "could not be made" not in client.get("/en/data").text


def test_a_restore_that_has_no_room_changes_nothing(here, sample):
    here.take(sample)
    backups, before = here.database.backups, here.rows()
    with pytest.raises(StorageError, match="Cannot restore"), room_for(5000):
        restore(backups, backups.latest_first()[0].path, NOW)
    assert here.rows() == before


def test_an_export_that_has_no_room_leaves_the_last_one(tmp_path):
    (path := tmp_path / "progress.json").write_text("the last")
    with pytest.raises(SystemExit, match="Cannot write"), room_for(100):
        write_whole(path, bytes(1000))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the last"]
