import subprocess
import sys

import pytest

from study.cli import main

AREAS = "אזור;N;E\nעיר;90;1000,0\nכפר;30;600\n"
MODEL = ["N ~ אזור + offset(log(E))", "--family", "poisson"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # so that the command's own setting is undone
    monkeypatch.setattr("gc.freeze", lambda: None)

    def command(file, *arguments):
        (tmp_path / "in.csv").write_bytes(file.encode("cp1255"))
        monkeypatch.setattr(sys, "argv", ["glm-study", "fit", str(tmp_path / "in.csv"), *arguments])
        main()
        return capsys.readouterr()

    return command


def test_the_summary_is_alone_on_standard_output_and_nothing_slow_is_imported(tmp_path):
    (tmp_path / "in.csv").write_bytes(AREAS.encode("cp1255"))
    slow = "{'pandas', 'flask', 'sqlalchemy', 'scipy.stats'}"
    script = f"import sys, study.cli; study.cli.main(); sys.exit(len({slow} & set(sys.modules)))"
    command = [sys.executable, "-c", script, "fit", str(tmp_path / "in.csv"), *MODEL]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.startswith("\nCall:\n") and "אזורעיר       0.5878" in done.stdout
    assert "Windows-1255" in done.stderr and "--encoding" in done.stderr


def test_the_app_starts_without_the_labs_libraries():
    script = "import sys, study.web.lab, study.web.lab_models; sys.exit('pyarrow' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_options_add_what_the_page_shows(run, tmp_path):
    options = ["--encoding", "windows-1255", "--base", "אזור=עיר", "--relativities", "--anova"]
    options += ["--compare", "N ~ offset(log(E))", "--predict", "אזור=כפר", "--predict", "E=200"]
    out, err = run(AREAS, *MODEL, *options, "--save", str(tmp_path / "saved"))
    for expected in ("0.5556", "0.003571 **", "reject model 2", "mean         10"):
        assert expected in out
    assert "Windows-1255" not in err and len(list((tmp_path / "saved").iterdir())) == 4
    with pytest.raises(SystemExit, match="exists already"):
        run(AREAS, *MODEL, "--save", str(tmp_path / "saved"))


@pytest.mark.parametrize(
    ("file", "arguments", "message"),
    [
        ("x,y\n1,2\n2,3O\n3,4\n", ["y ~ x"], r"cell B3 \(row 3\) holds “3O”.*--missing"),
        ("x;y\n1;2,345\n2;3\n", ["y ~ x"], "--decimal"),
        (AREAS, ["N ~ E", "--family", "gamma"], "no family called gamma. Choose from: .*Gamma"),
        (AREAS, ["N ~ E", "--family", "tweedie"], "--power"),
        (AREAS, ["N ~ system(1)"], r"system\(\) is not available"),
        (AREAS, ["N ~ E", "--weights", "w"], "no column called w"),
        (AREAS, ["N ~ E", "--base", "אזור=x"], "no level “x”"),
        (AREAS, ["N ~ E", "--predict", "x=1"], "just these columns: E"),
    ],
)
def test_a_mistake_ends_in_a_sentence(run, file, arguments, message):
    with pytest.raises(SystemExit, match=message):
        run(file, *arguments)
