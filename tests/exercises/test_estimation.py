import numpy as np
from pytest import approx
from scipy import special

from study.marking.answers import mark_parts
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


def test_copying_the_observed_counts_earns_nothing():
    for each in solved("balanced-cells", 8):
        observed = {f"cell_{i}": str(count) for i, count in enumerate(each.numbers["N"])}
        assert mark_parts(each.question.parts, observed)["fitted"].marks == 0


def test_a_binomial_weight_may_have_the_number_of_policies_put_in():
    cases = [each for each in solved("one-irls-step") if each.numbers["family"] == "binomial"]
    assert {each.numbers["m"] for each in cases} == {50, 100}
    for each in cases:
        assert each.verdicts(weight=f"{each.numbers['m']} mu(1-mu)") == ["right"]
        assert each.verdicts(weight="75 mu(1-mu)") == ["wrong"]


def test_the_intercept_follows_from_a_wrong_slope():
    example = next(solved("one-irls-step"))
    W, z = (example.question.values[name] for name in "Wz")
    intercept = np.average(z - 0.3 * np.arange(4), weights=W)
    assert example.verdicts(beta_1=0.3, beta_0=f"{intercept:.3f}") == ["wrong", "follows"]
