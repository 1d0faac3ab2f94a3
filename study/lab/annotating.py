"""R's summary, cut into pieces so that each number can say what it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

import glm
from study.lab.effects import column_parts, shared_columns
from study.lab.rounding import ratio_digits, short

CELL = re.compile(r"(< ?\S+|\S+)")
NUMBER = r"(-?\d[\d.e+-]*|-?Inf|NaN|NA)"
QUANTILES = ("min", "lower-quartile", "median", "upper-quartile", "max")
# The lines that stand alone, and the topic of each number in them.
LINES = {
    r"(Coefficients: \()(\d+)( not defined.*)": ["aliased-count"],
    rf"(\(Dispersion .* taken to be ){NUMBER}(\))": ["dispersion"],
    rf"( *Null deviance: +){NUMBER}( +on +)(\d+)(.*)": ["null-deviance", "null-df"],
    rf"(Residual deviance: +){NUMBER}( +on +)(\d+)(.*)": ["deviance", "residual-df"],
    rf"(Residual Deviance: ){NUMBER}( *)": ["multinomial-deviance"],
    r"(  \()(\d+)( observations? deleted.*)": ["missing"],
    rf"(AIC: ){NUMBER}( *)": ["aic"],
    r"(Number of Fisher Scoring iterations: )(\d+)()": ["iterations"],
    r"()(Signif\. codes:)(.*)": ["stars"],
}


@dataclass(frozen=True)
class Piece:
    text: str
    topic: str | None = None  # a block of content/lab.*.md
    values: dict[str, str] = field(default_factory=dict)


def annotated_summary(fit: glm.Fit) -> list[Piece]:
    """Joined, the pieces are the summary without the warnings under it."""
    text = fit.summary().split("\nWarning: ")[0].strip("\n")
    describe = _Describer(fit)
    pieces: list[Piece] = []
    for block in text.split("\n\n"):
        title, *lines = block.split("\n")
        body: list[list[Piece]]
        if title.startswith("Deviance Residuals"):
            body = [[Piece(title)], *_residuals(lines, describe)]
        elif title.startswith(("Coefficients:", "Std. Errors:")):
            body = [describe.line(title), *describe.table(title, lines)]
        else:
            body = [describe.line(line) for line in (title, *lines)]
        for line in body:
            pieces += [*line, Piece("\n")]
        pieces.append(Piece("\n"))
    return [piece for piece in pieces[:-2] if piece.text]


def _cells(text: str, describe: Callable[[int, str], Piece]) -> list[Piece]:
    split = CELL.split(text)
    return [describe(i // 2, part) if i % 2 else Piece(part) for i, part in enumerate(split)]


def _residuals(lines: list[str], describe: "_Describer") -> Iterator[list[Piece]]:
    fit = describe.fit

    def residual(place: int, cell: str) -> Piece:
        if cell.startswith("["):
            return Piece(cell)
        kind = QUANTILES[place] if fit.df_residual > 5 else "one" if fit.df_residual else "zero"
        return Piece(cell, f"residual-{kind}", {"value": cell})

    for number, line in enumerate(lines):
        is_heading = fit.df_residual and number % 2 == 0
        yield [Piece(line)] if is_heading else _cells(line, residual)


class _Describer:
    def __init__(self, fit: glm.Fit) -> None:
        self.fit, self.parts = fit, column_parts(fit)
        self.lower, self.upper = fit.intervals()[1:]
        self.statistics, self.p_values = fit.wald_statistics, fit.p_values

    def line(self, line: str) -> list[Piece]:
        for pattern, topics in LINES.items():
            if found := re.fullmatch(pattern, line):
                return [
                    self._figure(topics[i // 2], part) if i % 2 else Piece(part)
                    for i, part in enumerate(found.groups())
                ]
        return [Piece(line)]

    def _figure(self, topic: str, text: str) -> Piece:
        fit = self.fit
        if topic == "dispersion":
            topic += "-known" if fit.known_phi else "-estimated"
        if topic == "aic" and not np.isfinite(fit.aic):
            topic = "aic-none"
        n, counted = fit.df_residual + fit.rank, fit.rank + fit.family.phi_in_aic
        values = {"n": n, "p": fit.rank, "null_p": n - fit.df_null, "counted": counted}
        values |= {"df": fit.df_residual}
        drop = short(fit.null_deviance - fit.deviance)
        return Piece(
            text, topic, {k: str(v) for k, v in values.items()} | {"value": text, "drop": drop}
        )

    def table(self, title: str, lines: list[str]) -> Iterator[list[Piece]]:
        """Columns that do not fit across continue underneath, with the row names again."""
        multinomial = self.fit.coefficients.ndim > 1
        names: Sequence[str] = self.fit.classes[1:] if multinomial else self.fit.names
        first = 0
        while len(lines) > len(names) and lines[0] != "---":
            (heading, *rows), lines = lines[: len(names) + 1], lines[len(names) + 1 :]
            yield [Piece(heading)]
            bodies = [line[len(name) :] for name, line in zip(names, rows, strict=True)]
            for row, (name, body) in enumerate(zip(names, bodies, strict=True)):

                def cell(place: int, text: str, row: int = row, first: int = first) -> Piece:
                    if multinomial:
                        return self._class_cell(title, row, first + place, text)
                    return self._cell(row, first + place, text)

                yield [Piece(name), *_cells(body, cell)]
            first += max(len(CELL.findall(body)) for body in bodies)
        yield from map(self.line, lines)

    def _cell(self, row: int, column: int, text: str) -> Piece:
        fit = self.fit
        beta = fit.coefficients[row]
        values = {"value": text, "name": fit.names[row]}
        if np.isnan(beta):
            return Piece(text, "aliased", values)
        if fit.untestable[row] and (column or not self._on_boundary):
            return Piece(text, "untestable", values)
        if column == 0:
            return self._estimate(row, values)
        if not fit.df_residual and not fit.known_phi:
            return Piece(text, "no-error", values)
        if column == 1:
            values |= {"lower": short(self.lower[row]), "upper": short(self.upper[row])}
            return Piece(text, "error", values)
        if column == 2:
            values |= {"estimate": short(beta), "error": short(fit.standard_errors[row])}
            return Piece(text, "z" if fit.known_phi else "t", values | {"df": str(fit.df_residual)})
        if column == 3:
            values["statistic"] = short(abs(self.statistics[row]))
            return Piece(text, "p-small" if self.p_values[row] < 0.05 else "p-large", values)
        return Piece(text, "stars")

    @property
    def _on_boundary(self) -> bool:
        return any(warning.code == "boundary" for warning in self.fit.warnings)

    def _estimate(self, row: int, values: dict[str, str]) -> Piece:
        fit, parts, beta = self.fit, self.parts[row], self.fit.coefficients[row]
        with np.errstate(all="ignore"):
            ratio, mean = np.exp(beta), fit.link.inverse(beta)
        values |= {"ratio": short(ratio, ratio_digits(ratio)), "mean": short(mean)}
        scale = fit.link.name if fit.link.name in ("log", "logit", "identity") else "other"
        if not parts:
            return Piece(values["value"], "intercept", values)
        (variable, level), *others = parts
        if others:
            return Piece(values["value"], "interaction", values)
        if any(variable in term and len(term) > 1 for term in fit.formula.terms):
            return Piece(values["value"], "main-effect", values)
        if shared := shared_columns(fit.formula).get(variable):
            return Piece(values["value"], "shared-column", values | {"column": shared})
        values["variable"] = variable
        if level is None:
            return Piece(values["value"], f"slope-{scale}", values)
        values |= {"level": level, "base": fit.levels[variable][0]}
        if ((variable, values["base"]),) in self.parts:
            return Piece(values["value"], "own-level", values)
        return Piece(values["value"], f"level-{scale}", values)

    def _class_cell(self, title: str, row: int, column: int, text: str) -> Piece:
        fit = self.fit
        values = {"value": text, "name": fit.names[column]}
        values |= {"outcome": fit.classes[row + 1], "base": fit.classes[0]}
        if np.isnan(fit.coefficients[row, column]):
            return Piece(text, "aliased", values)
        if fit.untestable[row, column]:
            return Piece(text, "untestable", values)
        if title.startswith("Coefficients"):
            return Piece(text, "class-estimate", values)
        values |= {"lower": short(self.lower[row, column])}
        return Piece(text, "error", values | {"upper": short(self.upper[row, column])})
