import numpy as np
import pytest
from scipy import stats

from study.exercises.self_test import GENERATORS

each_seed = pytest.mark.parametrize("seed", range(8))


def worked(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


def test_the_self_test_is_significant_up_to_six_degrees_of_freedom():
    values = worked("three-factor-test", 0)
    assert values["test"][:3] == pytest.approx((13.5, 3, 7.815), abs=1e-3)
    assert values["lost"][1:3] == pytest.approx((7, 14.067), abs=1e-3)


@each_seed
def test_three_factors_are_tested_on_the_parameters_they_add(seed):
    values = worked("three-factor-test", seed)
    drop, df = -np.diff(values["deviances"])[0], sum(values["levels"]) - 3
    expected = (drop, df, stats.chi2.isf(0.05, df), stats.chi2.sf(drop, df))
    assert values["test"] == pytest.approx(expected)
    assert values["test"].rejects == (drop > 2 * df) == (seed % 2 == 0)
