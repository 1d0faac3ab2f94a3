"""Whether the likelihood keeps rising along some direction, so that no finite estimate exists."""

from collections.abc import Callable, Iterable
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


def find_separation(
    chunks: Callable[[], Iterable[tuple[slice, Floats]]], pull: Floats
) -> Separation | None:
    """Look for a direction that moves some rows' eta the way they pull, and no row otherwise.

    `chunks` gives the rows of an X with independent columns. `pull` is +1 or -1 where a row fits
    best at that infinity, and 0 where it fits best at a finite eta.
    """
    # Directions are measured where X is orthonormal, so that the tolerances hold in any units.
    to_beta = invert(triangle(X for _, X in chunks()))

    def leaving_still(chosen: Mask) -> Floats:
        return null_space(triangle(X[chosen[rows]] for rows, X in chunks()) @ to_beta)

    allowed = leaving_still(pull == 0)
    A = np.zeros((len(pull), allowed.shape[1]))  # how each row gains from them, at unit length
    for rows, X in chunks():
        Q = X @ to_beta
        gain = Q @ allowed * pull[rows, None]
        length = np.linalg.norm(gain, axis=1, keepdims=True)
        A[rows] = np.where(length > NOISE * np.linalg.norm(Q, axis=1)[:, None], gain / length, 0)
    separated = np.zeros(len(pull), bool)
    while A.any():
        # The shortest sum of the rows with weights of at least 1 is zero if they balance.
        # Otherwise it is a direction that moves none of them backwards.
        direction = non_negative_residual(A.T, -A.sum(axis=0))
        gains = A @ direction > NOISE * max(1.0, float(np.linalg.norm(direction)))
        if not gains.any():
            break
        separated |= gains
        A[gains] = 0  # going far enough this way outweighs whatever is found later
    if not separated.any():
        return None
    free = np.linalg.norm(to_beta @ leaving_still(~separated), axis=1)
    return Separation(separated, free > NOISE * np.linalg.norm(to_beta, axis=1))
