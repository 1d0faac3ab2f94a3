import numpy as np
from pytest import approx
from scipy import stats

from study.exercises.drawing import rounded
from tests.exercises.posing import solved


def test_count_residuals_follow_from_the_poisson_distribution():
    for each in solved("count-residuals"):
        y, mu = np.array(each.numbers["y"]), np.array(each.numbers["mu"])
        gaps = stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)
        pearson, r = (
            [each.answers[f"{kind}_{i}"] for i in range(3)] for kind in ("pearson", "deviance")
        )
        assert pearson == approx((y - mu) / stats.poisson.std(mu))
        assert r == approx(np.sign(y - mu) * np.sqrt(2 * gaps))
        assert (
            np.less(r, pearson).all() and (y > mu).sum() == 1
        )  # as the solution's last remark says


def test_scaled_claim_residuals_follow_from_the_gamma_distribution():
    for each in solved("claim-size-residuals"):
        y, mu, phi = (each.numbers[name] for name in ("y", "mu", "phi"))
        saturated, fitted = (stats.gamma(1 / phi, scale=mean * phi) for mean in (y, mu))
        gap, prefix = saturated.logpdf(y) - fitted.logpdf(y), "" if phi == 1 else "scaled_"
        assert each.answers[f"{prefix}pearson"] == approx((y - mu) / fitted.std())
        assert each.answers[f"{prefix}deviance"] == approx(np.sign(y - mu) * np.sqrt(2 * gap))
        assert each.question.marks == 6


def test_a_deviance_residual_worked_to_four_figures_is_right():
    for each in solved("count-residuals"):
        typed = {}
        for i, (y, mu) in enumerate(zip(each.numbers["y"], each.numbers["mu"], strict=True)):
            term = y and rounded(y * rounded(np.log(rounded(y / mu))))
            typed[f"deviance_{i}"] = rounded(np.sign(y - mu) * np.sqrt(2 * (term - y + mu)))
        assert each.verdicts(**typed) == ["right"]
