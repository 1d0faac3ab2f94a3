"""The lab in a terminal: results on standard output, and remarks on standard error."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import polib

from glm.printing import format_numbers, matrix_lines
from study.files import LOCALES
from study.lab import prediction
from study.lab.cells import Cells
from study.lab.choices import Meaning, Specification
from study.lab.comparing import analysis_of_deviance, compare
from study.lab.effects import RATIOS, effects
from study.lab.fitting import Fitted, fit_table
from study.lab.messages import Note, Refusal, listed
from study.lab.remarks import remarks
from study.lab.table import Table

BAD_CELL = "Use --missing TEXT or --factor COLUMN to say which."
# On the page a control stands beside each of these messages.
OPTIONS = {
    "lab_encoding_guessed": "If that is wrong, name another with --encoding.",
    "lab_sheet_chosen": "Name another with --sheet.",
    "lab_no_header": "Use --header-row N to name it.",
    "lab_bad_cell": BAD_CELL,
    "lab_bad_cells": BAD_CELL,
    "lab_decimal_unclear": "Use --decimal . or --decimal , to say which.",
    "lab_thousands_assumed": "If it is a decimal comma, use --decimal , to say so.",
    "lab_bad_power": "Give it with --power.",
    "lab_bad_k": "Give it with --k.",
}


def run(read: Callable[[], Cells], arguments: Namespace) -> None:
    try:
        table = _table(read(), arguments)
        chosen = {each.name: getattr(arguments, each.name) for each in fields(Specification)}
        fitted = fit_table(table, Specification(**chosen))
        print(fitted.fit.summary(), end="", flush=True)
        _remark(remarks(fitted))
        _print_more(table, fitted, arguments)
        if arguments.save:
            _save(fitted, arguments.save)
    except Refusal as refusal:
        sys.exit(_worded(refusal))


def _table(cells: Cells, arguments: Namespace) -> Table:
    _remark(cells.notes)
    bases = _pairs("--base", arguments.base)
    kinds = dict.fromkeys([*arguments.factor, *bases], "factor")
    table = Table(cells, Meaning(arguments.decimal, arguments.missing, kinds, bases))
    for name in kinds:
        if name not in table.names:
            raise Refusal("lab_unknown_column", name=name, choices=listed(table.names))
        factor = table[name].factor
        if factor is not None and name in bases and bases[name] not in factor.levels:
            levels = listed(factor.levels)
            raise Refusal("lab_unknown_level", name=name, value=bases[name], choices=levels)
    return table


def _pairs(flag: str, given: list[str]) -> dict[str, str]:
    if bad := [each for each in given if "=" not in each]:
        sys.exit(f"{flag} takes a column, an equals sign and a value, not {bad[0]}.")
    return {name: value for name, _, value in (each.partition("=") for each in given)}


def _print_more(table: Table, fitted: Fitted, arguments: Namespace) -> None:
    if arguments.relativities and (rows := effects(fitted.fit)):
        title = RATIOS.get(fitted.fit.link.name, "estimate").replace("_", " ").capitalize()
        names = [f"{row.outcome}: {row.name}" if row.outcome else row.name for row in rows]
        _print_intervals(title, names, [(row.value, row.lower, row.upper) for row in rows])
    if arguments.anova:
        print(f"Analysis of Deviance Table\n\n{analysis_of_deviance(fitted)}\n")
    if arguments.compare:
        other = fit_table(table, replace(fitted.specification, formula=arguments.compare))
        print(f"Model 1: {fitted.fit.formula.text}\nModel 2: {other.fit.formula.text}")
        verdict = compare({"1": fitted, "2": other})
        notes = filter(None, [*verdict.reasoning, verdict.conclusion])
        print(*map(_worded, notes), "", sep="\n")
    if risk := _pairs("--predict", arguments.predict):
        needed = [field.name for field in prediction.fields(fitted)]
        if set(needed) != set(risk):
            sys.exit(f"Give --predict COLUMN=VALUE for just these columns: {', '.join(needed)}.")
        means = prediction.predict(fitted, risk)
        names = [each.outcome or "mean" for each in means]
        _print_intervals("Prediction", names, [(m.mean, m.lower, m.upper) for m in means])


def _print_intervals(title: str, names: list[str], rows: list[tuple[float, float, float]]) -> None:
    columns = (format_numbers(column, 4, "") for column in zip(*rows, strict=True))
    table = list(zip((title, "2.5 %", "97.5 %"), columns, strict=True))
    print(*matrix_lines(names, table), "", sep="\n")


def _save(fitted: Fitted, folder: Path) -> None:
    from study.lab.downloads import coefficients_csv, rows_csv
    from study.lab.r_script import r_files

    files = {"coefficients.csv": coefficients_csv(fitted), "rows.csv": rows_csv(fitted)}
    files |= r_files(fitted)
    if taken := [name for name in files if (folder / name).exists()]:  # it may be the input itself
        sys.exit(f"{folder / taken[0]} exists already. Name another folder with --save.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        sys.exit(f"Cannot write to {folder} ({error.strerror}).")
    print(f"Wrote {', '.join(files)} to {folder}.", file=sys.stderr)


def _remark(notes: list[Note]) -> None:
    for note in notes:
        print(f"Note: {_worded(note)}", file=sys.stderr)


def _worded(note: Note) -> str:
    values = {k: ", ".join(v) if isinstance(v, tuple) else v for k, v in note.values.items()}
    sentence = _english().get(note.code, note.code).format(**values)
    return f"{sentence} {OPTIONS.get(note.code, '')}".strip()


@cache
def _english() -> dict[str, str]:
    catalogue = polib.pofile(str(LOCALES / "en" / "reasons" / "lab.po"))
    return {entry.msgid: entry.msgstr for entry in catalogue}
