from math import exp, log

import pytest
from scipy import stats

from study.exercises import GENERATORS
from study.marking.answers import mark_parts
from study.marking.parts import NumberPart

GENERATOR = GENERATORS["area-frequency"]
SEEDS = range(120)


def posed(seed):
    numbers = GENERATOR.draw(seed)
    return numbers["N"], numbers["E"], GENERATOR.pose(numbers)


def verdicts(answers, seed=0):
    marked = mark_parts(posed(seed)[2].parts, answers)
    return {part: mark.slip or mark.verdict for part, mark in marked.items()}


def test_seed_zero_gives_the_values_that_r_gives():
    N, E, question = posed(0)
    assert (N, E) == ([30, 90], [600, 1000])
    assert [part.answer for part in question.parts] == pytest.approx(
        [0.05, 0.09, -2.99573227355399, 0.587786664902119, 1.8, 8.48997373642198, 1, "reject"]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_question_agrees_with_scipy_and_marks_its_own_answers_and_slips(seed):
    N, E, question = posed(seed)
    test = stats.power_divergence(N, [e * sum(N) / sum(E) for e in E], lambda_="log-likelihood")
    rural, urban = N[0] / E[0], N[1] / E[1]
    decision = "reject" if test.pvalue < 0.05 else "retain"
    assert [part.answer for part in question.parts] == pytest.approx(
        [rural, urban, log(rural), log(urban / rural), urban / rural, test.statistic, 1, decision]
    )
    assert not 0.02 < test.pvalue < 0.11

    numeric = [part for part in question.parts if isinstance(part, NumberPart)]
    for figures in (3, 4, 8):
        answers = {part.id: f"{part.answer:#.{figures}g}" for part in numeric}
        marked = mark_parts(question.parts, answers | {"decision": decision})
        assert {mark.verdict for mark in marked.values()} == {"right"}
    for part in numeric:
        for slip, value in part.slips.items():
            mark = mark_parts(question.parts, {part.id: f"{value:#.4g}"})[part.id]
            assert (mark.verdict, mark.slip) == ("wrong", slip)


@pytest.mark.parametrize("seed", SEEDS)
def test_carrying_four_figures_earns_full_marks(seed):
    def four(value):
        return float(f"{value:.4g}")

    N, E, question = posed(seed)
    rural, urban, pooled = four(N[0] / E[0]), four(N[1] / E[1]), four(sum(N) / sum(E))
    beta_1 = four(four(log(urban)) - four(log(rural)))
    terms = [four(y * four(log(y / four(e * pooled)))) for y, e in zip(N, E, strict=True)]
    working = [rural, urban, log(rural), beta_1, exp(beta_1), 2 * sum(terms)]
    answers = {part.id: f"{x:.4g}" for part, x in zip(question.parts, working, strict=False)}
    assert {mark.verdict for mark in mark_parts(question.parts, answers).values()} == {"right"}


def test_seeds_are_repeatable_and_fresh_and_tests_go_both_ways():
    assert GENERATOR.draw(7) == GENERATOR.draw(7)
    assert len({repr(GENERATOR.draw(seed)) for seed in range(30)}) == 30
    assert {posed(seed)[2].parts[-1].answer for seed in range(30)} == {"reject", "retain"}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("8.49", "right"),
        ("8.50", "right"),
        ("8,5", "right"),
        ("8", "more_figures"),
        ("8.6", "wrong"),
        ("8.45", "wrong"),
        ("4.245", "lost_two"),
        ("8.4.9", "unreadable"),
    ],
)
def test_the_null_deviance_as_people_type_it(typed, verdict):
    assert verdicts({"null_deviance": typed}) == {"null_deviance": verdict}


def test_one_slip_costs_once():
    assert verdicts({"beta_1": "1.099", "relativity": "3.00"}) == {
        "beta_1": "no_offset",
        "relativity": "follows",
    }
    assert verdicts({"null_deviance": "3.687", "decision": "retain"}) == {
        "null_deviance": "base_ten",
        "decision": "follows",
    }
    assert (
        verdicts({"null_deviance": "8.49", "decision": "retain"})["decision"] == "decision_reversed"
    )


def test_a_decimal_comma_is_carried_forward_as_meant():
    assert set(verdicts({"beta_0": "-2,996", "beta_1": "0,588"}).values()) == {"right"}


def test_nothing_follows_from_an_impossible_answer():
    answers = {"rural_rate": "0", "urban_rate": "-1", "beta_0": "1", "beta_1": "1e300", "df": "-1"}
    assert set(verdicts(answers | {"relativity": "7", "decision": "retain"}).values()) == {
        "wrong",
        "decision_reversed",
    }


def test_rounding_too_early_is_named_and_earns_nothing():
    parts = GENERATOR.pose({"N": [47, 117], "E": [550, 1050]}).parts  # the deviance is 2.45
    shortcut = 2 * (117 * log(117 / 107.1) + 47 * log(47 / 56.1))  # with a rate of 0.102
    mark = mark_parts(parts, {"null_deviance": f"{shortcut:.3f}"})["null_deviance"]
    assert (mark.slip, mark.marks) == ("rounded_early", 0)


def test_rounding_each_ratio_to_four_figures_is_sound():
    parts = GENERATOR.pose({"N": [39, 250], "E": [450, 1750]}).parts  # the deviance is 9.59
    typed = 2 * (250 * 0.08342 + 39 * -0.4163)  # the logarithms of 1.087 and 0.6595
    assert mark_parts(parts, {"null_deviance": f"{typed:.2f}"})["null_deviance"].verdict == "right"
