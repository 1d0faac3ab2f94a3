"""Whether the likelihood keeps rising along some direction, so that no finite estimate exists."""

from typing import NamedTuple

import numpy as np

from glm.arrays import Floats, Mask
from glm.least_squares import invert, non_negative_residual, null_space, triangle
from glm.messages import GlmWarning
from glm.model import Model

NOISE = 1e-7


class Separation(NamedTuple):
    rows: Mask  # fitted exactly in the limit
    columns: Mask  # the coefficients that the other rows leave undetermined

    def warning(self, model: Model, names: list[str], deviance: float) -> GlmWarning:
        place = {"row": model.row_number(self.rows), "count": int(self.rows.sum())}
        return GlmWarning("separation", names=names, deviance=max(deviance, 0.0), **place)


def find_separation(X: Floats, pull: Floats) -> Separation | None:
    """Look for a direction that moves some rows' eta the way they pull, and no row otherwise.

    `pull` is +1 or -1 where a row fits best at that infinity, and 0 where it fits best at a finite
    eta. The columns of X are independent.
    """
    R = triangle([X])
    to_beta = invert(R)
    Q = X @ to_beta  # orthonormal, so that the tolerances hold in any units
    A = Q @ null_space(Q[pull == 0]) * pull[:, None]
    lengths = np.linalg.norm(A, axis=1)
    undecided = lengths > NOISE * np.linalg.norm(Q, axis=1)
    separated = np.zeros(len(X), bool)
    while undecided.any():
        rows = A[undecided] / lengths[undecided, None]
        # The shortest sum of the rows with weights of at least 1 is zero if they balance.
        # Otherwise it is a direction that moves none of them backwards.
        direction = non_negative_residual(rows.T, -rows.sum(axis=0))
        gains = rows @ direction > NOISE * max(1.0, float(np.linalg.norm(direction)))
        if not gains.any():
            break
        separated[undecided] = gains
        undecided &= ~separated
    free = to_beta @ null_space(Q[~separated])
    columns = np.linalg.norm(free, axis=1) > NOISE * np.linalg.norm(to_beta, axis=1)
    return Separation(separated, columns) if columns.any() else None
