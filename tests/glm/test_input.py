"""Formulas and data: what is understood, and what is refused."""

import pickle
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import glm
from glm import columns
from glm.messages import ERRORS, WARNINGS

ROOT = Path(glm.__file__).parents[1]
DATA = {
    "y": [1, 0, 3, 2, 5, 4],
    "x": [1.0, 2, 3, 5, 8, 13],
    "g": ["a", "b", "c", "a", "b", "c"],
    "one": ["u"] * 6,
    "signed": [1, 2, -3, 4, 5, 6],
    "nothing": [0] * 6,
    "mixed": [1, 2, 3, "4 ", 5, 6],
    "short": [1, 2],
    "nested": [[1], [2], [3], [4], [5], [6]],
    "huge": [1e200, 2e200, 0, 1, 2, 3],
}


@pytest.mark.parametrize(
    ("right", "labels"),
    [
        ("b:a + a + b", "a b b:a"),
        ("a * b * c - a:b:c", "a b c a:b a:c b:c"),
        ("(a + b + c)**2", "a b c a:b a:c b:c"),
        ("(a + b)/c", "a b a:b:c"),
        ("a + b %in% a", "a a:b"),
        ("a^2 + a:a", "a"),
        (". - b + I(a/10)", "a c I(a/10)"),
        ("I(-a^-2*1e5) + log( b,base=10 )", "I(-a^-2 * 1e+05) log(b, base = 10)"),
        ("`a` + `a b`:\u200fגִּיל", "a `a b`:גִּיל"),
    ],
)
def test_terms_are_expanded_and_named_as_in_r(right, labels):
    assert " ".join(glm.parse_formula(f"log(y) ~ {right}", "yabc").labels) == labels


@pytest.mark.parametrize(
    ("right", "intercept"),
    [("x", True), ("x - 1", False), ("0 + x", False), ("-1 + x + 1", True), ("x - 0", True)],
)
def test_the_intercept(right, intercept):
    assert glm.parse_formula(f"y ~ {right}").intercept == intercept


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("I(-x^2 + 2^-1)", lambda x: -(x**2) + 0.5),
        ("I(x^2^0.5)", lambda x: x ** (2**0.5)),
        ("I(20 - x - x/2/4)", lambda x: 20 - x - x / 8),
        ("log(x, 3)", lambda x: np.log(x) / np.log(3)),
        ("I(log10(x) + log2(x) * abs(4 - x))", lambda x: np.log10(x) + np.log2(x) * abs(4 - x)),
        ('I(x * (x >= 3 & g != "b" | x == 1))', lambda x: x * [1, 0, 1, 1, 0, 1]),
        ("I(x * ((x < 3) == TRUE))", lambda x: x * (x < 3)),
        ("I(" + "+".join("x" * 490) + ")", lambda x: 490 * x),
        ("(" * 39 + "I(x)" + ")" * 39, lambda x: x),
    ],
    ids=range(9),
)
def test_arithmetic(expression, values):
    column = glm.fit(f"y ~ {expression}", DATA).model.design.matrix()[:, 1]
    assert_allclose(column, values(np.array(DATA["x"])))


