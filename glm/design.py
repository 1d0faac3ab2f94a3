"""The design matrix X: R's columns, and the products with X that fitting needs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, product

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.columns import Column, Factor
from glm.formula import Formula, Term, check_size

CHUNK_ROWS = 4096  # so many rows of X stay in the processor's cache
GROUP_CELLS = 256  # so that the table of one group against another stays small


@dataclass(frozen=True)
class Block:
    """The columns of one term. In each row at most one of them is not zero."""

    term: Term  # empty for the intercept
    names: tuple[str, ...]
    slot: Ints | None = None  # which one, or len(names) for none; None when there is no factor
    value: Floats | None = None  # what it holds; None when that is always 1

    def rows(self, rows: slice | Mask) -> "Block":
        slot = None if self.slot is None else self.slot[rows]
        return replace(self, slot=slot, value=None if self.value is None else self.value[rows])


def build_blocks(formula: Formula, variables: Mapping[str, Column]) -> list[Block]:
    codings = _first_levels(formula, variables)
    widths = (
        math.prod(len(factor.levels) - first for factor, first in coding.values())
        for coding in codings
    )
    check_size(formula.intercept + sum(widths))
    blocks = [Block(Term(), ("(Intercept)",))] if formula.intercept else []
    for term, coding in zip(formula.terms, codings, strict=True):
        labels, value = [], None
        for name in formula.ordered(term):
            column = variables[name]
            if isinstance(column, Factor):
                labels.append([name + level for level in column.levels[coding[name][1] :]])
            else:
                labels.append([name])
                value = column if value is None else value * column
        # Reversed twice, because the first factor varies fastest.
        names = tuple(":".join(parts[::-1]) for parts in product(*labels[::-1]))
        blocks.append(Block(term, names, _slots(list(coding.values()), len(names)), value))
    return blocks


def _first_levels(
    formula: Formula, variables: Mapping[str, Column]
) -> list[dict[str, tuple[Factor, int]]]:
    """Each term's factors, with the first level that gets a column: 1 if the base has none."""
    codings = []
    has_constant = formula.intercept
    for position, term in enumerate(formula.terms):
        coding = {}
        for name in formula.ordered(term):
            if isinstance(factor := variables[name], Factor):
                rest = term - {name}
                covered = not rest or any(rest <= other for other in formula.terms[:position])
                coding[name] = (factor, int(covered and has_constant))
                has_constant = True  # with no intercept, the first factor keeps every level
        codings.append(coding)
    return codings


def _slots(coding: list[tuple[Factor, int]], width: int) -> Ints | None:
    slot, stride = None, 1
    for factor, first in coding:
        kept = len(factor.levels) - first
        steps = np.array([width] * first + [stride * level for level in range(kept)], np.int16)
        step = steps.take(factor.codes)
        slot = step if slot is None else np.minimum(slot + step, width)
        stride *= kept
    return slot


@dataclass(frozen=True)
class _Group:
    """Columns of 0s and 1s, held as each row's cell and a small table with a row for each cell."""

    columns: Ints
    cells: Ints
    table: Floats

    def totals(self, values: Floats) -> Floats:
        return np.bincount(self.cells, values, len(self.table)).astype(float, copy=False)


class Design:
    """X, where large data's factors are counted by cell and never expanded into 0s and 1s."""

    def __init__(self, blocks: Sequence[Block], n: int) -> None:
        self.blocks = blocks
        self.n = n
        self.names = [name for block in blocks for name in block.names]
        self.p = len(self.names)
        indicators = sum(len(block.names) for block in blocks if block.value is None)
        counted = n > CHUNK_ROWS and indicators > max(1, self.p / 2)
        starts = accumulate((len(block.names) for block in blocks), initial=0)
        dense: list[tuple[Block, range]] = []
        self._groups: list[_Group] = []
        for block, start in zip(blocks, starts, strict=False):
            columns = range(start, start + len(block.names))
            if counted and block.value is None:
                self._add_to_groups(block, columns)
            else:
                dense.append((block, columns))
        self._dense_columns = np.array([j for _, columns in dense for j in columns], np.intp)
        self._dense = _transposed([block for block, _ in dense], n)

    def _add_to_groups(self, block: Block, columns: range) -> None:
        table = np.eye(len(columns) + (block.slot is not None), len(columns))
        cells = np.zeros(self.n, np.intp) if block.slot is None else block.slot.astype(np.intp)
        group = _Group(np.array(columns), cells, table)
        if self._groups and len(self._groups[-1].table) * len(table) <= GROUP_CELLS:
            last = self._groups.pop()
            pairs = [last.table.repeat(len(table), axis=0), np.tile(table, (len(last.table), 1))]
            cells += last.cells * len(table)
            group = _Group(np.append(last.columns, columns), cells, np.hstack(pairs))
        self._groups.append(group)

    def times(self, beta: Floats) -> Floats:
        """X beta."""
        total = beta[self._dense_columns] @ self._dense
        for group in self._groups:
            total += (group.table @ beta[group.columns]).take(group.cells)
        return total

    def normal_equations(self, W: Floats, z: Floats) -> tuple[Floats, Floats]:
        """X'WX and X'Wz."""
        if self.n <= CHUNK_ROWS:
            weighted = self._dense * W
            return weighted @ self._dense.T, weighted @ z
        XWX, XWz = np.zeros((self.p, self.p)), np.zeros(self.p)
        dense, Wz = self._dense_columns, W * z
        chunks = (self._dense[:, rows] * np.sqrt(W[rows]) for rows in self._slices())
        XWX[np.ix_(dense, dense)] = sum(chunk @ chunk.T for chunk in chunks)
        XWz[dense] = self._dense @ Wz
        for group in self._groups:
            table = group.table
            XWX[np.ix_(group.columns, group.columns)] = table.T * group.totals(W) @ table
            XWz[group.columns] = group.totals(Wz) @ table
        for j, x in zip(dense, self._dense, strict=True) if self._groups else ():
            Wx = W * x
            for group in self._groups:
                XWX[j, group.columns] = XWX[group.columns, j] = group.totals(Wx) @ group.table
        for first, second in combinations(self._groups, 2):
            height, width = len(first.table), len(second.table)
            totals = np.bincount(first.cells * width + second.cells, W, height * width)
            cross = first.table.T @ totals.reshape(height, width) @ second.table
            XWX[np.ix_(first.columns, second.columns)] = cross
            XWX[np.ix_(second.columns, first.columns)] = cross.T
        return XWX, XWz

    def matrix(self, rows: slice | Mask = slice(None)) -> Floats:
        """X itself, or some of its rows."""
        dense = self._dense[:, rows]
        X = np.empty((dense.shape[1], self.p))
        X[:, self._dense_columns] = dense.T
        for group in self._groups:
            X[:, group.columns] = group.table[group.cells[rows]]
        return X

    def chunks(self) -> Iterator[tuple[slice, Floats]]:
        """X, a few thousand rows at a time."""
        return ((rows, self.matrix(rows)) for rows in self._slices())

    def _slices(self) -> Iterator[slice]:
        return (slice(start, start + CHUNK_ROWS) for start in range(0, self.n, CHUNK_ROWS))


def _transposed(blocks: list[Block], n: int) -> Floats:
    """X' for some blocks, so that each column of X is contiguous."""
    XT = np.empty((sum(len(block.names) for block in blocks), n))
    start = 0
    for block in blocks:
        part = XT[start : start + len(block.names)]
        part[:] = 1 if block.value is None else block.value
        if block.slot is not None:
            part *= block.slot == np.arange(len(part))[:, None]
        start += len(part)
    return XT
