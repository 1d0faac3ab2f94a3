"""A learner's rows in a form that means the same on any machine: with no id that a counter gave.

Every table travels unless its `info` says why not: `private`, `local` or `derived`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Column, ColumnElement, FromClause, Table, bindparam, select

from study.learner.database import Records
from study.learner.tables import metadata
from study.learner.tables.lab import lab_files
from study.learner.tables.people import learners
from study.learner.tables.work import attempts, submissions

Row = dict[str, Any]
Progress = dict[Table, list[Row]]

# A table comes after those that it refers to.
TABLES = [
    table
    for table in metadata.sorted_tables
    if table is not learners and not table.info.keys() & {"private", "local", "derived"}
]
# The lab's files, which may be too large to travel, and what is nothing without them.
LAB = [
    table
    for table in TABLES
    if table is lab_files or any(key.references(lab_files) for key in table.foreign_keys)
]
TASK = ("kind", "task_id", "seed")  # stands in for an attempt's id


@cache
def columns_of(table: Table) -> dict[str, Column[Any]]:
    named = [attempts.c[name] for name in TASK] if table is submissions else []
    local = {table.c.learner_id, attempts.c.id, submissions.c.attempt_id}
    return {column.name: column for column in [*named, *table.c] if column not in local}


@cache
def key_names(table: Table) -> tuple[str, ...]:
    own = [name for name, column in columns_of(table).items() if column.primary_key]
    return (*TASK, *own) if table in (attempts, submissions) else tuple(own)


def getter(names: Sequence[str]) -> Callable[[Row], Any]:
    return itemgetter(*names) if names else lambda _: ()


def by_key(table: Table, rows: Iterable[Row]) -> dict[Any, Row]:
    key = getter(key_names(table))
    return {key(row): row for row in rows}


def load_rows(records: Records, table: Table, *which: ColumnElement[bool]) -> list[Row]:
    """In the order of their keys, which the two databases would each sort in their own way."""
    source: FromClause = table
    if table is submissions:
        source = table.join(attempts, attempts.c.id == submissions.c.attempt_id)
    query = select(*columns_of(table).values()).select_from(source)
    mine = query.where(table.c.learner_id == records.learner_id, *which)
    names = list(columns_of(table))
    rows = [dict(zip(names, row, strict=True)) for row in records.connection.execute(mine).all()]
    return sorted(rows, key=getter(key_names(table)))


def load_progress(records: Records, file_ids: Sequence[str]) -> Progress:
    """Everything, but of the lab's files only these, as all of them could fill the memory."""
    which = {lab_files: [lab_files.c.id.in_(file_ids)]}
    return {table: load_rows(records, table, *which.get(table, [])) for table in TABLES}


def split_orphans(table: Table, progress: Progress) -> tuple[list[Row], list[Row]]:
    """The rows whose every reference is to a row of `progress`, and the rest."""
    references: list[tuple[Sequence[str], Table, Sequence[str]]] = [(TASK, attempts, TASK)]
    if table is not submissions:
        references = [
            (
                [link.parent.name for link in links],
                constraint.referred_table,
                [link.column.name for link in links],
            )
            for constraint in table.foreign_key_constraints
            if (links := [each for each in constraint.elements if each.parent.name != "learner_id"])
        ]
    known = [
        (getter(own), {None, *map(getter(other), progress[parent])})
        for own, parent, other in references
    ]
    sides: tuple[list[Row], list[Row]] = [], []
    for row in progress[table]:
        sides[any(refers_to(row) not in keys for refers_to, keys in known)].append(row)
    return sides


def insert_rows(records: Records, table: Table, rows: Sequence[Row]) -> None:
    if rows:
        records.connection.execute(table.insert(), _as_stored(records, table, rows))


def update_rows(records: Records, table: Table, rows: Sequence[Row]) -> None:
    if not rows:
        return
    key = ("learner_id", *TASK) if table is attempts else table.primary_key.columns.keys()
    update = table.update().where(*(table.c[name] == bindparam(f"of_{name}") for name in key))
    values = [
        {f"of_{name}" if name in key else name: value for name, value in row.items()}
        for row in _as_stored(records, table, rows)
    ]
    records.connection.execute(update, values)


def _as_stored(records: Records, table: Table, rows: Sequence[Row]) -> list[Row]:
    stored = [{**row, "learner_id": records.learner_id} for row in rows]
    if table is submissions:
        query = select(*attempts.c[TASK], attempts.c.id).filter_by(learner_id=records.learner_id)
        ids = {tuple(task): id_ for *task, id_ in records.connection.execute(query)}
        for row in stored:
            row["attempt_id"] = ids[tuple(row.pop(name) for name in TASK)]
    return stored
