import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from study.learner import Database, StorageError, migrations
from study.learner.attempts import Attempt, TaskKey, load_attempt, save_attempt
from study.learner.learners import add_learner, delete_learner
from study.learner.reading import Reading, load_readings, save_reading
from study.learner.tables import metadata
from study.learner.tables.people import learners

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def test_the_migrations_build_exactly_the_schema(database):
    with database.transaction(1) as records:
        assert compare_metadata(MigrationContext.configure(records.connection), metadata) == []
        assert migrations.revision_of(records.connection) == migrations.REVISIONS[-1]


def test_every_row_belongs_to_a_learner_who_exists(database):
    for table in set(metadata.tables.values()) - {learners}:
        assert table.info.get("private") or not table.c.learner_id.nullable
    with pytest.raises(IntegrityError), database.transaction(99, write=True) as records:
        save_reading(records, "1", Reading("1", True), NOW)


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.transaction(1, write=True) as records:
        save_reading(records, "1", Reading("1", True), NOW)
        raise ZeroDivisionError
    with database.transaction(1) as records:
        assert load_readings(records) == {}


def test_one_learners_writes_take_turns(database):
    def count_one(_):
        with database.transaction(1, write=True) as records:
            so_far = load_readings(records).get("1", Reading("0", False))
            save_reading(records, "1", Reading(str(int(so_far.passage) + 1), False), NOW)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(count_one, range(30)))
    with database.transaction(1) as records:
        assert load_readings(records)["1"].passage == "30"


def test_shared_writes_take_turns(database):
    def add_if_there_is_room(_):
        with database.shared_transaction(write=True) as connection:
            if connection.scalar(select(func.count()).select_from(learners)) < 10:
                return add_learner(connection)
        return None

    with ThreadPoolExecutor(6) as threads:
        assert len(list(filter(None, threads.map(add_if_there_is_room, range(30))))) == 9


def test_a_deleted_learners_id_is_not_given_out_again(database):
    with database.shared_transaction(write=True) as connection:
        gone = add_learner(connection)
    with database.transaction(gone, write=True) as records:
        delete_learner(records.connection, gone)
    with database.shared_transaction(write=True) as connection:
        assert add_learner(connection) > gone


def test_text_that_a_database_would_refuse_is_stored_with_a_mark(database):
    typed, stored = "א\0b\ud800😀", "א\ufffdb\ufffd😀"
    key = TaskKey("derivation", typed)
    with database.transaction(1, write=True) as records:
        save_reading(records, typed, Reading(typed, True), NOW)
        save_attempt(records, key, Attempt(draft={"lines": typed}), NOW)
    with database.transaction(1) as records:
        assert load_readings(records) == {stored: Reading(stored, True)}
        assert load_attempt(records, key).draft == {"lines": stored}


def test_a_newer_schema_is_refused(database, place):
    with database.shared_transaction(write=True) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer GLM Study"):
        Database(place)
    with database.shared_transaction() as connection:
        assert migrations.revision_of(connection) == "9999"


def test_processes_that_start_at_once_migrate_once(database_kind, request, tmp_path):
    place = tmp_path
    if database_kind == "postgresql":
        place = request.getfixturevalue("postgres").create_database("empty")
    code = f"from pathlib import *; from study.learner import Database; Database({place!r})"
    starts = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(3)]
    assert [start.wait() for start in starts] == [0, 0, 0]
    with Database(place).shared_transaction() as connection:
        assert connection.scalars(select(learners.c.id)).all() == [1]


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_the_app_says_not_saved_while_postgresql_is_down_and_then_carries_on(client, postgres):
    page = "/en/derivations/poisson-family"
    assert client.post(page, data={"line": "y = 71"}).status_code == 303
    postgres.stop()
    try:
        refused = client.post(page, data={"line": "y = 72"})
    finally:
        postgres.start()
    assert refused.status_code == 507 and "not saved" in refused.text
    assert "y = 71" in client.get(page).text
    postgres.restart()  # unnoticed, so the pool holds connections that are dead
    assert client.post(page, data={"line": "y = 73"}).status_code == 303
    assert "y = 73" in client.get(page).text


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_connection_cut_before_the_commit_is_not_taken_for_saved(database, postgres):
    with pytest.raises(StorageError), database.transaction(1, write=True) as records:
        save_reading(records, "1", Reading("1", True), NOW)
        postgres.restart()
    with database.transaction(1) as records:
        assert load_readings(records) == {}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:sesame@/class?host={folder}", "database class at"),
        ("postgres://me@/class?host={folder}&password=sesame", "database class at"),
        ("postgresql://me:open@sesame@/class?host={folder}", "%40"),
        ("postgresql://me:sesame/class?host={folder}", "should look like"),
        ("mysql://me:sesame@/class?host={folder}", "should look like"),
        ("host={folder} password=sesame", "should look like"),
    ],
)
def test_a_url_that_fails_is_explained_without_its_password(url, cause, tmp_path):
    with pytest.raises(StorageError, match=cause) as refusal:
        Database(url.format(folder=tmp_path))
    assert "sesame" not in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_missing_driver_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match="pip install"):
        Database(f"postgresql:///class?host={tmp_path}")


def test_a_database_that_cannot_hold_hebrew_is_refused(postgres):
    postgres.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    with pytest.raises(StorageError, match="encoding is LATIN1"):
        Database(postgres.url("latin"))
