"""The design matrix X: R's columns, and the products with X that fitting needs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.columns import Column, Factor
from glm.formula import Formula, Term, check_size

CHUNK_ROWS = 4096  # so many rows of X stay in the processor's cache
MAX_CELLS = 1024  # in a group, so that its table against another stays small


@dataclass(frozen=True)
class Block:
    """The columns of one term. In each row at most one of them is not zero."""

    term: Term  # empty for the intercept
    names: tuple[str, ...]
    slot: Ints | None = None  # which, counted from 1, or 0 for none; None when there is no factor
    value: Floats | None = None  # what it holds; None when that is always 1

    def rows(self, rows: Mask) -> "Block":
        slot = None if self.slot is None else self.slot[rows]
        return replace(self, slot=slot, value=None if self.value is None else self.value[rows])


def build_blocks(formula: Formula, variables: Mapping[str, Column], sets: int = 1) -> list[Block]:
    """`sets` counts the coefficients for each column: a multinomial has several."""
    codings = _first_levels(formula, variables)
    widths = (
        math.prod(len(factor.levels) - first for factor, first in coding.values())
        for coding in codings
    )
    check_size((formula.intercept + sum(widths)) * sets)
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
    return slot


@dataclass(frozen=True)
class _Group:
    """Columns of 0s and 1s, held as each row's cell and a small table with a row for each cell."""

    columns: Ints
    cells: Ints
    table: Floats

    def transposed_times(self, values: Floats) -> Floats:
        return np.bincount(self.cells, values, len(self.table)) @ self.table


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
            crossed = last.cells * len(table) + cells
            group = _Group(np.append(last.columns, columns), crossed, np.hstack(pairs))
        groups.append(group)
    return [replace(group, cells=group.cells.astype(np.intp)) for group in groups]


class Design:
    """X, where large data's factors are counted by cell and never expanded into 0s and 1s."""

    def __init__(self, blocks: Sequence[Block], n: int) -> None:
        self.n = n
        self.names = [name for block in blocks for name in block.names]
        self.p = len(self.names)
        indicators = sum(len(block.names) for block in blocks if block.value is None)
        counting = n > CHUNK_ROWS and indicators > max(1, self.p / 2)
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
        self._dense_columns = np.array(dense_columns, np.intp)
        self._groups = _grouped(counted, n) if counted else []

    def times(self, beta: Floats, offset: Floats | float) -> Floats:
        """X beta + offset."""
        if not self._groups:
            return beta @ self._dense + offset
        parts = ((group.table @ beta[group.columns]).take(group.cells) for group in self._groups)
        total = beta[self._dense_columns] @ self._dense if len(self._dense) else next(parts)
        total += offset
        for part in parts:
            total += part
        return total

    def normal_equations(self, W: Floats, Wz: Floats) -> tuple[Floats, Floats]:
        """X'WX and X'Wz."""
        if self.n <= CHUNK_ROWS:
            return (self._dense * W).dot(self._dense.T), self._dense.dot(Wz)
        XWX, XWz = np.zeros((self.p, self.p)), np.zeros(self.p)
        dense = self._dense_columns
        XWz[dense] = self._dense @ Wz
        if not self._groups:
            chunks = (self._dense[:, rows] * np.sqrt(W[rows]) for rows in row_slices(self.n))
            return sum((chunk @ chunk.T for chunk in chunks), XWX), XWz
        for group in self._groups:
            XWz[group.columns] = group.transposed_times(Wz)
        for count, (j, x) in enumerate(zip(dense, self._dense, strict=True)):
            Wx = W * x
            XWX[j, dense[count:]] = XWX[dense[count:], j] = self._dense[count:] @ Wx
            for group in self._groups:
                XWX[j, group.columns] = XWX[group.columns, j] = group.transposed_times(Wx)
        # A lone group pairs with itself, for the sake of its margin.
        for first, second in list(combinations(self._groups, 2)) or [(self._groups[0],) * 2]:
            shape = len(first.table), len(second.table)
            totals = np.bincount(first.cells * shape[1] + second.cells, W, math.prod(shape))
            totals = totals.reshape(shape)
            cross = first.table.T @ totals @ second.table
            XWX[np.ix_(first.columns, second.columns)] = cross
            XWX[np.ix_(second.columns, first.columns)] = cross.T
            for group, margin in ((first, totals.sum(axis=1)), (second, totals.sum(axis=0))):
                XWX[np.ix_(group.columns, group.columns)] = group.table.T * margin @ group.table
        return XWX, XWz

    def matrix(self, rows: slice = slice(None)) -> Floats:
        """X itself, or some of its rows."""
        dense = self._dense[:, rows]
        X = np.empty((dense.shape[1], self.p))
        X[:, self._dense_columns] = dense.T
        for group in self._groups:
            X[:, group.columns] = group.table[group.cells[rows]]
        return X

    def chunks(self, columns: Ints | slice = slice(None)) -> Iterator[tuple[slice, Floats]]:
        """X, or some of its columns, a few thousand rows at a time."""
        return ((rows, self.matrix(rows)[:, columns]) for rows in row_slices(self.n))


def row_slices(n: int) -> Iterator[slice]:
    return (slice(start, start + CHUNK_ROWS) for start in range(0, n, CHUNK_ROWS))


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
