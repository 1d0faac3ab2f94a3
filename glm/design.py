"""The design matrix X: R's columns, and the products with X that fitting needs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import coo_array

from glm.arrays import Floats, Ints, Mask
from glm.columns import Column, Factor
from glm.formula import Formula, Term

INTERCEPT = "(Intercept)"
CHUNK_ROWS = 4096  # so many rows of X stay in the processor's cache
MAX_CELLS = 1024  # in a group, so that its table against another stays small

Sparse: TypeAlias = "coo_array[np.float64, tuple[int, int]]"


@dataclass(frozen=True)
class Block:
    """The columns of one term. In each row at most one of them is not zero."""

    term: Term  # empty for the intercept
    names: tuple[str, ...]
    slot: Ints | None = None  # which, counted from 1, or 0 for none; None when there is no factor
    value: Floats | None = None  # what it holds; None when that is always 1

    def same_as(self, other: "Block") -> bool:
        pairs = (self.slot, other.slot), (self.value, other.value)
        return self.names == other.names and all(
            a is b if a is None or b is None else np.array_equal(a, b) for a, b in pairs
        )

    def rows(self, rows: Mask) -> "Block":
        slot = None if self.slot is None else self.slot[rows]
        return replace(self, slot=slot, value=None if self.value is None else self.value[rows])


def count_columns(formula: Formula, variables: Mapping[str, Column]) -> int:
    """The width of X, which must be checked before X is built."""
    return formula.intercept + sum(
        math.prod(len(factor.levels) - first for factor, first in coding.values())
        for coding in _first_levels(formula, variables)
    )


def build_blocks(formula: Formula, variables: Mapping[str, Column]) -> list[Block]:
    codings = _first_levels(formula, variables)
    blocks = [Block(Term(), (INTERCEPT,))] if formula.intercept else []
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
        blocks.append(Block(term, names, _slots(coding.values()), value))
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


def _slots(coding: Iterable[tuple[Factor, int]]) -> Ints | None:
    slot, width = None, 1
    for factor, first in coding:
        own = np.add(factor.codes, 1 - first, dtype=np.int16)
        slot = own if slot is None else (slot + (own - 1) * width) * ((slot > 0) & (own > 0))
        width *= len(factor.levels) - first
    return slot if slot is None or width > 127 else slot.astype(np.int8)


class _Group(NamedTuple):
    """Columns of 0s and 1s, held as each row's cell and a small table with a row for each cell."""

    columns: Ints
    cells: Ints
    table: Floats

    def totals(self, weights: Sparse, x: Floats) -> Floats:
        """Each column's total of W x, given W with a row for each cell."""
        return np.asarray(weights @ x).reshape(-1) @ self.table  # one cell would give a scalar


def _grouped(blocks: list[tuple[Block, range]], n: int) -> list[_Group]:
    """Cross the terms into as few groups as will fit, since each costs a pass over the rows."""
    groups: list[_Group] = []
    limit = min(math.isqrt(n), MAX_CELLS)
    for block, columns in sorted(blocks, key=lambda pair: -len(pair[1])):
        cells = np.zeros(n, np.int16) if block.slot is None else block.slot
        table = np.ones((1, 1)) if block.slot is None else np.eye(len(columns) + 1)[:, 1:]
        group = _Group(np.array(columns), cells, table)
        groups.sort(key=lambda other: -len(other.table))
        if groups and len(groups[-1].table) * len(table) <= limit:
            last = groups.pop()
            pairs = [last.table.repeat(len(table), axis=0), np.tile(table, (len(last.table), 1))]
            crossed = np.multiply(last.cells, len(table), dtype=np.int16) + cells
            group = _Group(np.append(last.columns, columns), crossed, np.hstack(pairs))
        groups.append(group)
    return [group._replace(cells=group.cells.astype(np.int32)) for group in groups]


def _pattern(group: _Group, columns: Ints, width: int) -> Sparse:
    ones = np.broadcast_to(1.0, len(columns))
    return coo_array((ones, (group.cells, columns)), (len(group.table), width))


def _holding(pattern: Sparse, W: Floats) -> Sparse:
    """The pattern with W in it. Building it anew would check every index again."""
    weighted = copy(pattern)
    weighted.data = np.asarray(W, np.float64)
    return weighted


