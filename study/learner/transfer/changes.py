"""Importing, resetting and going back. Each first keeps what it is about to change."""

import json
from datetime import datetime

from study.learner.backups import Backups
from study.learner.database import Records
from study.learner.drill import rebuild_cards
from study.learner.tables.lab import lab_files
from study.learner.tables.own_cards import own_cards
from study.learner.tables.reviews import reviews
from study.learner.transfer.copies import copy_as_export, keep_copy, load_copies
from study.learner.transfer.merging import merge
from study.learner.transfer.quotas import check_room
from study.learner.transfer.reading import read_document
from study.learner.transfer.rows import (
    LAB,
    TABLES,
    Progress,
    by_key,
    insert_rows,
    load_progress,
    load_rows,
    update_rows,
)

COPIED = [table for table in TABLES if table not in LAB]  # the lab's files are too large
RESET = [table for table in COPIED if table is not own_cards]  # writing them is not progress


def import_progress(
    records: Records, theirs: Progress, backups: Backups | None, now: datetime
) -> bool:
    """Whether there was anything new in it."""
    check_room(records, theirs)
    ours = load_progress(records, [file["id"] for file in theirs[lab_files]])
    changes = {}
    for table, rows in merge(ours, theirs).items():
        before, after = by_key(table, ours[table]), by_key(table, rows)
        added = [row for key, row in after.items() if key not in before]
        changed = [row for key, row in after.items() if before.get(key, row) != row]
        if added or changed:
            changes[table] = added, changed
    if changes:
        _keep(records, ours, "before-import", backups, now)
    for table, (added, changed) in changes.items():
        insert_rows(records, table, added)
        update_rows(records, table, changed)
    if reviews in changes:
        rebuild_cards(records)
    return bool(changes)


def reset_progress(records: Records, backups: Backups | None, now: datetime) -> None:
    _replace(records, {table: [] for table in RESET}, "before-reset", backups, now)


def go_back(records: Records, number: int, backups: Backups | None, now: datetime) -> bool:
    """Whether the learner has a copy with this number."""
    occasion = {copy.number: copy.occasion for copy in load_copies(records)}.get(number)
    if not (content := copy_as_export(records, number)):
        return False
    then = read_document(json.loads(content)).progress
    tables = RESET if occasion == "before-reset" else COPIED
    _replace(records, {table: then[table] for table in tables}, "before-undo", backups, now)
    return True


def _replace(
    records: Records, wanted: Progress, occasion: str, backups: Backups | None, now: datetime
) -> None:
    ours = {table: load_rows(records, table) for table in COPIED}
    if all(ours[table] == rows for table, rows in wanted.items()):
        return  # so a repeat cannot push out the copy that matters
    _keep(records, ours, occasion, backups, now)
    for table in reversed(wanted):
        records.connection.execute(table.delete().filter_by(learner_id=records.learner_id))
    for table, rows in wanted.items():
        insert_rows(records, table, rows)
    rebuild_cards(records)


def _keep(
    records: Records, ours: Progress, occasion: str, backups: Backups | None, now: datetime
) -> None:
    if backups:
        backups.make(occasion, now)
    keep_copy(records, {table: ours[table] for table in COPIED}, occasion, now)
