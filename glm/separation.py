"""Whether the likelihood keeps rising along some direction, so that no finite estimate exists."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glm.arrays import Floats, Ints, Mask
from glm.least_squares import non_negative_residual, null_space
from glm.messages import GlmWarning
from glm.model import Model

NOISE = 1e-7
SAMPLE_ROWS = 2000


class Separation(NamedTuple):
    rows: Mask  # fitted exactly in the limit
    columns: Mask  # the coefficients that the other rows leave undetermined

    def warning(self, model: Model, deviance: float) -> GlmWarning:
        in_any_class = self.columns.reshape(-1, model.design.p).any(axis=0)
        names = np.array(model.design.names)[in_any_class].tolist()
        place = {"row": model.row_number(self.rows), "count": int(self.rows.sum())}
        return GlmWarning("separation", names=names, deviance=max(deviance, 0.0), **place)


def find_separation(
    rows_of: Callable[[Ints], Floats],
    times: Callable[[Floats], Floats],
    to_beta: Floats,
    pull: Floats,
) -> Separation | None:
    """Look for a direction that moves some rows' eta the way they pull, and no row otherwise.

    X is known through some of its rows, `rows_of`, and its product with a beta, `times`. Directions
    are measured where it is orthonormal, X `to_beta`, so that the tolerances hold in any units.
    `pull` is +1 or -1 where a row fits best at that infinity, and 0 where at a finite eta.

    A few rows settle the question, so solve it on a sample, and add the rows that contradict the
    answer until none does.
    """

    def movement(direction: Floats) -> Floats:
        change = times(to_beta @ direction) / np.linalg.norm(direction)
        return np.where(abs(change) > 1e-9 / math.sqrt(len(pull)), change, 0)

    sample = np.arange(0, len(pull), len(pull) // SAMPLE_ROWS + 1)
    while True:
        Q = rows_of(sample) @ to_beta
        found, directions = _separate(Q, pull[sample])
        free = null_space(Q[~found])
        if not free.size:
            return None
        gains = np.zeros(len(pull))
        for direction in directions:  # each outweighs all that follow it
            gains = np.where(gains == 0, pull * movement(direction), gains)
        # A row that any free direction moves is moved by an arbitrary blend of them.
        blend = free @ np.random.default_rng(0).normal(size=free.shape[1])
        moved = movement(blend) != 0
        contrary = np.setdiff1d(np.flatnonzero(moved & (gains <= 0)), sample, assume_unique=True)
        if not len(contrary):
            break
        worst = contrary[np.argsort(gains[contrary])[: SAMPLE_ROWS // 4]]
        sample = np.append(sample, worst)
    undetermined = np.linalg.norm(to_beta @ free, axis=1) > NOISE * np.linalg.norm(to_beta, axis=1)
    return Separation(moved, undetermined) if moved.any() else None


def _separate(Q: Floats, pull: Floats) -> tuple[Mask, list[Floats]]:
    """The rows that can be moved the way they pull, and directions that between them do it."""
    allowed = null_space(Q[pull == 0])
    gain = Q @ allowed * pull[:, None]
    length = np.linalg.norm(gain, axis=1, keepdims=True)
    A = np.where(length > NOISE * np.linalg.norm(Q, axis=1)[:, None], gain / length, 0)
    separated: Mask = np.zeros(len(Q), bool)
    directions: list[Floats] = []
    while A.any():
        # The shortest sum of the rows with weights of at least 1 is zero if they balance.
        # Otherwise it is a direction that moves none of them backwards.
        direction = non_negative_residual(A.T, -A.sum(axis=0))
        gains = A @ direction > NOISE * max(1.0, float(np.linalg.norm(direction)))
        if not gains.any():
            break
        separated |= gains
        directions.append(allowed @ direction)
        A[gains] = 0  # going far enough this way outweighs whatever is found later
    return separated, directions
