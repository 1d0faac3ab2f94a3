"""Joins the progress of two machines. Pure. Merging the same rows again changes nothing."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from operator import or_
from typing import Any

from sqlalchemy import Table

from study.learner import drafts
from study.learner.attempts import Answers
from study.learner.tables.lab import lab_models
from study.learner.tables.reading import readings
from study.learner.tables.reviews import reviews
from study.learner.tables.work import attempts, exams, submissions
from study.learner.transfer.rows import TASK, Progress, Row, by_key, getter, key_names
from study.marking.derivations import LINES

PLACES = ("version", "number")  # a key that ends in one of these numbers the entries of a log


def merge(ours: Progress, theirs: Progress) -> Progress:
    """The rows of each table in `theirs`. Every key of ours is still there."""
    return {table: _merge_table(table, ours, theirs) for table in theirs}


def _merge_table(table: Table, ours: Progress, theirs: Progress) -> list[Row]:
    if "made_at" in table.c and key_names(table)[-1] in PLACES:
        return _merge_logs(table, ours[table], theirs[table])
    here = by_key(table, ours[table])
    arriving = theirs[table]
    if table is exams:
        arriving = _with_free_seeds(ours[table], arriving)
    elif table is lab_models:
        arriving = _with_free_numbers(ours[table], arriving)
    checked = [_checked_lines(side) if table is attempts else {} for side in (ours, theirs)]
    for key, other in by_key(table, arriving).items():
        own = here.setdefault(key, other)
        if own == other or "updated_at" not in own:
            continue
        theirs_is_later = other["updated_at"] > own["updated_at"]
        later, earlier = (other, own) if theirs_is_later else (own, other)
        if table is attempts:
            later = _merge_attempt(later, earlier, checked[theirs_is_later].get(key, set()))
        elif table is exams:
            later = _merge_exam(later, earlier)
        elif table is readings:
            later = later | {"finished": later["finished"] or earlier["finished"]}
        here[key] = later
    return list(here.values())


def _merge_attempt(later: Row, earlier: Row, outgrown: set[str]) -> Row:
    """The later draft, and what the earlier adds: but not a line that was checked, then changed."""
    added: Answers = dict(earlier["draft"]) if earlier["numbers"] == later["numbers"] else {}
    lines = ["" if line in outgrown else line for line in added.pop(LINES, "").split("\n")]
    draft = added | later["draft"]
    if any(lines):
        draft = drafts.merge({LINES: ""} | draft, {LINES: "\n".join(lines)})
    both_hints = or_ if later["kind"] == "exercise" else max  # a bit for each part, or a count
    return later | {
        "draft": draft,
        "hints": both_hints(later["hints"], earlier["hints"]),
        "solution_seen": later["solution_seen"] or earlier["solution_seen"],
    }


def _checked_lines(side: Progress) -> dict[Any, set[str]]:
    lines, task = defaultdict(set), getter(TASK)
    for row in side[submissions]:
        lines[task(row)].update(row["answers"].get(LINES, "").split("\n"))
    return lines


def _merge_exam(later: Row, earlier: Row) -> Row:
    """A paper that was handed in stays as it was handed in."""
    if later["finished_at"]:
        return later
    if earlier["finished_at"]:
        return earlier
    return later | {"answers": earlier["answers"] | later["answers"]}


def _with_free_seeds(ours: Sequence[Row], theirs: Sequence[Row]) -> list[Row]:
    """Two sittings may share a seed. An exam holds its own paper, so one can take another seed."""

    def sitting(row: Row) -> Any:
        return row["started_at"], json.dumps(row["paper"], sort_keys=True)

    seeds = {sitting(row): row["seed"] for row in ours}
    own_seeds = {row["seed"] for row in ours}
    taken = own_seeds | {row["seed"] for row in theirs}
    for row in theirs:
        if sitting(row) not in seeds and row["seed"] in own_seeds:
            seeds[sitting(row)] = free = next(seed for seed in count(1) if seed not in taken)
            taken.add(free)
    return [row | {"seed": seeds.get(sitting(row), row["seed"])} for row in theirs]


def _with_free_numbers(ours: Sequence[Row], theirs: Sequence[Row]) -> list[Row]:
    """The lab calls a file's models by number, so no two may share one."""
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for row in [*ours, *theirs]:
        of_file = numbers[row["file_id"]]
        if row["id"] not in of_file:
            taken = set(of_file.values())
            of_file[row["id"]] = next(n for n in chain([row["number"]], count(1)) if n not in taken)
    return [row | {"number": numbers[row["file_id"]][row["id"]]} for row in theirs]


def _merge_logs(table: Table, ours: Sequence[Row], theirs: Sequence[Row]) -> list[Row]:
    *subject, place = key_names(table)
    logs: dict[Any, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    subject_of = getter(subject)
    for side, rows in enumerate((ours, theirs)):
        for row in sorted(rows, key=getter([place])):
            logs[subject_of(row)][side].append(row)
    return [
        row if row[place] == number else row | {place: number}
        for own, other in logs.values()
        for number, row in enumerate(_merge_log(table, own, other), 1)
    ]


def _merge_log(table: Table, own: list[Row], other: list[Row]) -> list[Row]:
    """Each entry once, in the order of time. An undo stays with the review that it undid."""
    if not own or own == other:
        return other
    own_events, other_events = _events(table, own), _events(table, other)
    events = own_events | {
        name: rows
        for name, rows in other_events.items()
        if len(rows) > len(own_events.get(name, []))
    }
    # A log that has it all is kept as it is, since a clock that was put back would reorder it.
    for log, its_events in ((own, own_events), (other, other_events)):
        if all(len(its_events.get(name, [])) == len(rows) for name, rows in events.items()):
            return log
    in_order = sorted(events.values(), key=lambda rows: rows[0]["made_at"])
    return [row for rows in in_order for row in rows]


def _events(table: Table, log: Iterable[Row]) -> dict[Any, list[Row]]:
    """Each entry, followed by its undo if it has one, under a name that both machines give it."""
    events: dict[Any, list[Row]] = {}
    standing: list[list[Row]] = []
    seen: Counter[Any] = Counter()
    for row in log:
        if table is reviews and row["grade"] is None:
            if standing:
                standing.pop().append(row)
            continue
        what = row["made_at"], row["grade"] if table is reviews else row.get("marks")
        seen[what] += 1
        events[what, seen[what]] = event = [row]
        standing.append(event)
    return events
