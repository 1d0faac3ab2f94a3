"""The statistical tables that a learner has at hand. A question needs no value outside them."""

from functools import cache

from scipy.special import chdtri, fdtri, ndtr, ndtri, stdtrit

Table = dict[float, list[float]]  # by the row's heading

LEVELS = (0.10, 0.05, 0.025, 0.01, 0.005, 0.001)  # of the upper tail
CHI_SQUARE_DF = (*range(1, 31), 40, 50, 60, 80, 100)
T_DF = (*range(1, 31), 40, 60, 120)  # and the second degrees of freedom of F
F_DF = (*range(1, 11), 12)
F_LEVELS = (0.05, 0.01)
NORMAL_COLUMNS = tuple(hundredth / 100 for hundredth in range(10))


@cache
def chi_square() -> Table:
    return {df: chdtri(df, LEVELS).tolist() for df in CHI_SQUARE_DF}


@cache
def t() -> Table:
    return {df: (-stdtrit(df, LEVELS)).tolist() for df in T_DF}


@cache
def f(level: float) -> Table:
    return {second: fdtri(F_DF, second, 1 - level).tolist() for second in T_DF}


@cache
def normal() -> Table:
    """P(Z < z), where z is the row's heading plus the column's."""
    rows = (tenth / 10 for tenth in range(35))
    return {z: ndtr([z + more for more in NORMAL_COLUMNS]).tolist() for z in rows}


def normal_points() -> list[float]:
    return [-float(ndtri(level)) for level in LEVELS]
