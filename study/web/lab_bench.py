"""One of a learner's files, with its choices and models, and all that is worked out from them.

The database is the record. The shelf only saves working things out again, and its keys begin with
the learner and hold every choice, so nothing on it is ever stale or another's.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar

from flask import abort

from study.lab.choices import MAX_BYTES, Layout, Meaning, Specification
from study.lab.shelf import Shelf
from study.learner import lab as stored
from study.learner.database import Records
from study.web.context import transaction
from study.web.lab_turns import LARGE_FILE, LARGE_TABLE, turn

# The lab's libraries are imported on first use, so that they do not slow the app's start.
if TYPE_CHECKING:
    from study.lab.cells import Cells
    from study.lab.comparing import Verdict
    from study.lab.report import Outline, Report
    from study.lab.table import Table

Chosen = TypeVar("Chosen", Layout, Meaning, Specification)

_shelf = Shelf(budget=700_000_000)


@dataclass(frozen=True)
class Model:
    id: str
    number: int
    specification: Specification


@dataclass(frozen=True)
class Bench:
    learner_id: int
    file: stored.File
    layout: Layout
    meaning: Meaning
    models: dict[str, Model]
    latest: Model | None  # the one that was fitted last

    def cells(self, content: bytes | None = None) -> "Cells":
        from study.lab.cells import read_cells

        key = self.learner_id, self.file.id, self.layout
        kept: Cells | None = _shelf.find(key)
        if kept:
            return kept
        file = self._content() if content is None else content
        with turn(len(file) > LARGE_FILE):
            return _shelf.get(key, lambda: read_cells(file, self.layout), lambda made: made.memory)

    def table(self) -> "Table":
        from study.lab.table import Table

        return _shelf.get(
            self._key(), lambda: Table(self.cells(), self.meaning), lambda made: made.cells.memory
        )

    def report(self, specification: Specification) -> "Report":
        from study.lab.fitting import fit_table
        from study.lab.report import Report

        self.table()  # which then stays on the shelf as long as its fits
        key = self._key(specification)
        kept: Report | None = _shelf.find(key)
        if kept:
            return kept
        with self.turn():
            table = self.table()  # now the latest used, so that room is made from all else
            return _shelf.get(
                key, lambda: Report(fit_table(table, specification)), lambda made: made.memory
            )

    def turn(self) -> AbstractContextManager[None]:
        """For any work that goes through all the rows."""
        return turn(len(self.table().rows) > LARGE_TABLE)

    def outline(self, model: Model) -> "Outline":
        specification = model.specification
        key = self._key(specification, "outline")
        return _shelf.get(key, lambda: self.report(specification).outline)

    def verdict(self, *pair: Model) -> "Verdict":
        from study.lab.comparing import compare

        def work_out() -> "Verdict":
            with self.turn():
                return compare({str(m.number): self.report(m.specification).fitted for m in pair})

        return _shelf.get(self._key(*pair), work_out)

    def forget(self) -> None:
        _shelf.forget(self.learner_id, self.file.id)

    def _key(self, *more: object) -> tuple[Any, ...]:
        return self.learner_id, self.file.id, self.layout, repr(self.meaning), *more

    def _content(self) -> bytes:
        with transaction() as records:
            packed = stored.load_packed(records, self.file.id)
        return abort(404) if packed is None else stored.unpack(packed, MAX_BYTES)


def open_bench(file_id: str) -> Bench:
    with transaction() as records:
        file = stored.load_files(records).get(file_id) or abort(404)
        choices, kept = stored.load_choices(records, file_id), stored.load_models(records, file_id)
    models = {
        id: Model(id, model.number, _among(model.specification, Specification))
        for id, model in kept.items()
    }
    latest = max(reversed(kept), key=lambda id: kept[id].updated_at, default="")
    layout, meaning = _among(choices, Layout), _among(choices, Meaning)
    return Bench(records.learner_id, file, layout, meaning, models, models.get(latest))


def new_bench(file: stored.File) -> Bench:
    """For a file that is not stored yet."""
    with transaction() as records:
        return Bench(records.learner_id, file, Layout(), Meaning(), {}, None)


@contextmanager
def changing(file_id: str) -> Iterator[Records]:
    """Another tab may have deleted the file since it was opened."""
    with transaction(write=True) as records:
        if file_id not in stored.load_files(records):
            abort(404)
        yield records


def _among(values: stored.Values, kind: type[Chosen]) -> Chosen:
    return kind(**{each.name: values[each.name] for each in fields(kind) if each.name in values})
