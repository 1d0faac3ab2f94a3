import os
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from benchmarks.postgres import Postgres, find_programs
from study import course, web
from study.learner import Database


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=["sqlite", "postgresql"],
        default="sqlite",
        help="for tests outside tests/learner, which run on both",
    )
    parser.addoption("--kills", type=int, default=3, help="of the server, in the middle of a write")


def pytest_configure():
    os.environ.pop("GLM_STUDY_DATABASE_URL", None)  # no test may reach a real class's database


@dataclass
class Clock:
    time: datetime = datetime(2027, 3, 1, 18, tzinfo=UTC)

    def __call__(self):
        return self.time


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def postgres():
    """A server for this run alone, with a migrated database named `ready` to copy."""
    if not find_programs():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("PostgreSQL is not installed (on Debian: apt-get install postgresql)")
    with Postgres(durable=False) as running:
        Database(running.create_database("ready")).close()
        yield running


@pytest.fixture
def database_kind(request):
    return request.config.getoption("--database")


@pytest.fixture
def new_place(database_kind, request, tmp_path):
    """Makes a folder or a URL to open a Database on. Each stands for another machine."""
    postgres = request.getfixturevalue("postgres") if database_kind == "postgresql" else None
    names = []

    def make(name):
        if not postgres:
            return tmp_path / name
        names.append(name)
        return postgres.create_database(name, template="ready")

    yield make
    for name in names:
        postgres.drop_database(name)


@pytest.fixture
def place(new_place):
    return new_place("data")


@pytest.fixture
def database(place):
    opened = Database(place)
    yield opened
    opened.close()


@pytest.fixture
def client(database, clock):
    visitor = web.create_app(course.load(), database, clock).test_client()
    visitor.set_cookie("glm-study-zone", "UTC")
    return visitor


class Server:
    """The real command, in a process of its own."""

    def __init__(self, data_dir):
        self.data_dir = data_dir
        self.port = 0
        self.process = None

    def command(self, *more):
        options = ["--port", str(self.port), "--data-dir", str(self.data_dir), "--no-browser"]
        return [sys.executable, "-c", "from study.cli import main; main()", *options, *more]

    def start(self, *options, **how):
        command = self.command(*options)
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how)
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.process.stdout.readline())[0]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


@pytest.fixture
def server(tmp_path):
    stopped = Server(tmp_path / "data")
    yield stopped
    stopped.kill()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """For tests that only read, so that the course is typeset once."""
    running = Server(tmp_path_factory.mktemp("data")).start()
    yield running
    running.kill()
