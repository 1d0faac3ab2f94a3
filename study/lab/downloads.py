"""Results and data as CSV that Excel opens in any language, and in which it runs nothing."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.csv

from glm.arrays import Floats
from study.lab.effects import RATIOS
from study.lab.fitting import Fitted

# Excel takes a cell that begins so for a formula, unless it is a plain number.
RUNS = re.compile(r"(?![-+]?\d+(\.\d+)?$)\s*[-+=@＝＋－＠']")


def inert(text: str) -> str:
    """With the apostrophe that marks text. So that it can be undone, an apostrophe gets one too."""
    return f"'{text}" if RUNS.match(text) else text


def texts(cells: Iterable[str | None]) -> pa.Array:
    return pa.array([cell and inert(cell) for cell in cells], pa.string())


def numbers(values: Floats) -> pa.Array:
    return pa.array(values.ravel(), mask=np.isnan(values.ravel()))


def as_csv(columns: Mapping[str, pa.Array]) -> bytes:
    """A missing value is an empty cell."""
    header, file = io.StringIO(), io.BytesIO()
    csv.writer(header, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(map(inert, columns))
    file.write(codecs.BOM_UTF8 + header.getvalue().encode())
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(include_header=False))
    return file.getvalue()


def coefficients_csv(fitted: Fitted) -> bytes:
    fit = fitted.fit
    outcomes = fit.classes[1:] if fitted.is_multinomial else ()
    columns = {"class": texts(c for c in outcomes for _ in fit.names)} if outcomes else {}
    columns["term"] = texts(fit.names * max(len(outcomes), 1))
    beta, lower, upper = fit.intervals()
    results = {
        "estimate": beta,
        "std_error": fit.standard_errors,
        "z_value" if fit.known_phi else "t_value": fit.wald_statistics,
        "p_value": fit.p_values,
        "lower_95": lower,
        "upper_95": upper,
    }
    if ratio := RATIOS.get(fit.link.name):
        names = ratio, f"{ratio}_lower_95", f"{ratio}_upper_95"
        with np.errstate(over="ignore"):
            results |= zip(names, np.exp([beta, lower, upper]), strict=True)
    return as_csv(columns | {name: numbers(values) for name, values in results.items()})


def rows_csv(fitted: Fitted) -> bytes:
    """Each fitted row, under its number in the file."""
    fit = fitted.fit
    if fitted.is_multinomial:
        results = {f"fitted_{c}": mu for c, mu in zip(fit.classes, fit.fitted.T, strict=True)}
    else:
        results = {
            "observed": fit.model.y,
            "fitted": fit.fitted,
            "linear_predictor": fit.linear_predictor,
            "pearson_residual": fit.pearson_residuals,
        }
    results["deviance_residual"] = fit.deviance_residuals
    for name, values in (("leverage", fit.leverage), ("cooks_distance", fit.cooks_distance)):
        results[name] = np.full(len(fit.rows), np.nan)
        results[name][fit.model.w > 0] = values
    columns = {name: numbers(values) for name, values in results.items()}
    return as_csv({"row": pa.array(fitted.rows)} | columns)
