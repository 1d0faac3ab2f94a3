import numpy as np
from pytest import approx
from scipy import stats

from tests.exercises.posing import solved


def test_the_slopes_variance_is_one_over_the_weighted_spread_of_x():
    for _, answers, question in solved("errors-from-information"):
        values = question.values
        x, mu = values["x"], values["mu"]
        W = values["n"] * mu * (1 - mu) if values["family"] == "binomial" else mu
        centre = np.average(x, weights=W)
        slope = 1 / (W @ (x - centre) ** 2)
        assert [answers[name] for name in ("i_00", "i_01", "i_11")] == approx(
            [W.sum(), W @ x, W @ x**2]
        )
        variances = [1 / W.sum() + centre**2 * slope, slope]
        assert [answers["se_0"], answers["se_1"]] == approx(np.sqrt(variances))


def test_wald_test_of_the_two_areas_is_what_r_gives():
    _, answers, _ = next(solved("wald-and-relativity"))
    found = [answers[name] for name in ("statistic", "ratio_lower", "ratio_upper")]
    assert found == approx([2.788, 1.191, 2.721], abs=5e-4)


def test_wald_intervals_agree_with_scipy_and_with_the_decision():
    decisions = set()
    for _, answers, question in solved("wald-and-relativity"):
        values = question.values
        law = stats.t(values["df"]) if values["df"] else stats.norm()
        ends = values["estimate"] + values["se"] * np.array(law.interval(1 - values["level"]))
        assert [answers["lower"], answers["upper"]] == approx(ends, abs=2e-4)
        assert (answers["decision"] == "reject") == (ends.prod() > 0)
        assert not 0.8 < abs(answers["statistic"]) / answers["critical"] < 1.2
        decisions.add(answers["decision"])
    assert decisions == {"reject", "retain"}
