"""Every quoted output and constant is what R 4.2 gives for the same data."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from study.exercises import GENERATORS
from tests.exercises.posing import solved

ANOVA_IN_R = """\
     Df Deviance Resid. Df Resid. Dev  Pr(>Chi)
NULL                     5     34.422
age   2   20.825         3     13.597 3.006e-05 ***
area  1   13.361         2      0.236 0.0002569 ***
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"""


def test_a_poisson_summary_is_read_as_printed():
    _, answers, question = next(solved("reading-summary"))
    values = question.values
    estimates = [row.estimate for row in values["printed"].rows]
    assert estimates == ["-2.58946", "-0.07126", "0.49667", "0.39175"]
    assert values["levels"][0][int(answers["base"][-1])] == "Middle"
    assert answers["significant"] == ["row_2", "row_3"]
    assert answers["mean"] == approx(45.62333 / 250, rel=1e-4)
    assert (answers["drop"], answers["df"]) == approx((34.42185 - 0.23575, 3))


def test_each_blank_hides_its_own_answer_and_nothing_else():
    for _, answers, question in solved("summary-with-blanks"):
        values = question.values
        assert "Residuals" not in values["output"]  # they are numbered up to n
        tables = [
            text.partition("Coefficients")[2]
            for text in (values["output"], values["printed"].output)
        ]
        shown, whole = map(str.split, tables)
        hidden = {
            left[1]: float(was) for left, was in zip(shown, whole, strict=True) if left != was
        }
        assert hidden == approx({letter: answers[letter] for letter in "ABCD"}, rel=2e-3)
        assert answers["n"] == len(values["events"])
        assert len(tables[0]) == len(tables[1]) + 2  # only [D] needs more room


def test_a_gamma_summary_is_read_as_printed():
    generator = GENERATORS["reading-gamma-summary"]
    claims = [4.1, 3.0, 3.6, 2.2, 2.5, 1.4, 2.3, 1.9, 1.1, 1.6]
    parts = generator.pose(generator.draw(0) | {"claim": claims}).parts
    assert [part.answer for part in parts] == approx(
        ["inverse", 1 / (0.19486 + 7 * 0.04992), "falls", 2.306, "reject", 1 / 0.04664966]
    )


def test_anova_is_laid_out_as_in_r():
    _, answers, question = next(solved("reading-anova"))
    values = question.values
    assert [line.rstrip() for line in values["output"].splitlines()] == ANOVA_IN_R.splitlines()
    assert (answers["model"], answers["df"]) == ("claims ~ age + area", 2)


def test_the_chosen_model_has_the_starred_terms_and_both_choices_come_up():
    sizes = set()
    for _, answers, question in solved("reading-anova"):
        values = question.values
        starred = re.findall(r"^([a-z]+) .*\*", values["output"], re.MULTILINE)
        assert re.findall(r"~ (.*)", answers["model"]) == [" + ".join(starred)]
        sizes.add(len(starred))
    assert sizes == {1, 2}


def test_a_prediction_includes_the_offset():
    generator = GENERATORS["reading-predict"]
    values = generator.pose(generator.draw(0) | {"risk": ["Young", "Urban"], "size": 250}).values
    assert (values["eta"], values["se"]) == ("3.820419", "0.1021335")
    assert values["mean"] == approx(45.62333)


def test_the_probability_of_none_agrees_with_scipy():
    for _, answers, question in solved("reading-predict"):
        values = question.values
        few, mean = values["few"], answers["mean"]
        is_binomial = values["family"] == "binomial"
        law = stats.binom(few, mean) if is_binomial else stats.poisson(few * mean / values["size"])
        assert answers["none"] == approx(law.pmf(0))
        assert answers["lower"] < mean < answers["upper"]


@pytest.mark.parametrize(
    ("name", "p_value"),
    [
        ("reading-summary", lambda values: values["test"].p_value),
        ("summary-with-blanks", lambda values: values["test"].p_value),
        ("reading-anova", lambda values: values["interaction"].p_value),
        ("reading-gamma-summary", lambda values: values["model"].p_values[1]),
    ],
)
def test_both_conclusions_come_up_and_neither_is_borderline(name, p_value):
    questions = [(question.values, answers) for _, answers, question in solved(name)]
    p_values = np.array([p_value(values) for values, _ in questions])
    assert p_values.min() < 0.05 < p_values.max()
    assert np.abs(p_values - 0.05).min() > 0.02
    assert [answers["decision"] == "reject" for _, answers in questions] == [*(p_values < 0.05)]
