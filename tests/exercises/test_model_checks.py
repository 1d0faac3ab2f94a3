import numpy as np
from pytest import approx
from scipy import stats

import glm
from tests.exercises.posing import solved


def test_two_groups_agree_with_fits_to_claims_that_have_those_totals():
    decisions = set()
    for each in solved("two-groups-in-full"):
        sizes, totals = each.numbers["sizes"], each.numbers["totals"]
        y = np.concatenate(
            [np.linspace(0.5, 1.5, n) * total / n for n, total in zip(sizes, totals, strict=True)]
        )
        fit = glm.fit("y ~ x", {"y": y, "x": np.repeat([0, 1], sizes)}, "exponential", "log")
        logs = [stats.expon.logpdf(y, scale=mean).sum() for mean in (fit.fitted, y.mean())]
        drop = fit.null_deviance - fit.deviance
        found = [each.answers[part] for part in ("beta_0", "beta_1", "full", "null", "drop")]
        assert found == approx([*fit.coefficients, *logs, drop], rel=1e-5)
        assert (each.answers["decision"] == "reject") == (drop > 3.841)
        decisions.add(each.answers["decision"])
    assert len(decisions) == 2


def test_the_logistic_check_follows_from_the_binomial_distribution():
    decisions = set()
    for each in solved("logistic-model-check"):
        m, z, mu = (np.array(each.numbers[name]) for name in ("m", "z", "mu"))
        i, fitted, fit = each.numbers["blank"], stats.binom(m, mu), each.fit()
        d = 2 * (stats.binom.logpmf(z, m, z / m) - fitted.logpmf(z))
        pearson = (z - fitted.mean()) / fitted.std()
        found = [each.answers[part] for part in ("contribution", "pearson", "residual", "df")]
        assert found == approx(
            [d[i], pearson[i], np.sign(pearson[i]) * d[i] ** 0.5, fit.df_residual]
        )
        assert each.answers["deviance"] == approx(d.sum(), abs=0.003)
        assert mu == approx(fit.fitted, abs=0.00051)
        rejects = stats.chi2.sf(fit.deviance, fit.df_residual) < 0.05
        assert (each.answers["decision"] == "reject") == rejects
        decisions.add(rejects)
    assert len(decisions) == 2
