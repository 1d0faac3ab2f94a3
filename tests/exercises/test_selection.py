from itertools import product

import numpy as np
from pytest import approx
from scipy import stats

import glm
from study.marking.answers import mark_parts
from tests.exercises.posing import solved


def rank(model, levels):
    cells = np.array(list(product(*map(range, levels.values()))))
    data = {name: column.astype(str) for name, column in zip(levels, cells.T, strict=True)}
    return glm.fit(f"y ~ {model}", data | {"y": np.sin(np.arange(len(cells)))}).rank


def test_aic_charges_two_for_each_parameter():
    winners = set()
    for each in solved("choice-by-aic"):
        numbers = each.numbers
        k = np.array([rank(model, numbers["levels"]) for model in numbers["models"]])
        k += numbers["family"] == "Gamma"
        misfit = np.multiply(numbers["fits"], 1 if numbers["given"] == "deviances" else -2)
        assert [each.answers[f"aic_{i}"] for i in range(3)] == approx(misfit + 2 * k)
        assert misfit.argmin() == 2
        assert each.answers["choice"] == ["first", "second", "third"][np.argmin(misfit + 2 * k)]
        winners.add(each.answers["choice"])
    assert len(winners) == 3


def test_the_table_builds_on_the_accepted_model():
    winners = set()
    for each in solved("deviance-table"):
        deviances, levels = each.numbers["deviances"], each.numbers["levels"]
        p = {model: rank(model, levels) for model in deviances}
        for row, model in list(enumerate(deviances))[2:]:
            assert each.answers[f"left_{row}"] == np.prod([*levels.values()]) - p[model]
        accepted = "1"
        for term in ("A", "B", "C", "AB"):
            larger = accepted.replace("+", "*", 1) if term == "AB" else f"{accepted}+{term}"
            larger = larger.removeprefix("1+")
            drop, df = deviances[accepted] - deviances[larger], p[larger] - p[accepted]
            assert [each.answers[f"drop_{term}"], each.answers[f"df_{term}"]] == approx([drop, df])
            accepted = larger if stats.chi2.sf(drop, df) < 0.05 else accepted
        assert each.answers["model"] == f"y ~ {accepted}"
        winners.add(accepted)
    assert len(winners) == 4


def test_an_interaction_counted_by_its_cells_is_named_and_costs_one_row():
    example = next(solved("deviance-table"))  # 36 cells, with 4, 3 and 3 levels
    typed = {f"left_{row}": str(df) for row, df in enumerate([32, 30, 28, 18, 16], 1)}
    marked = mark_parts(example.question.parts, typed)["residual"]
    assert marked.slip == "interaction_as_cells"
    assert [cell.verdict for cell in marked.cells.values()] == [*["right"] * 3, "wrong", "follows"]
