import os
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from subprocess import PIPE
from urllib.request import urlopen

import pytest

from study.learner import Database

ROOT = Path(__file__).parents[1]


def refusal(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    return done.stderr


def fetch(url):
    with urlopen(url, timeout=60) as response:
        return response.read().decode()


def test_the_content_passes_its_check(server):
    done = subprocess.run(server.command("check"), capture_output=True, text=True, timeout=600)
    assert (done.stderr, done.returncode) == ("", 0)


def test_the_check_fails_on_a_fault(server, tmp_path):
    (tmp_path / "1").mkdir()
    (tmp_path / "1" / "chapter.toml").write_text('title.en = "A"')
    done = subprocess.run(server.command("check", tmp_path), capture_output=True, text=True)
    assert done.returncode == 1 and "chapter.toml:1: title.he is missing" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_quietly_while_it_is_typesetting(server, stop):
    server.start(stderr=PIPE)
    fetch(f"{server.url}/en/cards")
    server.process.send_signal(stop)
    assert server.process.communicate(timeout=30) == ("", "")
    assert server.process.returncode == 0


def test_a_port_in_use(server):
    assert f"Port {server.start().port} is in use" in refusal(server.command())


@pytest.mark.parametrize(
    "option",
    [
        ("--host", "127.0.0.2"),
        ("--public-url", "https://glm.example.org"),
        ("--trusted-proxy", "127.0.0.1"),
    ],
)
def test_serving_anyone_else_needs_accounts(server, option):
    assert "--accounts" in refusal(server.command(*option))


def test_a_server_with_accounts_asks_for_sign_in_and_shows_the_owners_link(server):
    command = server.command("--accounts")
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            link = next(line.split()[-1] for line in process.stdout if "Link:" in line)
            assert "will belong to this one" in fetch(link)
            assert "<h1>Sign in</h1>" in fetch(link.partition("join")[0])
        finally:
            process.terminate()
        assert process.stderr.read() == ""


def test_a_data_folder_that_cannot_be_made(server):
    server.data_dir.write_text("a file is in the way")
    assert "Cannot write to the data folder" in refusal(server.command())


def test_a_newer_database_is_left_alone(server):
    path = Database(server.data_dir).path
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    assert "newer GLM Study" in refusal(server.command())
    assert path.read_bytes() == before


def test_a_damaged_database_is_left_alone(server):
    path = Database(server.data_dir).path
    path.write_text("not a database" * 100)
    assert "Cannot use the progress file" in refusal(server.command())
    assert path.read_text() == "not a database" * 100


def test_flask_finds_the_app(tmp_path):
    environment = os.environ | {"GLM_STUDY_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "flask", "routes"]
    assert "site.home.today" in subprocess.check_output(
        command, cwd=ROOT, env=environment, text=True
    )


def test_the_wheel_holds_all_that_the_app_needs(server, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    where = [sys.executable, "-c", "from study.files import CONTENT; print(CONTENT)"]
    assert str(tmp_path) in subprocess.check_output(where, cwd=tmp_path / "site", text=True)

    page = fetch(server.start(cwd=tmp_path / "site").url + "/he/read/1/8")
    assert "<mjx-container" in page and "כרטיסיות" in page
    font = page.partition('as="font" crossorigin href="')[2].partition('"')[0]
    with urlopen(server.url + font) as response:
        assert response.read(4) == b"wOF2"


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe in another way")
def test_output_that_no_one_reads_ends_quietly(server):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(server.command("backups"), stdout=writing, stderr=PIPE, timeout=60)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