@pytest.mark.parametrize(
    ("formula", "options", "code", "values"),
    [
        ("y ~ x" + " " * 996, {}, "formula_too_long", {"limit": 1000}),
        ("y ~ " + "(" * 41 + "x" + ")" * 41, {}, "formula_too_deep", {"limit": 40}),
        ("y ~ I(" + "-" * 900 + "x)", {}, "formula_too_deep", {}),
        ("y ~ I(" + "x^" * 400 + "x)", {}, "formula_too_deep", {}),
        ("y ~ " + "*".join(f"v{i}" for i in range(150)), {}, "too_many_coefficients", {}),
        ("y ~ (" + "+".join(f"v{i}" for i in range(150)) + ")^99", {}, "too_many_coefficients", {}),
        ("y ~ x; 1", {}, "formula_syntax", {"found": ";", "position": 6}),
        ("y ~ x ~ g", {}, "formula_syntax", {}),
        ("y ~ x +", {}, "formula_incomplete", {}),
        ("", {}, "formula_incomplete", {}),
        ("y ~ print(x)", {}, "unknown_function", {"name": "print"}),
        ("y ~ sqrt(x, 2)", {}, "bad_arguments", {}),
        ("y ~ log(x, ref = 2)", {}, "bad_arguments", {}),
        ("y ~ 2 * x", {}, "bad_term", {"expression": "2"}),
        ("y ~ g * offset(x)", {}, "bad_term", {}),
        ("y ~ cbind(x, x)", {}, "bad_term", {}),
        ("1 ~ x", {}, "bad_term", {}),
        ("y ~ x + y", {}, "response_as_term", {}),
        ("y ~ X", {}, "unknown_column", {"name": "X"}),
        ("y ~ nested", {}, "bad_column", {}),
        ("y ~ mixed", {}, "mixed_column", {"row": 4, "value": "4 "}),
        ("y ~ short", {}, "unequal_columns", {"length": 2}),
        ("y ~ x", {"weights": "nothing"}, "no_rows", {}),
        ("y ~ log(g)", {}, "not_numeric", {"expression": "g"}),
        ("g ~ x", {}, "not_numeric", {}),
        ("y ~ log(signed)", {}, "not_finite", {"rows": [3]}),
        ("x ~ I(1/y)", {}, "not_finite", {"row": 2}),
        ("y ~ one", {}, "one_level", {}),
        ("y ~ relevel(g, 'z')", {}, "unknown_level", {"choices": ["a", "b", "c"]}),
        ("y ~ x", {"weights": "signed"}, "negative_value", {"row": 3}),
        ("cbind(y, 4 - y) ~ x", {"family": "binomial"}, "negative_value", {"row": 5}),
        ("signed ~ x", {"family": "poisson"}, "bad_response", {"row": 3, "rule": "y >= 0"}),
        ("y ~ x", {"family": "binomial"}, "bad_response", {"row": 3}),
        ("y ~ x", {"family": "tweedie", "power": 2.5}, "bad_response", {"row": 2}),
        ("g ~ x", {"family": "binomial"}, "response_levels", {}),
        ("cbind(y, x) ~ g", {}, "response_columns", {}),
        ("y ~ x", {"family": "gamma"}, "unknown_family", {}),
        ("y ~ x", {"link": "logit"}, "unknown_link", {}),
        ("y ~ x", {"family": "tweedie"}, "bad_parameter", {}),
        ("y ~ x", {"family": "negative.binomial", "k": 0}, "bad_parameter", {}),
        ("y ~ x", {"k": 2}, "unused_parameter", {}),
        ("g ~ offset(x)", {"family": "multinomial"}, "unused_parameter", {}),
        ("y ~ x", {"weights": [1] * 6}, "bad_option", {}),
        ("y ~ x", {"family": "poisson", "dispersion": 2}, "bad_option", {}),
        ("x ~ signed - 1", {"family": "Gamma"}, "no_valid_start", {}),
        ("y ~ huge", {}, "overflow", {}),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_refusals(formula, options, code, values):
    with pytest.raises(glm.GlmError) as caught:
        glm.fit(formula, DATA, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == code
    assert {name: error.values[name] for name in values} == values
    assert str(error).endswith(".")


def test_every_code_has_a_sentence_and_every_sentence_a_use():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "glm").glob("*.py"))
    raised = set(re.findall(r'Glm(?:Error|Warning)\(\s*"(\w+)"', source)) | {"needs_start"}
    assert raised == ERRORS.keys() | WARNINGS.keys()


def test_five_hundred_coefficients_are_allowed():
    data = {"y": np.arange(1000.0) % 7, "g": np.arange(1000) % 500, "x": np.arange(1000)}
    assert glm.fit("y ~ factor(g)", data).rank == 500
    with pytest.raises(glm.GlmError, match="limit of 500"):
        glm.fit("y ~ factor(g) + x", data)


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("y ~ factor(a):factor(b):factor(a + 1)", "gaussian"),
        ("y ~ factor(y + 1)", "gaussian"),
        ("a ~ factor(b)", "multinomial"),
    ],
)
def test_a_model_far_over_the_limit_is_refused_before_it_is_built(formula, family):
    rows = np.arange(20_000)
    tracemalloc.start()
    with pytest.raises(glm.GlmError, match="limit of 500"):
        glm.fit(formula, {"y": rows, "a": rows % 400, "b": rows % 399}, family)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


