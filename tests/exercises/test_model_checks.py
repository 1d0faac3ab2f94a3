from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np
from pytest import approx
from scipy import stats

import glm
from study.exercises.drawing import rounded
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


def test_log_likelihoods_from_logarithms_at_four_figures_are_right():
    for each in solved("two-groups-in-full", 100):
        sizes, totals = each.numbers["sizes"], each.numbers["totals"]
        beta_0, beta_1 = (rounded(each.answers[part]) for part in ("beta_0", "beta_1"))
        full = -sum(sizes) * (beta_0 + 1) - sizes[1] * beta_1
        null = -sum(sizes) * (rounded(np.log(sum(totals) / sum(sizes))) + 1)
        assert each.verdicts(full=f"{full:.2f}", null=f"{null:.2f}") == ["right", "right"]
        assert each.verdicts(full=f"{each.answers['full'] + 0.2:.2f}") != ["right"]


def test_a_contribution_from_fitted_counts_at_four_figures_is_right():
    for each in solved("logistic-model-check", 60):
        m, z, mu = (each.numbers[name][each.numbers["blank"]] for name in ("m", "z", "mu"))
        counts = ((z, Decimal(str(mu))), (m - z, 1 - Decimal(str(mu))))
        by_hand = Context(prec=4, rounding=ROUND_HALF_UP)
        d = 2 * sum(seen * np.log(seen / float(by_hand.plus(m * share))) for seen, share in counts)
        assert each.verdicts(contribution=f"{d:.3f}") == ["right"]
