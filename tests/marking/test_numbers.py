import math

import pytest

from study.marking import Unreadable, mark_number, read_number

LOG_RELATIVITY = math.log(1.8)
INTERCEPT = math.log(0.05)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ln(1.8)", LOG_RELATIVITY),
        ("120/1600", 0.075),
        ("7.5%", 0.075),
        ("0,588", 0.588),
        ("ln(1,8)", LOG_RELATIVITY),
        ("\u200f–2.996.", -2.996),
        ("1,234.5", 1234.5),
        ("£1,234", 1234),
        ("3.7 x 10^-3", 0.0037),
        ("beta_1 hat = 0.588", 0.588),
        (r"\hat\beta_1 \approx .588", 0.588),
        ("שיעור = 0.09", 0.09),
        ("df: 1", 1),
        ("P(N = 0) = 0.5", 0.5),
        ("90/1000 = 0.09", 0.09),
        ("D = 2(l_sat - l_fit) ≈ 8.49", 8.49),
    ],
)
def test_reading(text, value):
    assert read_number(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("\u200f ", "empty"),
        ("D =", "empty"),
        ("0.09 thousand", "not_a_number"),
        ("p <= 0.05", "not_a_number"),
        ("a = 1, b = 2", "one_answer"),
        ("x = 1.8 or x = 1.9", "one_answer"),
        ("1:8", "unexpected"),
        ("ln 90/1000", "ambiguous"),
        ("ln(-1)", "no_value"),
        ("1e400", "too_large"),
    ],
)
def test_refusals(text, code):
    with pytest.raises(Unreadable) as caught:
        read_number(text)
    assert caught.value.reason.code == code


@pytest.mark.parametrize(
    ("expected", "right", "more_figures", "wrong"),
    [
        (
            LOG_RELATIVITY,
            ["0.588", "0.5878", "0.5877", "0.587787", "58.8%", "5.88*10^-1", "ln(0.09/0.05)"],
            ["0.6", "0.59", "59%", "5.9*10^-1"],
            ["0.587", "0.58", "0.590", "0.60", "0.5885", "1", "0", "-0.588", "3/5"],
        ),
        (INTERCEPT, ["-2.996", "-3.00", "-2,996"], ["-3", "-3.0"], ["2.996", "-2.99", "-2,99"]),
        (1.8, ["1.8", "1.80", "9/5", "exp(0.588)"], ["2"], ["1.81", "18"]),
        (1234.4, ["1,234", "1230", "1.23e3"], ["1200", "1,000"], ["1240", "1.234", "1300"]),
        (0.003571, ["0.00357"], ["0.0036", "0.004", "0.00"], ["0", "0.0035", "0.01"]),
        (2e-7, ["0.0000002"], [], ["0.0000004"]),
        (0.0, ["0", "ln(1)"], [], ["0.001"]),
        (0.1235, ["0.123", "0.124"], ["0.12"], ["0.125"]),
    ],
)
def test_rounding(expected, right, more_figures, wrong):
    for verdict, texts in {"right": right, "more_figures": more_figures, "wrong": wrong}.items():
        marked = {text: mark_number(read_number(text), expected) for text in texts}
        assert marked == dict.fromkeys(texts, verdict)


def test_a_part_sets_its_own_tolerance():
    assert mark_number(read_number("8.50"), 8.48997) == "wrong"
    assert mark_number(read_number("8.50"), 8.48997, tolerance=0.015) == "right"
    assert mark_number(read_number("8.51"), 8.48997, tolerance=0.015) == "wrong"


def test_counts_are_exact():
    assert mark_number(read_number("df = 1600 - 2"), 1598, exact=True) == "right"
    assert mark_number(read_number("1600"), 1598, tolerance=5, exact=True) == "wrong"


def test_a_comma_is_carried_forward_as_it_was_meant():
    typed = read_number("-2,996")
    assert (typed.meant(INTERCEPT).value, typed.meant(INTERCEPT).tex) == (-2.996, "-2.996")
    assert typed.meant(-3000).value == -2996


def test_a_trailing_zero_is_shown_back():
    assert read_number("D = 8.50").tex == "8.50"
