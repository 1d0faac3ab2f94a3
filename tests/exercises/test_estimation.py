import numpy as np
from pytest import approx
from scipy import special

from tests.exercises.posing import solved


def test_balanced_cells_are_those_of_the_fit_and_keep_the_margins():
    for each in solved("balanced-cells"):
        numbers, fitted = each.numbers, each.question.values["fitted"]
        scale = numbers["E"] if numbers["family"] == "binomial" else 1
        assert fitted == approx(each.fit().fitted * scale, abs=0.0051)
        for axis in (0, 1):
            observed, expected = (np.reshape(x, (2, 2)).sum(axis) for x in (numbers["N"], fitted))
            assert expected == approx(observed)
        asked = [cell for cell in range(4) if cell != numbers["given"]]
        assert [each.answers[f"cell_{i}"] for i in asked] == [fitted[i] for i in asked]


def test_an_irls_step_is_fishers_step_and_covers_most_of_the_way():
    X = np.column_stack([np.ones(4), np.arange(4)])
    for each in solved("one-irls-step"):
        family, start, y, m = (each.numbers[name] for name in ("family", "start", "y", "m"))
        mu = special.expit(X @ start) if family == "binomial" else np.exp(X @ start)
        W, score = {
            "poisson": (mu, y - mu),
            "Gamma": (np.ones(4), y / mu - 1),
            "binomial": (m * mu * (1 - mu), m * (y - mu)),
        }[family]
        step = start + np.linalg.solve(X.T * W @ X, X.T @ score)
        assert [each.answers[f"W_{x}"] for x in range(4)] == approx(W)
        assert [each.answers["beta_0"], each.answers["beta_1"]] == approx(step)
        values = each.question.values
        least = values["model"].deviance
        assert values["after"].deviance - least < (values["before"].deviance - least) / 4
