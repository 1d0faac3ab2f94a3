import numpy as np
from pytest import approx
from scipy import stats

from tests.exercises.posing import solved


def test_pearsons_test_loses_a_degree_of_freedom_for_each_coefficient():
    decisions = set()
    for each in solved("pearson-test-of-fit"):
        y, mu, fit = each.numbers["y"], each.numbers["mu"], each.fit()
        assert mu == approx(fit.fitted, abs=0.051)
        statistic, chi = (np.subtract(y, mu) ** 2 / mu).sum(), stats.chi2(fit.df_residual)
        found = [each.answers[part] for part in ("statistic", "df", "critical", "phi")]
        assert found == approx([statistic, fit.df_residual, chi.isf(0.05), statistic / chi.mean()])
        assert (each.answers["decision"] == "reject") == (chi.sf(statistic) < 0.05)
        decisions.add(each.answers["decision"])
    assert len(decisions) == 2


def test_a_deviance_is_tested_on_the_cells_less_the_parameters():
    decisions = set()
    for each in solved("deviance-test-of-fit"):
        a, b, c = each.numbers["levels"].values()
        p = {
            "A+B": a + b - 1,
            "A+B+C": a + b + c - 2,
            "A*B+C": a * b + c - 1,
            "A*C+B": a * c + b - 1,
        }
        df = a * b * c - p[each.numbers["model"]]
        assert [each.answers["df"], each.answers["critical"]] == approx(
            [df, stats.chi2.isf(0.05, df)]
        )
        p_value = stats.chi2.sf(each.numbers["deviance"], df)
        assert p_value < 0.015 if each.answers["decision"] == "reject" else p_value > 0.2
        decisions.add(each.answers["decision"])
    assert len(decisions) == 2
