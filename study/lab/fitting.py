"""A table and a model's specification -> a fit, with rows numbered as they are in the file."""

import difflib
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf

import numpy as np

import glm
from glm.arrays import Floats, Ints
from glm.columns import Factor
from glm.messages import ERRORS, WARNINGS, Message
from glm.syntax import Node
from study.lab.choices import MAX_SIZE, Specification
from study.lab.messages import Note, Refusal, listed, quoted
from study.lab.table import Table

FACTOR_CALLS = ("factor", "as.factor", "relevel")
PLACEHOLDER = re.compile(r"\{(\w+):?([^}]*)\}")

warnings.filterwarnings("ignore", category=glm.GlmWarning)  # each is shown beside its fit instead


@dataclass(frozen=True)
class Fitted:
    table: Table  # with its columns as the formula names them
    specification: Specification
    fit: glm.Fit

    @property
    def rows(self) -> Ints:
        """The number in the file of each row that was fitted."""
        return self.table.rows[self.fit.rows]

    @property
    def is_multinomial(self) -> bool:
        return self.fit.coefficients.ndim > 1

    @property
    def names(self) -> list[str]:
        """The columns that the model mentions."""
        return _mentioned(self.fit.formula, self.specification.weights)


@dataclass(frozen=True)
class _Data:
    """A table as the engine reads it."""

    table: Table
    needed: list[str]

    def __iter__(self) -> Iterator[str]:
        return iter(self.table.names)

    def __contains__(self, name: str) -> bool:
        return name in self.table.cells.columns

    def __getitem__(self, name: str) -> Floats | Factor:
        column = self.table[name]
        if name in self.needed:
            return column.values()
        # In `. - id` only its missing cells matter, as they drop their rows in R.
        return np.where(column.missing, np.nan, 0)[column.cells.codes]


def fit_table(table: Table, specification: Specification) -> Fitted:
    _check_parameters(specification)
    with engine_refusals(table):
        table = _as_written(table, specification)
        formula = glm.parse_formula(specification.formula, table.names)
        needed = _columns([formula.response, *term_nodes(formula)], specification.weights)
        fit = glm.fit(data=_Data(table, needed), max_size=MAX_SIZE, **vars(specification))
    for warning in fit.warnings:
        _renumber(warning, table)
    return Fitted(table, replace(specification, link=fit.link.name), fit)


def term_nodes(formula: glm.Formula) -> list[Node]:
    """All that a prediction needs a value for."""
    used = frozenset[str]().union(*formula.terms)
    return [*(node for text, node in formula.variables.items() if text in used), *formula.offsets]


def factored_column(node: Node) -> str | None:
    """The column x of factor(x) or relevel(x, ...)."""
    inner = node
    while inner.kind == "call" and inner.value in FACTOR_CALLS:
        inner = inner.arguments[0]
    return inner.value if inner.kind == "name" and inner is not node else None


@contextmanager
def engine_refusals(table: Table) -> Iterator[None]:
    try:
        yield
    except glm.GlmError as error:
        _renumber(error, table)
        note = as_note(error)
        raise Refusal(note.code, **note.values) from None


def as_note(message: Message) -> Note:
    """The engine has its own English, so that is the code, and only Hebrew needs a catalogue."""
    wording = (ERRORS | WARNINGS)[message.code]
    values: dict[str, object] = {}
    for name, style in PLACEHOLDER.findall(wording):
        value = message.values[name]
        values[name] = listed(value) if isinstance(value, list) else format(value, style)
    return Note(PLACEHOLDER.sub(r"{\1}", wording), **values)


def _renumber(message: Message, table: Table) -> None:
    if "row" in message.values:
        message.values["row"] = int(table.rows[message.values["row"] - 1])


def _check_parameters(specification: Specification) -> None:
    family, power, k = specification.family, specification.power, specification.k
    if not specification.formula.strip():
        raise Refusal("lab_no_formula")
    if family == "tweedie" and not (power and 1 < power < inf and power != 2):
        raise Refusal("lab_bad_power")
    if family == "negative.binomial" and not (k and 0 < k < inf):
        raise Refusal("lab_bad_k")
    if specification.dispersion is not None and not 0 < specification.dispersion < inf:
        raise Refusal("lab_bad_dispersion")


def _columns(nodes: list[Node], weights: str | None) -> list[str]:
    names = [name for node in nodes for name in node.columns()]
    return list(dict.fromkeys([*names, weights] if weights else names))


def _mentioned(formula: glm.Formula, weights: str | None) -> list[str]:
    return _columns([formula.response, *formula.variables.values(), *formula.offsets], weights)


def _as_written(table: Table, specification: Specification) -> Table:
    """Lets `claim.size` mean `claim size`, as in R, and factor(x) settle what x is."""
    formula = glm.parse_formula(specification.formula)
    written = _mentioned(formula, specification.weights)
    spellings = {_as_r_reads(name): name for name in table.names if name not in written}
    renamed = {}
    for name in (name for name in written if name not in table.names):
        if name in spellings:
            renamed[spellings[name]] = name
            continue
        by_case = {other.casefold(): other for other in table.names}
        if close := difflib.get_close_matches(name.casefold(), by_case, 1, 0.7):
            raise Refusal("lab_misspelt_column", name=quoted(name), other=by_case[close[0]])
        raise Refusal("lab_unknown_column", name=quoted(name), choices=listed(table.names))
    table = table.adapted(renamed, ())
    factored = filter(None, map(factored_column, [formula.response, *term_nodes(formula)]))
    return table.adapted({}, [name for name in factored if table[name].problem])


def _as_r_reads(name: str) -> str:
    dotted = re.sub(r"[^\w.]", ".", name)
    return dotted if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{dotted}"
