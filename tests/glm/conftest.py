import json
import os
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import glm

CASES = Path(__file__).parent / "cases"


class Case(dict):
    """A model from a folder's cases.json, with whatever R reported for it."""

    @property
    def data(self):
        return _table(self["folder"] / self["data"])

    def fit(self):
        options = {name: self.get(name) for name in ("family", "link", "weights", "power", "k")}
        return glm.fit(self["formula"], self.data, **options)


@cache
def _table(path):
    return pd.read_csv(path, keep_default_na=False, na_values=["NA"])


def _cases(folder):
    entries = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
    cases = {entry["id"]: Case(entry, folder=folder) for entry in entries}
    if (reference := folder / "reference.jsonl").exists():
        for line in map(json.loads, reference.read_text(encoding="utf-8").splitlines()):
            cases[line["id"]]["reference"] = line
    return cases


def pytest_generate_tests(metafunc):
    folders = {"r_case": [CASES / "r"], "case": [CASES / "r", CASES / "random"]}
    if fresh := os.environ.get("GLM_CASES"):
        folders["case"] = [Path(fresh)]
    for name in folders.keys() & metafunc.fixturenames:
        cases = [case for folder in folders[name] for case in _cases(folder).values()]
        metafunc.parametrize(name, cases, ids=[case["id"] for case in cases])


@pytest.fixture(scope="session")
def hard():
    return _cases(CASES / "r-hard")


@pytest.fixture(scope="session")
def table():
    return lambda name: _table(CASES / "r" / f"{name}.csv").copy()
