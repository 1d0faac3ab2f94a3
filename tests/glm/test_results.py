"""Inference, prediction and comparison. Literal values come from cases/literals.R."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import glm
from glm import design

AREAS = {"Area": ["Urban", "Rural"], "N": [90, 30], "E": [1000, 600]}


def test_the_examples_in_the_docs():
    page = Path(glm.__file__).parents[1] / "docs" / "engine.md"
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    text = "".join(blocks).replace("\n\n", "\n<BLANKLINE>\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted > 20
    assert result.failed == 0


def test_urban_and_rural():
    fit = glm.fit("N ~ Area + offset(log(E))", AREAS, "poisson")
    null = glm.fit("N ~ offset(log(E))", AREAS, "poisson")
    assert (fit.deviance, fit.warnings, list(fit.leverage)) == (0, [], [1, 1])
    assert np.isnan(fit.cooks_distance).all()
    assert_allclose(np.array(fit.relativities())[:, 1], [1.8, 1.191, 2.721], atol=5e-4)
    assert_allclose([fit.aic, null.aic], [15.584, 22.074], atol=5e-4)
    test = glm.compare(null, fit)
    assert (test.term, test.df, test.test) == ("Area", 1, "Chisq")
    assert_allclose([test.statistic, test.p_value], [8.48997, 0.00357], atol=5e-6)
    assert "Deviance Residuals: \n[1]  0  0\n" in fit.summary()


def test_a_saturated_normal_model_has_no_dispersion():
    text = glm.fit("N ~ Area", AREAS).summary()
    assert "AreaUrban         60        NaN     NaN      NaN\n" in text
    assert "taken to be NaN" in text


def test_a_model_with_no_coefficients():
    fit = glm.fit("N ~ offset(log(0.075 * E)) - 1", AREAS, "poisson")
    assert (fit.names, fit.df_residual) == ([], 2)
    assert fit.deviance == pytest.approx(8.48997, abs=5e-6)
    assert "No Coefficients" in fit.summary()


def test_intervals_use_t_when_phi_is_estimated(table):
    fit = glm.fit("y ~ x + g", table("severity"), "Gamma", "log")
    assert_allclose(np.array(fit.intervals(0.9))[1:, 1], [-0.2248862464, -0.1223636672], rtol=1e-7)
    assert fit.scaled_deviance == pytest.approx(123.9268765, rel=1e-7)
    assert_allclose(fit.information @ fit.covariance, np.eye(4), atol=1e-10)


def test_a_known_dispersion_gives_z_and_chi_square_tests(table):
    fit = glm.fit("y ~ x + g", table("severity"), "Gamma", "log", dispersion=0.25)
    assert_allclose(fit.p_values[1:], [4.210616109e-05, 0.3922375669, 0.02385119031], rtol=1e-6)
    assert glm.anova(fit)[0].test == "Chisq"


def test_odds_ratios_need_the_logit(table):
    fit = glm.fit("y ~ x", table("lapse"), "binomial")
    assert_allclose(np.array(fit.odds_ratios())[1:, 1], [1.647010991, 3.527009043], rtol=1e-7)
    with pytest.raises(glm.GlmError, match="log link"):
        fit.relativities()


def test_prediction_intervals_of_a_normal_mean(table):
    fit = glm.fit("y ~ log(x) + relevel(g, 'van')", table("severity"))
    prediction = fit.predict({"x": [2, None], "g": ["car", "car"]})
    assert_allclose(
        [prediction.lower[0], prediction.upper[0]], [2.078714223, 2.609997281], rtol=1e-7
    )
    assert np.isnan(prediction.value[1])
    assert_allclose(fit.predict().value, fit.fitted)
    with pytest.raises(glm.GlmError, match="no level 'bus'"):
        fit.predict({"x": [2], "g": ["bus"]})


def test_an_interval_for_the_mean_is_the_image_of_the_one_for_eta():
    fit = glm.fit("y ~ x", {"x": [1, 2, 3, 4, 5], "y": [2, 3, 2.5, 5, 6]}, "Gamma")
    eta, mean = (fit.predict({"x": [2, 6.5]}, scale) for scale in ("link", "response"))
    assert eta.lower[1] < 0 < eta.value[1]
    assert_allclose(mean.lower, 1 / eta.upper)
    assert_allclose(mean.upper, [1 / eta.lower[0], np.inf])


def test_predicting_an_empty_cell_warns(table, recwarn):
    data = table("motor_gap")
    fit = glm.fit("N ~ area * sex + offset(log(E))", data, "poisson")
    assert_allclose(fit.predict(data).value, fit.fitted)
    assert not recwarn
    cells = {"area": ["rural", "suburb", "urban"] * 2, "sex": list("FFFMMM"), "E": [1] * 6}
    with pytest.warns(glm.GlmWarning, match="do not determine"):
        fit.predict(cells)


@pytest.mark.parametrize(
    ("smaller", "larger", "df"),
    [
        ("N ~ I(area == 'urban')", "N ~ area", 1),
        ("N ~ band", "N ~ factor(band)", 2),
        ("N ~ age + offset(log(E))", "N ~ age + log(E)", 1),
        ("N ~ area + age", "N ~ area/age - 1", 2),
    ],
)
def test_any_linear_restriction_is_nested(table, smaller, larger, df):
    small, large = (glm.fit(formula, table("motor"), "poisson") for formula in (smaller, larger))
    assert glm.compare(small, large).df == df
    with pytest.raises(glm.GlmError, match="not a special case"):
        glm.compare(large, small)


@pytest.mark.parametrize(
    ("formula", "options", "code"),
    [
        ("N ~ area + age", {}, "not_nested"),
        ("N ~ sex + area + offset(log(E))", {}, "not_nested"),
        ("over ~ sex + area", {}, "different_data"),
        ("N ~ sex + area", {"weights": "w0"}, "different_data"),
        ("N ~ sex + area", {"link": "sqrt"}, "different_family"),
        ("N ~ sex + area", {"family": "quasipoisson"}, "different_family"),
    ],
)
def test_other_models_are_not_tested(table, formula, options, code):
    smaller = glm.fit("N ~ sex", table("motor"), "poisson")
    larger = glm.fit(formula, table("motor"), **{"family": "poisson"} | options)
    with pytest.raises(glm.GlmError) as caught:
        glm.compare(smaller, larger)
    assert caught.value.code == code


def test_the_f_test_takes_phi_from_the_larger_model(table):
    fits = [glm.fit(text, table("severity"), "Gamma") for text in ("y ~ x", "y ~ x * g")]
    test = glm.compare(*fits)
    assert (test.test, test.df) == ("F", 4)
    assert_allclose([test.statistic, test.p_value], [4.345728908, 0.002620561638], rtol=1e-7)


def test_an_anova_table_is_printed_as_in_r(table):
    text = glm.anova_text(glm.fit("y ~ x * g + I(2 * x)", table("severity"), "Gamma"))
    assert text.splitlines()[:-1] == [
        "         Df Deviance Resid. Df Resid. Dev       F    Pr(>F)    ",
        "NULL                       119     20.890                      ",
        "x         1  3.05258       118     17.837 23.2231 4.485e-06 ***",
        "g         2  1.32603       116     16.511  5.0440  0.007961 ** ",
        "I(2 * x)  0  0.00000       116     16.511                      ",
        "x:g       2  0.95888       114     15.552  3.6474  0.029144 *  ",
        "---",
    ]


def test_forward_selection_keeps_the_offset(table):
    null = glm.fit("N ~ offset(log(E))", table("motor"), "poisson")
    path = glm.step(null, upper="~ (area + sex + fuel + age)^2", direction="forward")
    assert [selection.change for selection in path] == ["", "+ area", "+ sex", "+ age"]
    assert path[-1].fit.aic == pytest.approx(1267.94012, rel=1e-9)
    again = glm.fit(path[-1].fit.formula.text, table("motor"), "poisson")
    assert again.summary() == path[-1].fit.summary()


def test_selection_keeps_the_lower_model_and_the_rows(table):
    fit = glm.fit("N ~ area + fuel + offset(log(E))", table("motor"), "poisson")
    assert glm.step(fit)[-1].fit.formula.labels == ["area"]
    assert glm.step(fit, lower="~ fuel")[-1].fit is fit
    with pytest.raises(glm.GlmError, match="share their rows"):
        glm.step(glm.fit("N ~ sex", table("motor_na"), "poisson"), upper="~ . + age")
    with pytest.raises(glm.GlmError, match="AIC is nan"):
        glm.step(glm.fit("N ~ sex", table("motor"), "quasipoisson"))


def test_a_point_takes_the_steps_that_the_fit_took(table):
    data = table("motor")
    fit = glm.fit("N ~ area + age + I(2 * age) + offset(log(E))", data, "poisson")
    point = fit.at(means=data["N"] + 0.1)
    for iteration in fit.iterations:
        assert_allclose(point.working_response, iteration.working_response, atol=1e-10)
        point = point.step()
        assert_allclose(point.coefficients, np.nan_to_num(iteration.coefficients))
        assert point.deviance == pytest.approx(iteration.deviance)
    top = fit.at(fit.coefficients)
    assert_allclose(top.score, 0, atol=1e-4)
    assert_allclose(top.information[:-1, :-1], fit.information[:-1, :-1], rtol=1e-3)


def test_a_point_must_suit_its_model():
    fit = glm.fit("N ~ Area", AREAS, "poisson", "identity")
    for arguments in ({}, {"coefficients": [1]}, {"coefficients": [1, 1], "means": [1, 1]}):
        with pytest.raises(glm.GlmError, match="cannot be"):
            fit.at(**arguments)
    with pytest.raises(glm.GlmError, match="outside the poisson range"):
        fit.at([1, -2]).step()
    with pytest.raises(glm.GlmError, match="multinomial"):
        glm.fit("Area ~ 1", AREAS, "multinomial").at([0])


def test_a_multinomial_of_two_classes_is_the_binomial(table):
    data = table("lapse")
    two, one = (glm.fit("status ~ x + g", data, name) for name in ("multinomial", "binomial"))
    same = ["coefficients", "standard_errors", "p_values", "covariance", "leverage", "aic"]
    for name in (*same, "cooks_distance", "null_deviance", "df_residual", "df_null"):
        assert_allclose(np.ravel(getattr(two, name)), np.ravel(getattr(one, name)), rtol=2e-3)
    assert_allclose(two.deviance_residuals, abs(one.deviance_residuals), rtol=1e-6)
    assert_allclose((two.pearson_residuals**2).sum(axis=1), one.pearson_residuals**2, rtol=1e-6)
    for scale in ("response", "link"):
        both = [np.array(fit.predict(data[:5], scale)) for fit in (two, one)]
        assert_allclose(both[0][:, :, -1], both[1], atol=1e-4)
    assert_allclose([row.p_value for row in glm.drop1(two)], [r.p_value for r in glm.drop1(one)])
    for name in ("working_response", "working_weights"):
        last = [getattr(fit.iterations[-1], name).ravel() for fit in (two, one)]
        assert_allclose(*last, atol=2e-3)


def test_a_multinomial_of_counts_is_that_of_its_rows(table):
    data = table("plans")
    counts = data.groupby(["g", "plan"]).size().unstack().reset_index()
    grouped = glm.fit("cbind(basic, gold, silver) ~ g", counts, "multinomial")
    single = glm.fit("plan ~ g", data, "multinomial")
    assert_allclose(grouped.coefficients, single.coefficients, atol=1e-8)
    assert_allclose(grouped.standard_errors, single.standard_errors, rtol=1e-6)
    assert single.leverage.sum() == pytest.approx(4)
    assert glm.anova(single)[0].df == 2


def test_the_summary_of_a_multinomial(table):
    def to_four_decimals(text):
        return re.sub(r"(\.\d{4})\d+", r"\1", text)

    assert to_four_decimals(glm.fit("plan ~ x + g", table("plans"), "multinomial").summary()) == (
        "Call:\nmultinom(formula = plan ~ x + g, data = data)\n\nCoefficients:\n"
        "       (Intercept)          x     gyoung\n"
        "gold    0.0400  1.0948 -0.1500\nsilver  0.5794 -0.3145  0.1374\n\nStd. Errors:\n"
        "       (Intercept)         x    gyoung\n"
        "gold     0.2839 0.2389 0.3790\nsilver   0.2454 0.1915 0.3224\n\n"
        "Residual Deviance: 464.4669 \nAIC: 476.4669 \n"
    )


@pytest.mark.filterwarnings("ignore::glm.GlmWarning")
@pytest.mark.parametrize(
    "formula",
    [
        "N ~ area",
        "N ~ area * sex + factor(band) * fuel + age + offset(log(E))",
        "N ~ area:sex + factor(band) + fuel:age + log(age) - 1",
        "N ~ age + area:sex + factor(band):fuel + factor(age > 40)",
        "N ~ age + log(E) + sex",
        "I(N * (band != 2)) ~ factor(band) + area + age",
        "I(N * (band != 1)) ~ factor(band) + area + age",
    ],
)
@pytest.mark.parametrize("weights", ["w0", None])
def test_large_data_takes_another_route_to_the_same_numbers(table, monkeypatch, formula, weights):
    def numbers():
        fit = glm.fit(formula, table("motor"), "poisson", weights=weights)
        valid = ~fit.untestable
        parts = [fit.coefficients[valid], fit.standard_errors[valid], fit.fitted, fit.leverage]
        return np.concatenate([*parts, [row.drop for row in glm.anova(fit)]])

    expected = numbers()
    monkeypatch.setattr(design, "CHUNK_ROWS", 64)
    assert_allclose(numbers(), expected, rtol=1e-7, atol=1e-9)
