"""The text of summary(), laid out as R 4.2 prints it."""

import math
import re
import textwrap
from typing import TYPE_CHECKING

import numpy as np

from glm.families import Exponential, NegativeBinomial, Tweedie
from glm.printing import (
    LINE_WIDTH,
    format_number,
    format_numbers,
    format_p_values,
    matrix_lines,
    vector_lines,
)
from glm.syntax import column_node

if TYPE_CHECKING:
    from glm.comparison import Comparison
    from glm.result import Fit

DIGITS = 4
CALL_WIDTH = 60
STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def glm_summary(fit: "Fit") -> str:
    in_call, in_words = family_names(fit)
    dispersion = format_number(fit.dispersion, missing="NaN")
    deviances = _aligned(format_numbers([fit.null_deviance, fit.deviance], DIGITS + 1, "NaN"))
    dfs = _aligned([str(fit.df_null), str(fit.df_residual)])
    lines = ["", "Call:", _call("glm", fit, f"family = {in_call}"), ""]
    lines += ["Deviance Residuals: ", *_residuals(fit), "", *_coefficients(fit), ""]
    lines += [f"(Dispersion parameter for {in_words} family taken to be {dispersion})", ""]
    for label, deviance, df in zip(("    Null", "Residual"), deviances, dfs, strict=True):
        lines.append(f"{label} deviance: {deviance}  on {df}  degrees of freedom")
    if dropped := fit.specification.dropped_rows:
        lines.append(f"  ({dropped} observation{'s' * (dropped > 1)} deleted due to missingness)")
    lines += [f"AIC: {format_number(fit.aic, DIGITS + 1)}", ""]
    lines += [f"Number of Fisher Scoring iterations: {len(fit.iterations)}", ""]
    return _with_warnings(lines, fit)


def multinomial_summary(fit: "Fit") -> str:
    """As summary() prints a fit of nnet's multinom()."""
    lines = ["Call:", _call("multinom", fit), ""]
    for title, values in (
        ("Coefficients:", fit.coefficients),
        ("Std. Errors:", fit.standard_errors),
    ):
        columns = zip(fit.names, (format_numbers(column, 7) for column in values.T), strict=True)
        lines += [title, *matrix_lines(fit.classes[1:], list(columns)), ""]
    lines.append(f"Residual Deviance: {format_number(fit.deviance)} ")
    return _with_warnings([*lines, f"AIC: {format_number(fit.aic)} "], fit)


def anova_table(fit: "Fit", rows: list["Comparison"], test: str) -> str:
    def where_tested(cells: list[str]) -> list[str]:
        return ["", *(cell if row.df else "" for row, cell in zip(rows, cells, strict=True))]

    drops, p_values = [row.drop for row in rows], [row.p_value for row in rows]
    deviances = [fit.null_deviance, *(row.residual_deviance for row in rows)]
    columns = [
        ("Df", ["", *(str(row.df) for row in rows)]),
        ("Deviance", ["", *_zapped(drops, DIGITS + 1)]),
        ("Resid. Df", [str(fit.df_null), *(str(row.residual_df) for row in rows)]),
        ("Resid. Dev", _zapped(deviances, DIGITS + 1)),
    ]
    if test == "F":
        F = _rounded([row.statistic for row in rows], DIGITS, DIGITS + 1)
        columns.append(("F", where_tested(F)))
    heading = "Pr(>F)" if test == "F" else "Pr(>Chi)"
    columns.append((heading, where_tested(format_p_values(p_values, DIGITS))))
    names = ["NULL", *(row.term for row in rows)]
    return "\n".join(_starred(names, columns, [math.nan, *p_values]))


def _with_warnings(lines: list[str], fit: "Fit") -> str:
    for warning in fit.warnings:
        lines += textwrap.wrap(f"Warning: {warning}", LINE_WIDTH, subsequent_indent="  ")
    return "\n".join(lines) + "\n"


def _aligned(cells: list[str]) -> list[str]:
    return [cell.rjust(max(map(len, cells))) for cell in cells]


