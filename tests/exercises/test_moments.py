import numpy as np
import pytest

import glm
from study.exercises.moments import MEMBERS, Member, pose_moments
from study.marking import read_number
from study.marking.answers import mark_parts

K, MU = 4, 0.3


@pytest.mark.parametrize("name", MEMBERS)
def test_the_typed_formulas_agree_with_the_engine(name):
    family = glm.family(name, k=K) if name == "negative.binomial" else glm.family(name)
    member = Member(*(text.format(k=K) for text in MEMBERS[name]))
    theta, V = float(family.theta(np.float64(MU))), float(family.V(np.float64(MU)))

    def value(typed):
        return read_number(typed.replace("theta", f"({theta})").replace("mu", f"({MU})")).value

    typed = member.theta, member.b, member.mean, member.curvature, member.V
    assert list(map(value, typed)) == pytest.approx([theta, family.b(theta), MU, V, V])


@pytest.mark.parametrize("name", MEMBERS)
def test_answers_earn_their_marks_and_slips_are_named(name):
    parts = pose_moments({"family": name, "k": K}).parts
    for part in parts:
        assert mark_parts(parts, {part.id: part.answer})[part.id].marks == part.marks
        for slip, typed in part.slips.items():
            assert mark_parts(parts, {part.id: typed})[part.id].slip == slip


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("V(μ) = μ²", "right"),
        (r"\mu\cdot\mu", "right"),
        ("2mu", "wrong"),
        ("1/theta^2", "unreadable"),
    ],
)
def test_a_formula_as_people_type_it(typed, verdict):
    parts = pose_moments({"family": "Gamma", "k": K}).parts
    assert mark_parts(parts, {"V": typed})["V"].verdict == verdict


def test_an_answer_in_the_wrong_symbol_is_told_so():
    parts = pose_moments({"family": "Gamma", "k": K}).parts
    assert mark_parts(parts, {"V": "1/theta^2"})["V"].reason.code == "wrong_symbols"
    assert mark_parts(parts, {"V": "1/z^2"})["V"].reason.code == "unknown_name"
