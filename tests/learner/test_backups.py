import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from study.learner import Database, StorageError, migrations
from study.learner.backups import DAILY, ROOM, Backup, Backups, worth_keeping
from study.learner.reading import Reading, load_readings, save_reading
from study.learner.restoring import read_only_uri, restore

NOW = datetime(2027, 3, 1, 18, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture
def database_kind():
    return "sqlite"


@pytest.fixture
def backups(database):
    return database.backups


def read_on(here, passage):
    here.do(save_reading, "1", Reading(passage, False), NOW)


def place_in(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT passage FROM readings").fetchone()[0]


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


def test_one_backup_a_day_and_none_if_nothing_has_changed(here, backups):
    read_on(here, "1.1")
    backups.try_daily(NOW)
    read_on(here, "1.2")
    backups.try_daily(NOW + timedelta(hours=1))
    backups.try_daily(NOW + DAY)
    os.utime(backups.live, (0, 0))  # older than the backup, however coarse the disk's clock
    backups.try_daily(NOW + 2 * DAY)
    assert [place_in(backup.path) for backup in backups.latest_first()] == ["1.2", "1.1"]


def test_a_running_server_keeps_making_them(here, backups, monkeypatch):
    times, waits = iter([NOW, NOW + DAY, NOW + 2 * DAY]), []

    def wait(seconds):
        waits.append(seconds)
        read_on(here, str(len(waits)))
        if len(waits) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        backups.check_hourly(lambda: next(times), wait)
    assert len(backups.latest_first()) == 3 and max(waits) <= 3600


def test_a_year_of_backups_thins_to_days_weeks_and_months():
    kept = []
    for days in range(365):
        made = Backup(Path(str(days)), datetime(2027, 1, 1, tzinfo=UTC) + days * DAY, DAILY, 1)
        kept = worth_keeping([made, *kept])
    assert [f"{backup.made_at:%m-%d}" for backup in kept] == [
        *(f"12-{day}" for day in (31, 30, 29, 28, 27, 26, 25, 19, 12)),
        *("11-30", "10-31", "09-30", "08-31", "07-31"),
    ]


def test_large_backups_give_way_but_the_latest_three_stay():
    large = [Backup(Path(str(days)), NOW - days * DAY, DAILY, ROOM // 2) for days in range(7)]
    assert worth_keeping(large) == large[:3]


def test_many_imports_push_out_neither_other_backups_nor_other_files(backups):
    daily = backups.make(DAILY, NOW - DAY)
    (mine := backups.folder / "mine.sqlite3").write_text("")
    (abandoned := backups.folder / "unfinished-1").mkdir()
    os.utime(abandoned, (0, 0))
    made = [backups.make("before-import", NOW) for _ in range(8)]
    assert set(backups.folder.iterdir()) == {daily, mine, *made[3:]}


def test_damage_is_not_backed_up(here, backups, caplog):
    read_on(here, "1.1")
    size = backups.live.stat().st_size
    with backups.live.open("r+b") as file:
        file.seek(size - 4096)
        file.write(b"\xff" * 4096)
    backups.try_daily(NOW)
    assert list(backups.folder.iterdir()) == [] and "Cannot make a backup" in caplog.text


def test_restoring_under_a_running_app_and_undoing_that(here, backups):
    read_on(here, "1.1")
    backup = backups.make(DAILY, NOW)
    read_on(here, "1.2")
    kept = restore(backups, backup, NOW)
    assert here.do(load_readings)["1"].passage == "1.1" and place_in(kept) == "1.2"
    read_on(here, "1.3")
    assert (place_in(backups.live), place_in(backup)) == ("1.3", "1.1")
    restore(backups, kept, NOW)
    assert here.do(load_readings)["1"].passage == "1.2"


def test_no_answer_can_be_saved_between_the_backup_and_the_restore(backups, monkeypatch):
    chosen, make_from, refusals = backups.make(DAILY, NOW), backups.make_from, []

    def then_write(*arguments):
        path = make_from(*arguments)
        app = sqlite3.connect(backups.live, 0)
        with closing(app), pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
            app.execute("BEGIN IMMEDIATE")
        refusals.append(refusal)
        return path

    monkeypatch.setattr(backups, "make_from", then_write)
    restore(backups, chosen, NOW)
    assert len(refusals) == 1


@pytest.mark.parametrize("left", [None, b"", b"not a database" * 500])
def test_a_lost_or_damaged_file_can_be_restored(here, backups, left):
    read_on(here, "1.1")
    backup = backups.make(DAILY, NOW)
    here.database.close()
    backups.live.unlink()
    if left is not None:
        backups.live.write_bytes(left)
    kept = restore(Backups(backups.live), backup, NOW)
    assert place_in(backups.live) == "1.1" and (kept and kept.read_bytes()) == (left or None)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("{}" * 500), "not a database"),
        (lambda path: path.write_bytes(b""), "not a backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:20000]), "malformed|damaged"),
        (lambda path: alter(path, "DROP TABLE reviews"), "not a backup"),
        (lambda path: alter(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
def test_a_bad_backup_is_not_restored(here, backups, spoil, cause):
    spoil(backup := backups.make(DAILY, NOW))
    read_on(here, "1.2")
    before = backups.live.read_bytes()
    with pytest.raises(StorageError, match=cause):
        restore(backups, backup, NOW)
    assert backups.live.read_bytes() == before and list(backups.folder.iterdir()) == [backup]


@pytest.fixture
def released(tmp_path):
    """A data folder as version 0.1.0 left it."""
    (folder := tmp_path / "data").mkdir()
    dump = Path(__file__).parent / "cases" / "release-0.1.0.sql"
    alter(folder / "progress.sqlite3", dump.read_text("utf-8"))
    return folder


def contents(path, columns=None):
    """Each table's rows, in the columns that it has or in those given."""
    with closing(sqlite3.connect(path)) as connection:
        names = "learners", "readings", "reviews", "cards", "attempts", "submissions"
        described = {
            name: connection.execute(f"SELECT * FROM {name}").description for name in names
        }
        columns = columns or {name: ",".join(c[0] for c in described[name]) for name in names}
        queries = {name: f"SELECT {columns[name]} FROM {name}" for name in names}
        return columns, {name: set(connection.execute(queries[name])) for name in names}


def test_the_releases_file_is_backed_up_and_opens_whole(released, request):
    columns, before = contents(released / "progress.sqlite3")
    database, client = request.getfixturevalue("database"), request.getfixturevalue("client")
    (backup,) = database.backups.latest_first()
    assert all(before.values()) and contents(database.path, columns)[1] == before
    assert backup.occasion == "before-upgrade" and contents(backup.path) == (columns, before)
    for page, shown in {
        "/en/": "/en/",
        "/en/progress": "Mastery",
        "/en/derivations/poisson-family": "Shown in full",
        "/he/derivations/variance-from-cumulant": "לבדוק שוב מחר",
        "/en/exercises/area-frequency/0": 'value="-2.996"',
        "/en/exercises/area-frequency/5": "211",
        "/en/exercises/moments-from-b/7": 'value="1"',
    }.items():
        response = client.get(page)
        assert response.status_code == 200 and shown in response.text


def test_the_releases_progress_travels_with_the_same_schedule(released, machine, there):
    old = machine(Database(released))
    there.take(old.export())
    for before, after in zip(old.rows()["cards"], there.rows()["cards"], strict=True):
        assert before[:3] + before[5:8] == after[:3] + after[5:8]
        assert before[3:5] == pytest.approx(after[3:5])


def test_an_old_backup_is_upgraded_as_it_is_restored(released, there):
    restore(there.database.backups, released / "progress.sqlite3", NOW)
    assert there.do(lambda r: migrations.revision_of(r.connection)) == migrations.REVISIONS[-1]
    assert len(there.table("reviews")) == 15


def test_nothing_is_upgraded_without_its_backup(released):
    (released / "backups").write_text("a file is in the way")
    before = (released / "progress.sqlite3").read_bytes()
    with pytest.raises(StorageError, match="Cannot make a backup"):
        Database(released)
    assert (released / "progress.sqlite3").read_bytes() == before


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/a b/#1?.db"), "file:///a%20b/%231%3F.db"),
        (PureWindowsPath(r"C:\א\50%.db"), "file:///C:/%D7%90/50%25.db"),
        (PureWindowsPath(r"\\server\share\a.db"), "file:////server/share/a.db"),
    ],
)
def test_a_backup_is_opened_by_a_uri_with_no_host(path, uri):
    assert read_only_uri(path) == f"{uri}?mode=ro"