def family_names(fit: "Fit") -> tuple[str, str]:
    """The family as R code, and as R's summary names it."""
    family, link = fit.family, fit.link.name
    arguments = [] if link == family.default_link else [f'link = "{link}"']
    function = words = "Gamma" if isinstance(family, Exponential) else family.name
    if isinstance(family, NegativeBinomial):
        arguments.insert(0, format_number(family.k, 15))
        words = f"Negative Binomial({format_number(round(family.k, 4))})"
    if isinstance(family, Tweedie):
        link_power = {"log": 0, "identity": 1, "inverse": -1, "sqrt": 0.5, "1/mu^2": -2}[link]
        arguments = [f"var.power = {format_number(family.power, 15)}", f"link.power = {link_power}"]
        words = "Tweedie"
    return (f"{function}({', '.join(arguments)})" if arguments else function), words


def _call(function: str, fit: "Fit", *family: str) -> str:
    """R starts a new line at the first comma or spaced operator past 60 characters."""
    arguments = [f"formula = {fit.formula.text}", *family, "data = data"]
    if fit.specification.weights is not None:
        arguments.append(f"weights = {column_node(fit.specification.weights).text}")
    lines = [""]
    for piece in re.split(
        r"(?<=, )|(?<= [-+*<>&|] )|(?<=[<>=!]= )|(?<=%in% )", f"{function}({', '.join(arguments)})"
    ):
        if len(lines[-1].encode()) > CALL_WIDTH:
            lines.append("    ")
        lines[-1] += piece
    return "\n".join(lines)


def _residuals(fit: "Fit") -> list[str]:
    residuals = fit.deviance_residuals
    if fit.df_residual == 0:
        return vector_lines(["0"] * len(residuals))
    if fit.df_residual > 5:
        names = ["Min", "1Q", "Median", "3Q", "Max"]
        residuals = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
    else:
        names = [str(row + 1) for row in fit.rows]
    return vector_lines(_zapped(residuals.tolist(), DIGITS), names)


def _zapped(values: list[float], digits: int) -> list[str]:
    """As R's zapsmall() leaves them: rounded where the largest has about five figures."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0)
    decimals = max(0, round(DIGITS + 1 - math.log10(largest))) if largest else 0
    return _rounded(values, decimals, digits)


def _coefficients(fit: "Fit") -> list[str]:
    if not fit.names:
        return ["No Coefficients"]
    no_test = np.isnan(fit.coefficients) | fit.untestable
    aliased = int(np.isnan(fit.coefficients).sum())
    letter, p_values = "z" if fit.known_phi else "t", fit.p_values.tolist()
    estimates, errors = _estimates_and_errors(fit)
    tests = {
        f"{letter} value": _rounded(fit.wald_statistics.tolist(), DIGITS - 1),
        f"Pr(>|{letter}|)": format_p_values(p_values, DIGITS - 1),
    }
    columns = [("Estimate", estimates), ("Std. Error", errors)]
    columns += [(name, np.where(no_test, "NA", cells).tolist()) for name, cells in tests.items()]
    note = f" ({aliased} not defined because of singularities)" if aliased else ""
    return [f"Coefficients:{note}", *_starred(fit.names, columns, p_values)]


def _starred(
    names: list[str], columns: list[tuple[str, list[str]]], p_values: list[float]
) -> list[str]:
    """A table, with stars and their legend if any row earns one."""
    if not any(p < 0.1 for p in p_values):
        return matrix_lines(names, columns)
    stars = [next((mark for limit, mark in STARS if p <= limit), "") for p in p_values]
    marks = [mark.ljust(max(map(len, stars))) for mark in stars]
    return [*matrix_lines(names, [*columns, ("", marks)]), "---", LEGEND]


def _estimates_and_errors(fit: "Fit") -> tuple[list[str], list[str]]:
    """Both columns share their decimals: enough to show the smallest entry to four figures."""
    both = np.concatenate([fit.coefficients, fit.standard_errors])
    sizes = np.abs(both[np.isfinite(both) & (both != 0)])
    leading = 1 + math.floor(math.log10(sizes.min())) if len(sizes) else 1
    cells = np.array(_aligned(_rounded(both.tolist(), max(1, DIGITS - leading)))).reshape(2, -1)
    missing = "NA".rjust(len(cells[0, 0]))
    estimates, errors = np.where(np.isnan(fit.coefficients), missing, cells).tolist()
    return estimates, errors


def _rounded(values: list[float], decimals: int, digits: int = DIGITS) -> list[str]:
    return format_numbers([round(value, decimals) for value in values], digits, "NaN")
