"""The cases in answers.jsonl and blind-answers.jsonl are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from study.marking import Reason, compare_formulas

LINES = [
    line
    for name in ("answers.jsonl", "blind-answers.jsonl")
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").strip().split("\n")
]
SYMBOLS = {"x": "real", "y": "positive", "n": "count", "k": "count", "p": "unit"}


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_cases(case):
    comparison = compare_formulas(case["expected"], case["answer"], case["symbols"])
    assert comparison.verdict == case["verdict"]
    assert (comparison.reason is None) == (case["verdict"] == "equal")


@pytest.mark.parametrize(
    ("expected", "answer", "verdict"),
    [
        ("sqrt(1/n)", "1/sqrt(n)", "equal"),
        ("x*(x+1)", "x(x+1)", "equal"),
        ("choose(n, k)", "n!/(k!(n-k)!)", "equal"),
        ("1/(n - k)", "-1/(k - n)", "equal"),
        ("exp(x)/(1+exp(x))", "g^-1(x) = 1 - 1/(1+e^x)", "equal"),
        ("1-exp(-exp(x))", "P(Y=1) = 1 - 1/e^(e^x)", "equal"),
        ("p*(1-p)", "V(p) = p(1-p) = p - p^2", "equal"),
        ("y^2", "Y²", "equal"),
        ("1234", "1,234", "equal"),
        ("(y-p)^2/(p^2*y)", r"\frac{(y-p)^2}{p^2y}", "equal"),
        ("x*y*e^2", r"y\cdot e^2x", "equal"),
        ("x*e^2", "e^2x", "unreadable"),
        ("x*e^-2", r"\frac{e^-2x}{1}", "unreadable"),
        ("x", "log(1 + e^x)", "different"),
        ("x", "x + 1e-12", "different"),
        ("x", "|x + 10| - 10", "different"),
        ("x", "x + 0 log(x)", "different"),
        ("(x*y)^2", "x y^2", "different"),
        ("0.0000002", "0.0000004", "different"),
        ("2e-40", "4e-40", "different"),
        ("p*(1-p)", "V(p) = p(1-p) = p", "different"),
        ("1.234", "1,234", "unreadable"),
        ("x", "x + 1 = x", "unreadable"),
        ("x", "y ~ x", "unreadable"),
        ("x", "x or y", "unreadable"),
        ("x", "x, y", "unreadable"),
        ("x", "9^9^9^9", "unreadable"),
        ("x", "__import__('os')", "unreadable"),
    ],
)
def test_verdicts(expected, answer, verdict):
    assert compare_formulas(expected, answer, SYMBOLS).verdict == verdict


def test_the_counterexample_is_small_and_true():
    values = compare_formulas("y^2", "2y", SYMBOLS).reason.values
    shown = values["at"][0].removeprefix("y = ")
    assert len(shown) <= 3
    assert float(values["found"]) == pytest.approx(2 * float(shown))
    assert float(values["wanted"]) == pytest.approx(float(shown) ** 2)


def test_a_near_miss_shows_enough_figures_to_differ():
    values = compare_formulas("y", "1.0000001 y", SYMBOLS).reason.values
    assert values["found"] != values["wanted"]


def test_both_readings_are_shown():
    readings = {"first": r"\frac{1}{2}\,y", "second": r"\frac{1}{2\,y}"}
    assert compare_formulas("y", "1/2y", SYMBOLS).reason == Reason("ambiguous", readings)
