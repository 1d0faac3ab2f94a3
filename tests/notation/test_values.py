import math
from decimal import Decimal
from random import Random

import pytest

from study.notation.arithmetic import TooLarge, Undefined, close, real
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.parser import read_formula
from study.notation.tex import to_tex
from study.notation.vocabulary import Vocabulary
from study.notation.world import Definition, Moments, Undecidable, World

NAMES = Vocabulary(("x", "y", "mu", "theta"), {"g": ("x",)}, operators=frozenset({"E", "Var", "d"}))
VALUES = {"x": real(Decimal("0.7")), "y": real(3), "mu": real(2)}


def read(text):
    return read_formula(text, NAMES)


def value(text):
    return Point(VALUES, Work()).value(read(text))


def in_poisson_world(text):
    definitions = {"theta": Definition(read("log(mu)")), "g": Definition(read("x^4"), ("x",))}
    world = World(
        definitions, Moments({"y": read("mu")}, {"y": read("mu")}), drivers={"theta": "mu"}
    )
    return world.at(VALUES, Work()).value(read(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(8, 2) + log10(100) + log_2(4)", 7),
        ("lgamma(x) + lfactorial(y)", math.lgamma(0.7) + math.log(6)),
        ("lchoose(5, 2)", math.log(10)),
        ("log1p(x) expm1(x)", math.log1p(0.7) * math.expm1(0.7)),
        ("plogis(2 logit(x))", 0.49 / 0.58),
        ("sinh(x) + 2cosh(x) + 3tanh(x)", math.sinh(0.7) + 2 * math.cosh(0.7) + 3 * math.tanh(0.7)),
        (r"\sqrt[3]{8} sign(-x) (-2)^3", 16),
        ("0^0 + 0^2 + 50%", 1.5),
    ],
)
def test_functions(text, expected):
    assert float(value(text)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["1/0", "log(0)", "sqrt(-1)", "(-1)!", "(-x)^x", "0^-1", "2C3"])
def test_undefined(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize("text", ["9^9^9^9", "(10^9)!", "exp(exp(exp(9)))", "choose(10^9, 2)"])
def test_huge_numbers_are_refused_not_computed(text):
    with pytest.raises(TooLarge):
        value(text)


@pytest.mark.parametrize(
    ("text", "equal"),
    [
        ("g'''(y)", "24 y"),
        ("dmu/dtheta", "mu"),
        ("d2/dtheta2(mu^2)", "4 mu^2"),
        ("d2/(dx dy)(x^2 y^2)", "4 x y"),
        ("E[y^2 + y]", "mu^2 + 2 mu"),
        ("Var(3 y + 1)", "9 mu"),
    ],
)
def test_calculus_follows_the_definitions(text, equal):
    assert close(in_poisson_world(text), value(equal))


def test_two_moments_do_not_settle_a_third():
    with pytest.raises(Undecidable):
        in_poisson_world("E[y^3]")


def random_formula(random, depth):
    if depth == 0:
        return random.choice(["x", "y", "mu", "2", "0.5", "e", "pi", "1e-7"])
    forms = [
        "A + B",
        "A - B",
        "A*B",
        "A/B",
        "(A)(B)",
        "(A)/(B)",
        "(-A)",
        "(A)^(B)",
        "ln(A)",
        "|(A)|",
    ]
    form = random.choice([*forms, "(A)!", "sqrt(A)", "choose(A, B)"])
    return form.replace("A", random_formula(random, depth - 1)).replace(
        "B", random_formula(random, random.randrange(depth))
    )


def test_the_tex_shown_back_means_what_was_typed():
    random, compared = Random(0), 0
    for _ in range(400):
        text = random_formula(random, 3)
        try:
            expected = value(text)
        except (Undefined, TooLarge):
            continue
        assert close(value(to_tex(read(text))), expected), text
        compared += 1
    assert compared > 200
