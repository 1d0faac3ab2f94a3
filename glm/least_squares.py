"""Weighted least squares: by Cholesky when that is accurate, and otherwise by QR."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from glm.arrays import Floats, Ints
from glm.design import Design
from glm.messages import GlmError

ALIASING_TOLERANCE = 1e-11
CHOLESKY_LIMIT = 1e-7  # forming X'WX squares the condition number; below this too few digits remain
# Each step of IRLS mends the last one's rounding, so on large data the later ones may be rough.
ROUGH_LIMIT = 1e-12


class LeastSquares(NamedTuple):
    coefficients: Floats  # 0 where aliased
    kept: Ints  # the columns that are not aliased
    R: Floats  # upper triangular, with R'R = X'WX on the kept columns
    condition: float  # of sqrt(W) X with unit columns, estimated


def least_squares(design: Design, W: Floats, z: Floats, kept: Ints | None = None) -> LeastSquares:
    """Solve X'WX beta = X'Wz on the `kept` columns, or find which to keep."""
    XWX, XWz = design.cross_products(W), design.totals(W, z)
    if solved := by_cholesky(design, XWX, XWz, kept):
        return solved
    if not (np.isfinite(XWX).all() and np.isfinite(XWz).all()):
        raise GlmError("overflow")
    return _by_qr(design, W, z, kept)


def by_cholesky(design: Design, XWX: Floats, XWz: Floats, kept: Ints | None) -> LeastSquares | None:
    """None if that would lose too many digits. Only a later step knows which columns are `kept`."""
    columns = np.arange(design.p) if kept is None else kept
    if not len(columns):
        return None
    if len(columns) < design.p:
        XWX, XWz = XWX[np.ix_(columns, columns)], XWz[columns]
    R, failed = lapack.dpotrf(XWX)
    reciprocal = 0 if failed else lapack.dpocon(R / np.sqrt(XWX.diagonal()), 1.0)[0]
    if not reciprocal > (ROUGH_LIMIT if design.large and kept is not None else CHOLESKY_LIMIT):
        return None
    beta = np.zeros(design.p)
    beta[columns] = lapack.dpotrs(R, XWz)[0]
    return LeastSquares(beta, columns, R, reciprocal**-0.5)


def _by_qr(design: Design, W: Floats, z: Floats, kept: Ints | None) -> LeastSquares:
    root = np.sqrt(W)[:, None]
    both = triangle(np.column_stack([X, z[rows]]) * root[rows] for rows, X in design.chunks())
    columns = independent_columns(both[:, :-1]) if kept is None else kept
    both = triangle([both[:, [*columns, -1]]])
    R = both[:-1, :-1]
    if not R.diagonal().all():
        raise GlmError("overflow")
    beta = np.zeros(design.p)
    beta[columns] = solve_triangular(R, both[:-1, -1])
    condition = np.linalg.cond(R / np.linalg.norm(R, axis=0)) if len(columns) else 1.0
    return LeastSquares(beta, columns, R, float(condition))


def accurate_root(design: Design, W: Floats, solved: LeastSquares) -> Floats:
    """The R of a step that may have been rough, to the accuracy that standard errors need."""
    rough = design.large and solved.condition**-2 < CHOLESKY_LIMIT
    return _by_qr(design, W, W, solved.kept).R if rough else solved.R


def triangle(chunks: Iterable[Floats]) -> Floats:
    """The square R of A = QR, where A is the chunks stacked. Its columns relate as A's do."""
    R: Floats | None = None
    for chunk in chunks:
        width = chunk.shape[1]
        stacked = np.vstack([chunk, np.zeros((width, width)) if R is None else R])
        # Several times faster than scipy's qr() on a tall matrix.
        R = np.triu(lapack.dgeqrt(min(width, 16), stacked, overwrite_a=True)[0][:width])
    assert R is not None
    return R


def independent_columns(A: Floats, tolerance: float = ALIASING_TOLERANCE) -> Ints:
    """From left to right, the columns of which something is left after the ones kept before."""
    basis = np.zeros((len(A), 0))
    kept = []
    for j, column in enumerate(A.T):
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)  # again, to remove the first pass's rounding
        if np.linalg.norm(rest) > tolerance * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
            kept.append(j)
    return np.array(kept, np.intp)


def invert(R: Floats) -> Floats:
    """The inverse of an upper triangle."""
    return lapack.dtrtri(R)[0] if len(R) else R


def orthonormaliser(solved: LeastSquares) -> Floats:
    """The matrix T for which sqrt(W) X T has orthonormal columns. Its aliased rows are 0."""
    T = np.zeros((len(solved.coefficients), len(solved.kept)))
    T[solved.kept] = invert(solved.R)
    return T


def null_space(A: Floats) -> Floats:
    """Orthonormal directions d with A d = 0, for some rows A of a matrix with unit columns."""
    _, sizes, directions = np.linalg.svd(triangle([A]))
    return directions[sizes < 1e-9].T


def non_negative_residual(A: Floats, target: Floats) -> Floats:
    """A x - target, for the x >= 0 that makes it shortest, by the active-set method.

    scipy's nnls can stop at a wrong x when columns repeat, as they do for every factor.
    """
    lengths = np.sqrt(np.einsum("ij,ij->j", A, A))  # without a copy of A
    noise = 1e-12 * np.linalg.norm(target) * lengths
    used: Ints = np.zeros(0, np.intp)
    x: Floats = np.zeros(0)
    residual = -target
    for _ in range(50 * len(A)):
        gains = -residual @ A - noise
        if not gains.max() > 0:
            break
        used, x = np.append(used, gains.argmax()), np.append(x, 0)
        while ((free := np.linalg.lstsq(A[:, used], target)[0]) < 0).any():
            # Move towards the unconstrained solution until a weight reaches 0, and drop that one.
            shares = np.where(free < 0, x / (x - free), np.inf)
            x = np.delete(np.maximum(x + shares.min() * (free - x), 0), shares.argmin())
            used = np.delete(used, shares.argmin())
        x = free
        residual = A[:, used] @ x - target
    return residual
