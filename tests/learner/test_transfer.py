"""Export, import, reset and going back, on a learner who has a row in every table."""

import json
from datetime import UTC, datetime

import pytest

from study.learner import Database, StorageError
from study.learner.drill import record
from study.learner.learners import add_learner, delete_learner
from study.learner.moving import copy_everything
from study.learner.tables import metadata
from study.learner.transfer import changes, quotas, writing
from study.learner.transfer.changes import go_back, reset_progress
from study.learner.transfer.copies import MOST_KEPT, copy_as_export, load_copies
from study.learner.transfer.rows import TABLES, columns_of
from study.notation.reason import Unreadable

NOW = datetime(2027, 3, 1, 18, tzinfo=UTC)
STAY_BEHIND = {
    "learners": "only an id",
    "cards": "rebuilt from the reviews",
    "copies": "exports themselves",
    **dict.fromkeys(["accounts", "sessions", "invitations", "failures"], "secret"),
}


@pytest.fixture
def full(here, sample):
    here.take(sample)
    return here


@pytest.fixture
def classmate(database, machine):
    with database.shared_transaction(write=True) as connection:
        return machine(database, add_learner(connection))


def reset(machine):
    machine.do(reset_progress, machine.database.backups, NOW)


def back_to(machine, number):
    return machine.do(go_back, number, machine.database.backups, NOW)


def test_every_table_and_column_travels_unless_it_is_named_here(sample):
    """A change to what travels needs a new format version, and a sample of its own."""
    tables = json.loads(sample)["tables"]
    assert set(metadata.tables) == tables.keys() | STAY_BEHIND.keys()
    for table in TABLES:
        assert list(tables[table.name][0]) == list(columns_of(table))


def test_the_manual_describes_every_table_and_column(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "your-data.md").read_text("utf-8")
    for table in TABLES:
        line = manual.partition(f"\n| `{table.name}` |")[2].partition("\n")[0]
        assert [name for name in columns_of(table) if f"`{name}`" not in line] == []


def test_what_is_imported_exports_the_same(full, sample):
    assert json.loads(full.export())["tables"] == json.loads(sample)["tables"]
    assert full.rows().keys() == {table.name for table in TABLES} | {"cards", "copies"}


def test_importing_twice_changes_nothing(full, sample):
    before = full.rows()
    assert not full.take(sample) and not full.take(full.export())
    assert full.rows() == before


def test_an_import_that_fails_part_way_changes_nothing(here, sample, monkeypatch):
    monkeypatch.setattr(changes, "rebuild_cards", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        here.take(sample)
    assert here.rows() == {}


def test_a_reset_keeps_only_what_the_learner_made_and_can_be_undone(full):
    before = full.export()
    reset(full)
    assert full.rows().keys() == {"own_cards", "lab_files", "lab_choices", "lab_models", "copies"}
    reset(full)
    latest, _ = full.do(load_copies)
    assert latest.occasion == "before-reset" and back_to(full, latest.number)
    assert full.export() == before and full.rows()["cards"]


def test_an_import_can_be_undone_and_so_can_that(here, sample):
    here.do(record, "family-form", 0, 3, NOW)
    before = here.rows()
    here.take(sample)
    merged = here.export()
    back_to(here, 1)
    assert all(here.rows()[name] == before[name] for name in ("reviews", "cards"))
    assert "own_cards" not in here.rows() and "attempts" not in here.rows()
    back_to(here, 2)
    assert here.export() == merged


def test_a_copy_is_an_export_and_only_the_latest_are_kept(full, sample):
    for _ in range(MOST_KEPT):
        reset(full)
        full.take(full.do(copy_as_export, full.do(load_copies)[0].number))
    assert json.loads(full.export())["tables"] == json.loads(sample)["tables"]
    assert len(full.do(load_copies)) == MOST_KEPT and not back_to(full, 1)


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_the_whole_file_is_backed_up_before_an_import_or_a_reset(full, machine, tmp_path):
    before = full.rows()
    reset(full)
    latest, first = full.database.backups.latest_first()
    assert (latest.occasion, first.occasion) == ("before-reset", "before-import")
    latest.path.rename(tmp_path / "progress.sqlite3")
    assert machine(Database(tmp_path)).rows() == before


def test_nothing_that_one_learner_does_reaches_another(full, classmate, sample):
    before = full.rows()
    assert not any(json.loads(classmate.export())["tables"].values())
    assert classmate.do(copy_as_export, 1) is None and not back_to(classmate, 1)
    classmate.take(sample)
    assert classmate.export() == full.export()
    classmate.take(sample.replace(b'"hints":0', b'"hints":1'))
    reset(classmate)
    back_to(classmate, 2)
    classmate.do(lambda records: delete_learner(records.connection, records.learner_id))
    assert classmate.rows() == {} and full.rows() == before


def test_a_lab_file_that_does_not_fit_is_named_and_its_models_stay_behind(full, there, monkeypatch):
    (file,) = full.table("lab_files")
    monkeypatch.setattr(writing, "ROOM_FOR_FILES", 10)
    document = json.loads(content := full.export())
    assert document["left_out"] == [file["name"]]
    assert there.take(content) and not {"lab_files", "lab_models"} & there.rows().keys()


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_whole_installation_moves_to_postgresql(here, machine, sample, tmp_path):
    old = Database(tmp_path / "old")
    with old.shared_transaction(write=True) as connection:
        learner_id = add_learner(connection)
    machine(old, learner_id).take(sample)
    copy_everything(old, here.database)
    assert machine(here.database, learner_id).rows() == machine(old, learner_id).rows()
    assert here.take(sample)  # so the counters go on from where they were
    with here.database.shared_transaction(write=True) as connection:
        assert add_learner(connection) == learner_id + 1
    with pytest.raises(StorageError, match="already"):
        copy_everything(old, here.database)


def test_models_from_two_machines_get_numbers_of_their_own(full, sample):
    document = json.loads(sample)
    document["tables"]["lab_models"][0] |= {"id": "other", "formula": "claims ~ 1"}
    assert full.take(content := json.dumps(document).encode()) and not full.take(content)
    assert sorted(model["number"] for model in full.table("lab_models")) == [1, 2]


@pytest.mark.parametrize(
    ("limit", "code"),
    [("MOST_OWN_CARDS", "cards"), ("MOST_FILES", "files"), ("MOST_MERGED_MODELS", "models")],
)
def test_an_import_is_held_to_the_learners_limits(here, sample, monkeypatch, limit, code):
    monkeypatch.setattr(quotas, limit, 0)
    with pytest.raises(Unreadable, match=f"too_many_{code}"):
        here.take(sample)
    monkeypatch.setattr(quotas, limit, 1)
    assert here.rows() == {} and here.take(sample) and not here.take(sample)
