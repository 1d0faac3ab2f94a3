import pytest

from study.exercises import tables


def test_the_tables_hold_the_published_values():
    five, two_and_a_half = tables.LEVELS.index(0.05), tables.LEVELS.index(0.025)
    found = [
        tables.chi_square()[1][five],
        tables.chi_square()[10][two_and_a_half],
        tables.t()[10][two_and_a_half],
        tables.f(0.05)[10][tables.F_DF.index(3)],
        tables.f(0.01)[3][tables.F_DF.index(10)],
        tables.normal()[1.9][6],
        tables.normal_points()[five],
    ]
    assert found == pytest.approx([3.841, 20.48, 2.228, 3.708, 27.23, 0.975, 1.645], rel=3e-4)
