"""The data, and an R script that repeats the fit. No name or level reaches R except quoted."""

import io
import re
import zipfile

import numpy as np
import pyarrow as pa

from glm.columns import LOGICAL
from glm.summary import family_names
from glm.syntax import FUNCTIONS, Node, parse
from study.lab.downloads import as_csv, inert, numbers, texts
from study.lab.fitting import FACTOR_CALLS, Fitted
from study.lab.table import Column

DATA, SCRIPT = "data.csv", "fit.R"
PLAIN_NAME = re.compile(r"[A-Za-zא-ת][A-Za-zא-ת0-9._]*")
RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_[a-z]+_)?"
)
PACKAGES = {"tweedie": "statmod", "negative.binomial": "MASS", "multinomial": "nnet"}
INTRODUCTION = f"""\
# Repeats a fit from GLM Study's lab. Make the folder of {DATA} the working directory, then run
# this file in RStudio, or with: Rscript {SCRIPT}
"""
UTF_8 = 'if (!l10n_info()[["UTF-8"]]) invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))\n'


def r_files(fitted: Fitted) -> dict[str, bytes]:
    columns = {column.name: _cells(column) for column in fitted.table.columns}
    return {DATA: as_csv(columns), SCRIPT: r_script(fitted).encode()}


def r_archive(fitted: Fitted) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in r_files(fitted).items():
            archive.writestr(name, content)
    return file.getvalue()


def r_script(fitted: Fitted) -> str:
    columns = fitted.table.columns
    classes = ["numeric" if _is_numeric(column) else "character" for column in columns]
    lines = [
        f'data <- read.csv("{DATA}", header = FALSE, skip = 1, encoding = "UTF-8",',
        '                 na.strings = "", blank.lines.skip = FALSE,',
        f"                 colClasses = {_vector(classes)})",
        f"names(data) <- {_vector([column.name for column in columns])}",
    ]
    if factors := [_factor(column) for column in columns if column.factor is not None]:
        lines += ["", "# The first level of each factor is its base.", *factors]
    code = "\n".join([*lines, "", *_fitting(fitted), ""])
    return INTRODUCTION + "\n" + ("" if code.isascii() else UTF_8) + code


def r_call(fitted: Fitted) -> str:
    fit, weights = fitted.fit, fitted.specification.weights
    formula = " ~ ".join(_code(side, fitted) for side in parse(fitted.specification.formula))
    family = [] if fitted.is_multinomial else [f"family = {family_names(fit)[0]}"]
    arguments = [formula, *family, "data = data"]
    if weights:
        arguments.append(f"weights = {r_name(weights)}")
    if fitted.is_multinomial:  # by default it stops well short of the maximum
        arguments.append("reltol = 1e-14, maxit = 5000, MaxNWts = 5000, trace = FALSE")
    elif any(warning.code in ("needs_start", "restarted") for warning in fit.warnings):
        start = ", ".join(map(repr, np.nan_to_num(fit.coefficients).tolist()))
        arguments.append(f"start = c({start})")
    return f"{'multinom' if fitted.is_multinomial else 'glm'}({', '.join(arguments)})"


def r_name(name: str) -> str:
    """As a formula must spell a column."""
    is_plain = PLAIN_NAME.fullmatch(name) and not RESERVED.fullmatch(name)
    return name if is_plain else _quoted(name, "`")


def _fitting(fitted: Fitted) -> list[str]:
    fit, lines = fitted.fit, []
    if package := PACKAGES.get(fit.family.name):
        lines.append(f'library({package})  # if it is missing: install.packages("{package}")')
    lines.append(f"fit <- {r_call(fitted)}")
    if fitted.is_multinomial:
        return [*lines, "print(summary(fit))"]
    is_implied = fit.known_phi is None or fit.family.name in ("poisson", "binomial")
    phi = "" if is_implied else f", dispersion = {fit.known_phi:.15g}"
    test = "Chisq" if fit.known_phi else "F"
    return [*lines, f"print(summary(fit{phi}))", f'print(anova(fit, test = "{test}"{phi}))']


def _is_numeric(column: Column) -> bool:
    return column.kind == "number" and not column.problem


def _cells(column: Column) -> pa.Array:
    if column.problem:  # as they were written, for the learner to mend
        pairs = zip(column.cells.texts.to_pylist(), column.missing, strict=True)
        distinct = texts(None if missing else text for text, missing in pairs)
    elif (factor := column.factor) is not None:
        distinct = texts(factor.levels[code] if code >= 0 else None for code in factor.codes)
    else:
        distinct = numbers(np.asarray(column.numbers))
    return distinct.take(column.cells.codes)


def _factor(column: Column) -> str:
    assert column.factor is not None
    levels, target = list(column.factor.levels), f"data${r_name(column.name)}"
    if tuple(levels) == LOGICAL:
        return f"{target} <- as.logical({target})"
    written = list(map(inert, levels))
    labels = "" if written == levels else f", labels = {_vector(levels)}"
    return f"{target} <- factor({target}, levels = {_vector(written)}{labels})"


def _code(node: Node, fitted: Fitted) -> str:
    if node.kind == "operator":
        left, right = node.arguments
        joint = node.text[len(left.text) : len(node.text) - len(right.text)]
        return _code(left, fitted) + joint + _code(right, fitted)
    inner = [_code(argument, fitted) for argument in node.arguments]
    match node.kind:
        case "name":
            return "." if node.value == "." else r_name(node.value)
        case "string":
            return node.text if node.text in LOGICAL else _quoted(node.value)
        case "number":
            return node.value
        case "brackets":
            return f"({inner[0]})"
        case "sign":
            return node.value + inner[0]
    first = node.arguments[0]
    if node.value == "relevel" and not _is_factor(first, fitted):  # R relevels only a factor
        inner[0] = f"factor({inner[0]})"
    if len(inner) == 2 and node.value != "cbind":  # keep a keyword, as it is in the term's name
        keyword = f"{FUNCTIONS[node.value][1]} = "
        inner[1] = keyword * node.text.endswith(f"{keyword}{node.arguments[1].text})") + inner[1]
    return f"{node.value}({', '.join(inner)})"


def _is_factor(node: Node, fitted: Fitted) -> bool:
    if node.kind == "name":
        factor = fitted.table[node.value].factor
        return factor is not None and factor.levels != LOGICAL
    return node.kind == "call" and node.value in FACTOR_CALLS


def _vector(items: list[str]) -> str:
    """Broken into lines, as R's console takes only so many characters in each."""
    lines = [""]
    for item in map(_quoted, items):
        if len(lines[-1]) > 60:
            lines.append("")
        lines[-1] += f"{item}, "
    return "c(" + "\n  ".join(line.rstrip() for line in lines).removesuffix(",") + ")"


def _quoted(text: str, mark: str = '"') -> str:
    escaped = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
    return mark + "".join(c if c >= " " else f"\\x{ord(c) or 32:02x}" for c in escaped) + mark