TEXT = ["None", "b", None, "NA", "b", "None", "NA", "b"]
FLAGS = [True, False, None, True, False, False, True, True]
NUMBERS = [1, 2, None, 4, 6, 5, 9, 7]


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(
    ("column", "kinds", "names"),
    [
        (TEXT, [object, "str", "string"], ["vNA", "vNone"]),
        (FLAGS, [object, "boolean"], ["vTRUE"]),
        (NUMBERS, [object, float, "Int64", "Float32"], ["v"]),
    ],
)
def test_every_container_gives_the_same_fit(column, kinds, names, copies):
    y, column = [3, 1, 4, 1, 5, 9, 2, 6] * copies, column * copies
    expected = glm.fit("y ~ v", {"y": y, "v": column})
    assert expected.names[1:] == names
    assert list(expected.rows[:3]) == [0, 1, 3]
    frames = [pd.DataFrame({"y": y, "v": pd.Series(column, dtype=kind)}) for kind in kinds]
    for data in (*frames, {"y": tuple(y), "v": np.array(column, dtype=object)}):
        assert glm.fit("y ~ v", data).summary() == expected.summary()


@pytest.mark.parametrize("distinct", [3, 200, 300])
def test_long_text_is_read_alike_whether_or_not_rows_share_their_strings(monkeypatch, distinct):
    monkeypatch.setattr(columns, "BUCKETS", 31)
    rng = np.random.default_rng(0)
    codes, y = rng.integers(0, distinct, 5000), rng.normal(size=5000)
    shared = np.array([f"L{code:03}" for code in range(distinct)], object)[codes]
    expected = glm.fit("y ~ factor(g)", {"y": y, "g": codes}).coefficients
    for g in (shared, shared.astype(str), shared.astype(str).tolist(), pd.Series(shared)):
        assert_allclose(glm.fit("y ~ g", {"y": y, "g": g}).coefficients, expected)


def test_missing_numbers_as_files_and_masks_give_them():
    y, x = [3, 1, 4, 1, 5, 9], [1, 2, 7, 4, 6, 5]
    for column in (["", 2, "NA", 4, 6.0, 5], np.ma.array(x, mask=[1, 0, 1, 0, 0, 0])):
        assert list(glm.fit("y ~ x", {"y": y, "x": column}).rows) == [1, 3, 4, 5]


def test_a_structured_array_is_data_but_a_list_of_rows_is_not():
    frame = pd.DataFrame({"סה״כ": DATA["y"], "מס׳": DATA["x"], "g": DATA["g"]})
    records = frame.to_records(index=False)
    fit = glm.fit("סה״כ ~ מס׳ + g", records)
    assert fit.summary() == glm.fit("סה״כ ~ מס׳ + g", frame).summary()
    assert_allclose(fit.predict(records).value, fit.fitted)
    with pytest.raises(glm.GlmError, match="dict of columns"):
        glm.fit("g ~ 1", frame.to_dict("records"))


def levels(column, term="g"):
    return glm.fit(f"y ~ {term}", {"y": np.arange(len(column)), "g": column}).levels[term]


def test_levels_are_ordered_as_in_r():
    ordered = ("_x", "<25", ">60", "10", "2", "25-60", "apple", "Apple", "éclair", "Zebra", "אב")
    assert levels(ordered[::-1]) == ordered
    assert levels([10, 2, 0.5, 1e5], "factor(g)") == ("0.5", "2", "10", "1e+05")
    assert levels(pd.Categorical(["lo", "hi"], ["none", "lo", "hi"])) == ("lo", "hi")
    assert levels(list("cab"), "relevel(g, 3)") == ("c", "a", "b")


def test_a_row_of_zero_weight_may_hold_any_response():
    data = {"mean": [200, 0, 300, 500], "claims": [2, 0, 1, 3]}
    fit = glm.fit("mean ~ 1", data, "Gamma", weights="claims")
    assert_allclose(fit.fitted, 2200 / 6)
    assert (fit.df_residual, len(fit.leverage), fit.deviance_residuals[1]) == (2, 3, 0)


def test_a_proportion_without_its_trials_is_pointed_out():
    with pytest.warns(glm.GlmWarning, match="Row 2 has 0.25 successes"):
        glm.fit("p ~ 1", {"p": [0, 0.25, 0.5]}, "binomial")


def test_changing_the_data_afterwards_does_not_change_the_fit():
    data = {name: np.array(DATA[name], dtype=float) for name in ("y", "x", "signed")}
    formula = "y ~ x + factor(signed > 2):x + signed + offset(x/10)"
    expected, fit = glm.anova(glm.fit(formula, data, "poisson")), glm.fit(formula, data, "poisson")
    for column in data.values():
        column[:] = 1
    assert_allclose([row.drop for row in glm.anova(fit)], [row.drop for row in expected])


def test_importing_the_engine_is_light():
    heavy = "{'pandas', 'scipy.stats', 'scipy.optimize', 'study'}"
    check = f"import sys, glm; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=ROOT)
