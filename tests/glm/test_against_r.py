"""Everything that R reports for a model. The values come from cases/reference.R."""

import re

import numpy as np
import pytest

import glm

pytestmark = pytest.mark.filterwarnings("ignore::glm.GlmWarning")

WHOLE_FIT = ("deviance", "null_deviance", "df_residual", "df_null", "dispersion", "aic")
BY_ROW = ("fitted", "pearson_residuals", "deviance_residuals", "leverage", "cooks_distance")


def assert_close(actual, expected, rtol=1e-7, atol=1e-9, name=""):
    cells = np.array(expected, dtype=object)
    numbers = np.where((cells == "NA") | np.equal(cells, None), np.nan, cells).astype(float)
    np.testing.assert_allclose(actual, numbers, rtol=rtol, atol=atol, err_msg=name)


def test_the_converged_fit(r_case):
    fit, expected = r_case.fit(), r_case["expect"]
    assert fit.names == expected["names"]
    assert fit.warnings == []
    found = {"coef": fit.coefficients, "se": fit.standard_errors, "deviance": fit.deviance}
    if r_case["family"] == "multinomial":
        assert list(fit.classes) == expected["levels"]
    else:
        expected = expected | {"aic": expected.get("aic_text", expected["aic"])}
        found |= {name: getattr(fit, name) for name in WHOLE_FIT}
        rows = ("fitted", "pearson", "deviance_resid", "hat")
        found |= {key: getattr(fit, name)[:5] for key, name in zip(rows, BY_ROW, strict=False)}
    for name in found.keys() - r_case.get("skip", []):
        assert_close(found[name], expected[name], rtol=2e-4, atol=2e-5, name=name)


def test_what_r_reports(case):
    reference = case["reference"]
    try:
        fit = case.fit()
    except glm.GlmError as error:
        assert (error.code, "error" in reference) == ("no_valid_start", True)
        return
    if "error" in reference:  # R gives up, and so the engine must have had something to say
        assert fit.warnings
    elif case["family"] == "multinomial":
        check_multinomial(fit, reference)
    elif fit.warnings:
        assert fit.names == reference["names"]
        assert fit.deviance <= reference["deviance"] * (1 + 1e-7)
    elif not np.isfinite(fit.null_deviance):  # with no intercept, eta = 0 need not be a valid mean
        assert reference["null_deviance"] in ("NaN", "Inf")
        assert_close(fit.coefficients, reference["coefficients"])
    else:
        check_fit(fit, reference)
        if fit.df_residual:  # otherwise R prints round-off
            check_summary(fit, reference)
            check_predictions(fit, reference, case.data)
            check_tables(fit, reference)
            check_steps(fit, reference)


def check_multinomial(fit, reference):
    assert fit.names == reference["names"]
    assert fit.deviance <= reference["deviance"] * (1 + 1e-9)
    # nnet's optimiser can stop short on badly scaled columns, and it keeps aliased ones.
    if fit.deviance > reference["deviance"] * (1 - 1e-9) and np.isfinite(fit.p_values).all():
        assert_close(fit.fitted[:5], reference["fitted"], atol=1e-4)
        for name in ("coefficients", "standard_errors", "aic"):
            assert_close(getattr(fit, name), reference[name], rtol=1e-3, atol=1e-4, name=name)


def check_fit(fit, reference):
    assert fit.names == reference["names"]
    assert len(fit.iterations) == reference["iterations"]
    for name in ("coefficients", "standard_errors"):
        assert_close(getattr(fit, name), reference[name], atol=1e-12, name=name)
    assert_close(fit.p_values, reference["p_values"], rtol=1e-5, atol=1e-300)
    for name in WHOLE_FIT if fit.df_residual else ():
        assert_close(getattr(fit, name), reference[name], name=name)
    for name in BY_ROW if fit.df_residual else ():
        assert_close(getattr(fit, name)[:5], reference[name], atol=1e-7, name=name)


def check_summary(fit, reference):
    ours = fit.summary().splitlines()
    call_ends = ours.index("", 1)
    theirs = [  # R indents further when it breaks a line inside a line that it has broken
        re.sub("^ +", "    ", line) if number < call_ends else line
        for number, line in enumerate(reference["summary"])
    ]
    if fit.family.name == "exponential":  # R prints the AIC of a gamma
        ours, theirs = ([line for line in text if "AIC" not in line] for text in (ours, theirs))
    assert ours == theirs


def check_predictions(fit, reference, data):
    for scale, expected in reference.get("predict", {}).items():
        prediction = fit.predict(data.dropna()[:5], scale=scale)
        for name, values in expected.items():
            assert_close(getattr(prediction, name), values, name=f"{scale} {name}")


def check_tables(fit, reference):
    for function in (glm.anova, glm.drop1):
        for test, expected in reference.get(function.__name__, {}).items():
            rows = function(fit, test)
            for name, values in expected.items():
                found = [getattr(row, name) for row in rows]
                if name == "term":
                    assert found == values
                else:
                    label = f"{function.__name__} {test} {name}"
                    assert_close(found, values, rtol=1e-5, atol=1e-6, name=label)


def check_steps(fit, reference):
    for direction, changes in reference.get("step", {}).items():
        path = glm.step(fit, upper="~ .^2", direction=direction)
        assert [in_any_order(step.change) for step in path] == list(map(in_any_order, changes))


def in_any_order(change):
    return change[:1], set(change[2:].split(":"))
