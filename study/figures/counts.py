"""Simulated counts that move with their means."""

import numpy as np

from glm import Family
from glm.arrays import Floats

COUNTS = np.arange(300.0)  # far beyond any that a figure draws


def draw_counts(family: Family, mu: Floats, seed: int) -> Floats:
    """A count for each mean, by inverting the distribution function.

    Each row keeps its quantile when the means change, where a sampler would deal new noise.
    """
    quantiles = np.random.default_rng(seed).random((len(mu), 1))
    cumulative = np.exp(family.log_likelihood(COUNTS, mu[:, None])).cumsum(axis=1)
    return np.asarray((cumulative < quantiles).sum(axis=1), dtype=float)
