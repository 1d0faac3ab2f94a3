from itertools import chain, product

import numpy as np
import pytest

import glm
from study.exercises import GENERATORS
from study.exercises.predictors import MODELS, TO_COUNT, WRITTEN_OUT
from study.exercises.specifying import RESPONSES
from study.marking.answers import mark_parts

LEVELS = {"A": 3, "B": 4, "C": 2}


def marked(exercise, changes, **answers):
    generator = GENERATORS[exercise]
    return mark_parts(generator.pose(generator.draw(0) | changes).parts, answers)


def test_printed_counts_are_the_columns_of_model_matrix_in_r():
    generator = GENERATORS["parameter-count"]
    assert list(generator.pose(generator.draw(0)).values["p"].values()) == [6, 12, 9, 5, 16, 24]


@pytest.mark.parametrize("formula", [*chain(*TO_COUNT)])
def test_each_count_is_the_rank_of_a_fitted_design(formula):
    rows = list(product(*(list("abcd"[:k]) for k in LEVELS.values()), (1, 2, 4), (1, 3)))
    data = dict(zip("ABCxz", zip(*rows, strict=True), strict=True))
    data["y"] = np.random.default_rng(0).normal(size=len(rows))
    counted = GENERATORS["parameter-count"].pose(LEVELS | {"formulae": [formula]})
    assert counted.values["p"][formula] == glm.fit(f"y ~ {formula}", data).rank


@pytest.mark.parametrize(
    ("cell", "typed", "slip"),
    [
        ("p_1", "7", "no_base_level"),
        ("p_1", "3", "one_per_factor"),
        ("p_2", "6", "interaction_alone"),
        ("p_2", "19", "no_base_level"),
        ("p_5", "19", "term_counted_twice"),
    ],
)
def test_the_usual_miscounts_are_named(cell, typed, slip):
    assert marked("parameter-count", {}, **{cell: typed})["counts"].slip == slip


@pytest.mark.parametrize(
    ("model", "typed"),
    [
        ("own_lines", "x + A + A.x"),
        ("cells", "y ~ A:B"),
        ("quadratic", "y ~ poly(x, 2) + A"),
        ("lines_shifted", "B + x*A"),
    ],
)
def test_a_model_is_right_however_it_is_spelt(model, typed):
    found = marked("write-the-predictor", {"described": model}, described=typed)
    assert found["described"].verdict == "right"


@pytest.mark.parametrize("model", MODELS)
def test_each_wrong_model_is_named(model):
    for slip, typed in MODELS[model].slips.items():
        found = marked("write-the-predictor", {"described": model}, described=typed)
        assert found["described"].slip == slip


@pytest.mark.parametrize("formula", WRITTEN_OUT)
def test_a_predictor_has_the_terms_of_its_formula(formula):
    terms = glm.parse_formula(f"y ~ {formula}").labels
    slopes = {"A:x": "beta_i", "B:x": "beta_j", "x": "beta"}
    slope = next((symbol for term, symbol in slopes.items() if term in terms), "")
    assert WRITTEN_OUT[formula] == (slope, "A:B" in terms)


def test_a_coded_factor_must_be_declared():
    numbers = {"variables": ["age"], "worded": ["fuel"], "coded": "region", "k": 5}
    numbers["order"] = ["age", "fuel", "region"]
    right = marked("variable-or-factor", numbers, formula="y ~ as.factor(region) + fuel + age")
    wrong = marked("variable-or-factor", numbers, formula="y ~ region + factor(fuel) + age")
    assert (right["formula"].verdict, wrong["formula"].slip) == ("right", "code_as_number")


def test_every_response_is_drawn_with_a_link_that_its_family_allows():
    drawn = [GENERATORS["choose-family-and-link"].draw(seed) for seed in range(100)]
    assert {numbers["response"] for numbers in drawn} == set(RESPONSES)
    for numbers in drawn:
        canonical = glm.family(numbers["family"]).link().name
        assert numbers["link"] == canonical or (numbers["family"], numbers["link"]) == (
            "Gamma",
            "log",
        )
