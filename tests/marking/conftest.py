import tomllib
from pathlib import Path

import pytest

from study.marking import DerivationTask

CONTENT = Path(__file__).parents[2] / "content"


@pytest.fixture
def task_data():
    """Each task's parsed file, fresh, so that a test may spoil it."""
    return _task_data()


@pytest.fixture(scope="session")
def tasks():
    return {id: DerivationTask.from_data(id, data) for id, data in _task_data().items()}


def _task_data():
    paths = CONTENT.glob("*/*/derivations/*.toml")
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}
