import sys

import pytest

from study.cli import main
from study.learner import Database


@pytest.fixture
def run(place, monkeypatch, capsys, tmp_path):
    """What the command printed, or its sentence as a SystemExit."""
    where = ["--database-url" if isinstance(place, str) else "--data-dir", place]
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["glm-study", *map(str, [*arguments, *where])])
        main()
        return capsys.readouterr().out

    return run


@pytest.fixture
def file(tmp_path, sample):
    (path := tmp_path / "ההתקדמות שלי.json").write_bytes(sample)
    return path


def test_export_reset_and_import(run, here, file):
    assert "reviews 9" in run("import", file)
    assert run("import", file) == "Nothing in it was new.\n"
    before = here.export()
    assert "reviews 9" in run("export", "out.json")
    with pytest.raises(SystemExit, match="add --yes"):
        run("reset")
    assert here.export() == before
    run("reset", "--yes")
    assert here.table("reviews") == []
    run("import", "out.json")
    assert here.export() == before


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["import", "gone.json"], "Cannot read gone.json"),
        (["import", "notes.txt"], "Nothing was imported. This is not a file exported"),
        (["export", "notes.txt"], "notes.txt is there already"),
        (["export", "gone/out.json"], "Cannot write gone"),
        (["export", "out.json", "--learner", "nobody"], "accounts list"),
        (["restore", "gone"], "There is no backup gone"),
        (["restore", "notes.txt"], "not a database"),
        (["copy-to-postgresql"], "--database-url"),
    ],
)
@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_mistake_ends_in_a_sentence(run, tmp_path, arguments, sentence):
    (notes := tmp_path / "notes.txt").write_text("my notes " * 100)
    with pytest.raises(SystemExit, match=sentence):
        run(*arguments)
    assert notes.read_text() == "my notes " * 100


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_listed_backup_is_restored_by_its_name(run, here, file):
    assert "no backups" in run("backups")
    run("import", file)
    before = here.export()
    name = run("backups", "--now").splitlines()[1].split()[-1]
    run("reset", "--yes")
    assert "before-restore" in run("restore", name) and here.export() == before


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_postgresql_is_filled_by_a_command_and_backed_up_by_its_own(
    run, here, machine, sample, tmp_path
):
    old = machine(Database(tmp_path / "old"))
    old.take(sample)
    assert "Copied" in run("copy-to-postgresql", "--data-dir", "old")
    assert here.export() == old.export()
    with pytest.raises(SystemExit, match="pg_dump"):
        run("backups")
