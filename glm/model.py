"""A formula and its data -> the numbers of a model, checked and ready to fit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glm.arrays import Floats, Ints, Mask, quietly
from glm.columns import LOGICAL, Column, Data, Factor, as_factor
from glm.design import Design, build_blocks, count_columns
from glm.families import Binomial, Family, Multinomial
from glm.formula import Formula, Term, check_size
from glm.frame import Frame
from glm.messages import GlmError
from glm.syntax import Node, column_node

Levels = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Model:
    design: Design
    y: Floats  # for a multinomial, a column of proportions for each class
    w: Floats  # the prior weights, times the trials of a cbind response
    trials: Floats
    offset: Floats
    rows: Ints  # where each row is in the data, counted from 0
    cbind: bool

    @cached_property
    def _without_zero_weights(self) -> "Model":
        used = self.w > 0
        design = Design([block.rows(used) for block in self.design.blocks], int(used.sum()))
        columns = (self.y, self.w, self.trials, self.offset)
        y, w, trials, offset = (column[used] for column in columns)
        return Model(design, y, w, trials, offset, self.rows[used], self.cbind)

    @property
    def weighted(self) -> "Model":
        """The rows that take part in the fit: those with a weight above zero."""
        return self if np.count_nonzero(self.w) == len(self.w) else self._without_zero_weights

    def with_terms(self, terms: Collection[Term]) -> "Model":
        """The same model with only these terms, and its intercept if it has one."""
        blocks = [block for block in self.design.blocks if not block.term or block.term in terms]
        return replace(self, design=Design(blocks, self.design.n))

    def row_number(self, flags: Mask) -> int:
        """The first flagged row, as a reader of the data counts it."""
        return int(self.rows[flags.argmax()]) + 1


@dataclass(frozen=True)
class Specification:
    """What was asked for, and what the data settled: enough to refit, print or predict."""

    formula: Formula
    data: Data
    weights: str | None
    levels: Levels  # of each factor among the terms
    classes: tuple[str, ...]  # of a text or multinomial response
    dropped_rows: int


@quietly
def build_model(
    formula: Formula,
    data: Data,
    weights: str | None,
    family: Family,
    only: Ints | None = None,
    max_size: int | None = None,
) -> tuple[Model, Specification]:
    """`only` limits the rows."""
    weight_nodes = [] if weights is None else [column_node(weights)]
    if not formula.response.columns():
        raise GlmError("bad_term", expression=formula.response.text)
    nodes = [formula.response, *formula.variables.values(), *formula.offsets, *weight_nodes]
    frame = Frame(data, nodes, only)
    if not len(frame.rows):
        raise GlmError("no_rows")
    y, trials, classes = _response(frame, formula.response, family)
    w = frame.counts(weight_nodes[0]) * trials if weight_nodes else trials
    if not np.count_nonzero(w):
        raise GlmError("no_rows")
    variables = {name: frame.variable(node) for name, node in _used_variables(formula).items()}
    levels = {}
    for name, column in variables.items():
        if isinstance(column, Factor):
            variables[name] = factor = _without_unused_levels(name, column)
            levels[name] = factor.levels
    multinomial = isinstance(family, Multinomial)
    if multinomial and formula.offsets:
        raise GlmError("unused_parameter", family=family.name, name="offset")
    sets = len(classes) - 1 if multinomial else 1  # of coefficients
    check_size(coefficients := count_columns(formula, variables) * sets)
    if max_size is not None and len(w) * coefficients > max_size:
        raise GlmError("too_large", rows=len(w), coefficients=coefficients, limit=max_size)
    if max_size is not None and len(w) * sets**2 > max_size:  # each row has a matrix of weights
        raise GlmError("too_many_classes", rows=len(w), classes=len(classes))
    blocks = build_blocks(formula, variables)
    if isinstance(y, Factor):  # a binomial's first level is failure
        y = np.eye(len(classes))[y.codes] if multinomial else y.codes.astype(float)
    offset, cbind = _offset(frame, formula), _is_cbind(formula.response)
    model = Model(Design(blocks, len(w)), y, w, trials, offset, frame.rows, cbind)
    if not multinomial and np.count_nonzero(outside := family.support.excludes(y) & (w > 0)):
        place = {"row": model.row_number(outside), "value": float(y[outside.argmax()])}
        raise GlmError("bad_response", family=family.name, rule=family.support.rule, **place)
    return model, Specification(formula, data, weights, levels, classes, frame.length - len(w))


def new_rows(specification: Specification, data: Data) -> tuple[Frame, Design, Floats]:
    """The design and offset of other data, under the levels that were fitted."""
    formula = specification.formula
    nodes = {name: _without_relevel(node) for name, node in _used_variables(formula).items()}
    frame = Frame(data, [*nodes.values(), *formula.offsets])
    if not len(frame.rows):
        raise GlmError("no_rows")
    variables: dict[str, Column] = {}
    for name, node in nodes.items():
        if (levels := specification.levels.get(name)) is None:
            variables[name] = frame.numbers(node)
            continue
        factor = as_factor(frame.variable(node))
        if unseen := [level for level in factor.used_levels() if level not in levels]:
            raise GlmError("unknown_level", expression=name, level=unseen[0], choices=list(levels))
        variables[name] = factor.with_levels(levels)
    return frame, Design(build_blocks(formula, variables), len(frame.rows)), _offset(frame, formula)


def _without_relevel(node: Node) -> Node:
    """New data need not hold the base level."""
    while (node.kind, node.value) == ("call", "relevel"):
        node = node.arguments[0]
    return node


def _used_variables(formula: Formula) -> dict[str, Node]:
    used = Term().union(*formula.terms)
    return {name: node for name, node in formula.variables.items() if name in used}


def _offset(frame: Frame, formula: Formula) -> Floats:
    total = np.zeros(len(frame.rows))
    for node in formula.offsets:
        total += frame.numbers(node)
    return total


def _without_unused_levels(name: str, factor: Factor) -> Factor:
    levels = LOGICAL if factor.levels == LOGICAL else factor.used_levels()
    if len(levels) < 2:
        raise GlmError("one_level", expression=name, level=levels[0])
    return factor.with_levels(levels)


def _is_cbind(node: Node) -> bool:
    return (node.kind, node.value) == ("call", "cbind")


def _response(frame: Frame, node: Node, family: Family) -> tuple[Column, Floats, tuple[str, ...]]:
    """y, each row's trials, and the classes of a response that has any."""
    binomial, multinomial = isinstance(family, Binomial), isinstance(family, Multinomial)
    if _is_cbind(node):
        width = len(node.arguments)
        if not ((multinomial and width >= 2) or (binomial and width == 2)):
            raise GlmError("response_columns", family=family.name, expression=node.text)
        counts = np.column_stack([frame.counts(argument) for argument in node.arguments])
        trials = counts.sum(axis=1)
        shares = counts / np.where(trials > 0, trials, 1)[:, None]
        if binomial:
            return shares[:, 0].copy(), trials, ()
        return shares, trials, tuple(argument.text for argument in node.arguments)
    ones = np.ones(len(frame.rows))
    column = frame.variable(node) if binomial or multinomial else frame.numbers(node)
    if not multinomial and not isinstance(column, Factor):
        return column.copy(), ones, ()
    factor = _without_unused_levels(node.text, as_factor(column))
    if binomial and len(factor.levels) > 2:
        raise GlmError("response_levels", expression=node.text, levels=list(factor.levels))
    return factor, ones, factor.levels