class Design:
    """X, where large data's factors are counted by cell and never expanded into 0s and 1s."""

    def __init__(self, blocks: Sequence[Block], n: int) -> None:
        self.n, self.large = n, n > CHUNK_ROWS
        self.names = [name for block in blocks for name in block.names]
        self.p = len(self.names)
        indicators = sum(len(block.names) for block in blocks if block.value is None)
        counting = self.large and indicators > max(1, self.p / 2)
        self._dense = np.empty((self.p - counting * indicators, n))  # a row for each column of X
        self.blocks: list[Block] = []
        counted, dense_columns, columns = [], list[int](), range(0)
        for block in blocks:
            columns = range(columns.stop, columns.stop + len(block.names))
            if counting and block.value is None:
                counted.append((block, columns))
            else:
                block = _expand(block, self._dense[len(dense_columns) :][: len(columns)])
                dense_columns += columns
            self.blocks.append(block)
        self.written_out = len(self._dense)  # the columns that cost time and memory in every row
        self._dense_columns = np.array(dense_columns, np.intp)
        self._groups = _grouped(counted, n) if counted else []
        # Sparse patterns with one entry for each row of X, which will hold its weight.
        rows = np.arange(n if counted else 0, dtype=np.int32)
        self._by_row = [(g, _pattern(g, rows, n)) for g in self._groups]
        # A lone group pairs with itself, for the sake of its margin.
        pairs = list(combinations(self._groups, 2)) or [(g, g) for g in self._groups]
        self._pairs = [(g, h, _pattern(g, h.cells, len(h.table))) for g, h in pairs]

    def times(self, beta: Floats, offset: Floats | float) -> Floats:
        """X beta + offset."""
        if not self._groups:
            return beta @ self._dense + offset
        eta = np.full(self.n, offset)
        by_cell = [(group.table @ beta[group.columns], group.cells) for group in self._groups]
        for rows in row_slices(self.n, 8):
            part = eta[rows]
            if len(self._dense):
                part += beta[self._dense_columns] @ self._dense[:, rows]
            for values, cells in by_cell:
                part += values.take(cells[rows])
        return eta

    def totals(self, W: Floats, z: Floats) -> Floats:
        """X'Wz."""
        if not self._groups:
            return self._dense @ (W * z)
        totals = np.empty(self.p)
        if len(self._dense):
            totals[self._dense_columns] = self._dense @ (W * z)
        for group, pattern in self._by_row:
            totals[group.columns] = group.totals(_holding(pattern, W), z)
        return totals

    def cross_products(self, W: Floats) -> Floats:
        """X'WX."""
        if not self.large:
            return self._dense * W @ self._dense.T
        XWX, dense = np.zeros((self.p, self.p)), self._dense_columns
        if not self._groups:
            chunks = (self._dense[:, rows] * np.sqrt(W[rows]) for rows in row_slices(self.n))
            return sum((chunk @ chunk.T for chunk in chunks), XWX)
        parts = ((self._dense[:, rows], W[rows]) for rows in row_slices(self.n, 4))
        if len(dense):  # on a few columns, dot products beat a matrix product
            XWX[np.ix_(dense, dense)] = sum(np.vecdot((X * w)[:, None], X) for X, w in parts)
        for group, pattern in self._by_row:
            by_cell = _holding(pattern, W)
            for j, x in zip(dense, self._dense, strict=True):
                XWX[j, group.columns] = XWX[group.columns, j] = group.totals(by_cell, x)
        for first, second, pattern in self._pairs:
            totals = _holding(pattern, W).toarray()
            cross = first.table.T @ totals @ second.table
            XWX[np.ix_(first.columns, second.columns)] = cross
            XWX[np.ix_(second.columns, first.columns)] = cross.T
            for group, margin in ((first, totals.sum(axis=1)), (second, totals.sum(axis=0))):
                XWX[np.ix_(group.columns, group.columns)] = group.table.T * margin @ group.table
        return XWX

    def matrix(self, rows: slice | Ints = slice(None)) -> Floats:
        """X itself, or some of its rows."""
        dense = self._dense[:, rows]
        transposed = np.empty((self.p, dense.shape[1]))
        transposed[self._dense_columns] = dense
        for group in self._groups:
            transposed[group.columns] = group.table.take(group.cells[rows], axis=0).T
        return transposed.T

    def chunks(self, columns: Ints | slice = slice(None)) -> Iterator[tuple[slice, Floats]]:
        """X, or some of its columns, a few thousand rows at a time."""
        return ((rows, self.matrix(rows)[:, columns]) for rows in row_slices(self.n))


def row_slices(n: int, chunks: int = 1) -> Iterator[slice]:
    size = chunks * CHUNK_ROWS
    return (slice(start, start + size) for start in range(0, n, size))


def _expand(block: Block, columns: Floats) -> Block:
    """Write out a block's columns. The block returned shares no memory with the caller's data."""
    if block.slot is None:
        columns[0] = 1 if block.value is None else block.value
        return block if block.value is None else Block(block.term, block.names, None, columns[0])
    columns[:] = block.slot == np.arange(1, len(columns) + 1)[:, None]
    if block.value is None:
        return block
    columns *= block.value
    return replace(block, value=block.value.copy())
