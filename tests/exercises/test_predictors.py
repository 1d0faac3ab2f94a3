from math import exp

import pytest
from scipy import stats

from study.exercises.predictors import GENERATORS

each_seed = pytest.mark.parametrize("seed", range(5))


def values(example, seed):
    generator = GENERATORS[example]
    return generator.pose(generator.draw(seed)).values


def test_printed_counts_are_the_columns_of_model_matrix_in_r():
    assert list(values("parameter-count", 0)["p"].values()) == [6, 12, 9, 5, 16, 24]


@each_seed
def test_counts_follow_the_closed_forms(seed):
    v = values("parameter-count", seed)
    a, b, c = v["A"], v["B"], v["C"]
    assert v["p"] == {
        "A + B": a + b - 1,
        "A*B": a * b,
        "A*x + B": 2 * a + b - 1,
        "A + x + I(x^2)": a + 2,
        "A*B + B*C": a * b + b * c - b,
        "A*B*C": a * b * c,
    }
    assert {formula: sum(terms) for formula, terms in v["terms"].items()} == v["p"]


@each_seed
def test_terms_come_in_the_order_that_the_solution_names_them(seed):
    v = values("parameter-count", seed)
    a, b, c = v["A"] - 1, v["B"] - 1, v["C"] - 1
    assert v["terms"]["A*x + B"] == [1, a, 1, b, a]
    assert v["terms"]["A*B + B*C"] == [1, a, b, c, a * b, b * c]
    assert v["terms"]["A*B*C"] == [1, a, b, c, a * b, a * c, b * c, a * b * c]


@each_seed
def test_urban_driver_is_on_the_urban_line(seed):
    v = values("interaction-mean", seed)
    intercept, slope, urban, extra_slope = v["beta"]
    rural_rate = exp(intercept + slope * v["age"])
    urban_rate = exp(intercept + urban + (slope + extra_slope) * v["age"])
    assert v["rate"] == pytest.approx(urban_rate, abs=5e-5)
    assert v["relativity"] == pytest.approx(urban_rate / rural_rate)
    assert v["no_claim"] == pytest.approx(stats.poisson.pmf(0, v["rate"] * v["months"] / 12))
    assert extra_slope < 0 < v["urban_effect"]


@each_seed
def test_dispute_lengthens_settlement_until_the_link_breaks(seed):
    v = values("inverse-link-mean", seed)
    intercept, slope, disputed = v["beta"]
    rate = intercept + slope * v["size"]
    assert v["mu"] == pytest.approx([1 / rate, 1 / (rate + disputed)])
    assert 0 < v["mu"][0] < v["mu"][1]
    assert intercept + disputed + slope * v["breaking_size"] == pytest.approx(0)
