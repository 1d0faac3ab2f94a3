import numpy as np
from pytest import approx
from scipy import stats

from study.exercises.tables import F_DF, T_DF
from tests.exercises.posing import solved


def sizes(numbers):
    a, b = numbers["levels"]["A"], numbers["levels"].get("B", 0)
    return {
        "factor": (2, a + 1),
        "factors": (2, a + b),
        "slopes": (a + 1, 2 * a),
        "interaction": (a + b - 1, a * b),
    }[numbers["added"]]


def test_the_likelihood_ratio_test_is_clear_and_goes_both_ways():
    decisions = set()
    for each in solved("lapse-likelihood-ratio"):
        (first, second), (p_1, p_2) = each.numbers["fits"], sizes(each.numbers)
        drop = (first - second) * (1 if each.numbers["given"] == "deviances" else -2)
        chi = stats.chi2(p_2 - p_1)
        found = [each.answers[part] for part in ("drop", "df", "critical")]
        assert found == approx([drop, p_2 - p_1, chi.isf(0.05)])
        assert chi.sf(drop) < 0.015 if each.answers["decision"] == "reject" else chi.sf(drop) > 0.2
        decisions.add(each.answers["decision"])
    assert len(decisions) == 2


def test_a_decision_follows_from_the_wrong_degrees_of_freedom():
    example = next(solved("lapse-likelihood-ratio"))
    verdicts = example.verdicts(drop=13.98, df=8, critical=15.51, decision="retain")
    assert verdicts == ["right", "wrong", "follows", "follows"]


def test_the_quick_rule_and_the_test_agree_and_disagree_in_every_way():
    outcomes = set()
    for each in solved("quick-rule", 150):
        drop, df = -np.diff(each.numbers["fits"])[0], np.diff(sizes(each.numbers))[0]
        rule, test = 2 * df, stats.chi2.isf(0.05, df)
        outcome = each.answers["rule"] == "keep", each.answers["decision"] == "reject"
        assert outcome == (drop > rule, drop > test)
        assert min(abs(drop - rule), abs(drop - test)) > 0.5
        outcomes.add(outcome)
    assert len(outcomes) == 4


def test_f_takes_the_dispersion_from_the_larger_model():
    decisions = set()
    for each in solved("severity-f-test"):
        numbers, (p_1, p_2) = each.numbers, sizes(each.numbers)
        (first, second), df, left = numbers["fits"], p_2 - p_1, numbers["n"] - p_2
        F = (first - second) * left / (df * numbers.get("pearson", second))
        found = [each.answers[part] for part in ("df", "left", "F", "critical")]
        assert found == approx([df, left, F, stats.f.isf(0.05, df, left)])
        assert df in F_DF and left in T_DF
        p_value = stats.f.sf(F, df, left)
        assert p_value < 0.015 if each.answers["decision"] == "reject" else p_value > 0.2
        decisions.add(each.answers["decision"])
    assert len(decisions) == 2
