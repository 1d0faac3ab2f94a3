import numpy as np
import pytest
from scipy import stats

from study.exercises.selection import GENERATORS


def worked(name, seed):
    generator = GENERATORS[name]
    return generator.pose(generator.draw(seed)).values


@pytest.mark.parametrize(("seed", "winner"), list(enumerate(["A+B", "A+C", "A+B+C"] * 2)))
def test_aic_charges_two_for_each_parameter(seed, winner):
    values = worked("choice-by-aic", seed)
    for model, aic in values["aic"].items():
        p = 1 + sum(values["levels"][factor] - 1 for factor in model.split("+"))
        assert aic == pytest.approx(2 * (p - values["logs"][model]))
    assert values["chosen"] == winner


@pytest.mark.parametrize(("seed", "winner"), list(enumerate(["A*B", "A*B+C", "A+B", "A+B+C"] * 2)))
def test_the_table_builds_on_the_accepted_model(seed, winner):
    values = worked("deviance-table", seed)
    a, b, c = values["levels"].values()
    assert list(values["p"].values()) == [1, a, a + b - 1, a + b + c - 2, a * b, a * b + c - 1]
    assert values["n"] == a * b * c
    accepted = "1"
    added = (a - 1, b - 1, c - 1, (a - 1) * (b - 1))
    for (smaller, larger, test), df in zip(values["trials"], added, strict=True):
        drop = values["deviances"][smaller] - values["deviances"][larger]
        assert smaller == accepted
        assert test[:3] == pytest.approx((drop, df, stats.chi2.isf(0.05, df)))
        if drop > test.critical:
            accepted = larger
    assert values["chosen"] == accepted == winner


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("direction", "start"), [("forward", "1"), ("backward", "A+B+C")])
def test_each_step_is_the_best_that_the_printed_table_offers(seed, direction, start):
    values = worked("stepwise-selection", seed)
    aic = {model: round(value, 1) for model, value in values["aic"].items()}
    factors = {model: set(model) & set("ABC") for model in aic}
    change = 1 if direction == "forward" else -1

    def best_from(model):
        moves = [
            other
            for other in aic
            if len(factors[other] ^ factors[model]) == 1
            and len(factors[other]) - len(factors[model]) == change
        ]
        return min([model, *moves], key=aic.get)

    path = values[direction]
    assert path[0] == start
    assert [best_from(model) for model in path] == [*path[1:], path[-1]]


def test_the_null_aic_is_that_of_the_pooled_rate():
    generator = GENERATORS["stepwise-selection"]
    numbers = generator.draw(0)
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    expected = 2 - 2 * stats.poisson.logpmf(N, E * N.sum() / E.sum()).sum()
    assert generator.pose(numbers).values["aic"]["1"] == pytest.approx(expected)
