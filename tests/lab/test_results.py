"""What is said of a fit, checked against arithmetic that does not use the engine."""

import csv
import io
import re
from math import exp, log, sqrt

import numpy as np
import pytest
from scipy import stats

from study.lab import fitting, plots, prediction
from study.lab.annotating import annotated_summary
from study.lab.comparing import compare
from study.lab.downloads import coefficients_csv, rows_csv
from study.lab.effects import effects
from study.lab.equation import equation
from study.lab.explanations import explanations
from study.lab.messages import Refusal
from study.lab.r_script import r_files
from study.lab.remarks import all_remarks, overdispersion
from study.lab.rounding import tabular

pytestmark = pytest.mark.filterwarnings("ignore::glm.GlmWarning")

AREAS = "area,N,E\nurban,90,1000\nrural,30,600\n"
RATES = "N ~ area + offset(log(E))", "poisson"
FREQUENCY = "claims ~ area + offset(log(exposure))"
SPARSE = "g,h,n\na,p,3\na,p,5\nb,q,0\nb,q,0\nc,q,4\nc,q,\n"
LONG = "g,y\n" + "".join(f"{level * 60},{y}\n" for level in "ab" for y in (1, 4, 9 * ord(level)))


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


def test_relativities_and_a_prediction_are_those_worked_by_hand(fit):
    fitted = fit(AREAS, *RATES)
    intercept, base, urban = effects(fitted.fit)
    half = 1.959964 * sqrt(1 / 90 + 1 / 30)
    assert (intercept.value, base.value, base.name) == (pytest.approx(0.05), 1, "arearural")
    assert (urban.lower, urban.upper) == pytest.approx((1.8 / exp(half), 1.8 * exp(half)), 1e-5)
    assert [(f.name, f.usual) for f in prediction.fields(fitted)] == [("area", "rural"), ("E", "1")]
    (risk,) = prediction.predict(fitted, {"area": "urban", "E": "200"})
    assert (risk.mean, risk.eta, risk.upper) == pytest.approx(
        (18, log(18), 18 * exp(1.959964 / sqrt(90))), 1e-5
    )


@pytest.mark.parametrize(
    ("file", "model", "risk", "code"),
    [
        (AREAS, RATES, {"area": "town", "E": "1"}, "lab_unknown_level"),
        (AREAS, RATES, {"area": "urban", "E": "1,5"}, "lab_risk_number"),
        (AREAS, RATES, {"area": "urban", "E": "0"}, "lab_risk_undefined"),
        (SPARSE, ("n ~ g + h",), {"g": "a", "h": "q"}, "lab_risk_undetermined"),
        (AREAS, ("N ~ E", "poisson", "identity"), {"E": "1"}, "lab_risk_out_of_range"),
    ],
)
def test_a_risk_that_has_no_prediction_says_why(fit, file, model, risk, code):
    with pytest.raises(Refusal, match=code):
        prediction.predict(fit(file, *model), risk)


def test_a_prediction_needs_no_values_or_offers_the_levels_of_a_number(fit):
    assert prediction.predict(fit(AREAS, "N ~ 1"), {})[0].mean == pytest.approx(60)
    fitted = fit(AREAS, "N ~ factor(E)", "poisson")
    assert prediction.fields(fitted)[0].levels == ("600", "1000")
    assert prediction.predict(fitted, {"E": "1000"})[0].mean == pytest.approx(90)


def test_the_equation_has_names_only_outside_its_tex(fit):
    file = AREAS.replace("urban", r"\def\mu{x}$")
    first, second = equation(fit(file, *RATES).fit)
    assert "".join(piece.tex for piece in first).endswith(r"={}-2.408{}-0.5878\times{}{}+{}")
    assert [piece.parts for piece in first[2:]] == [(("area", "rural"),), (("log(E)", None),)]
    assert second[0].tex == r"\hat\mu=e^{\hat\eta}"


SUMMARIES = [
    (AREAS, *RATES),
    (AREAS, "N ~ area"),
    (AREAS, "N ~ 0 + offset(E)"),
    (SPARSE, "n ~ g + h", "poisson"),
    (SPARSE, "n ~ 0 + g", "quasipoisson"),
    (LONG, "y ~ g", "Gamma"),
    ("motor", "claims ~ area + ncd", "poisson"),
    ("motor", "claims ~ area + ncd", "poisson", "sqrt"),
    ("severity", "amount ~ area + vehicle_age"),
    ("severity", "amount ~ vehicle_age + I(vehicle_age^2)"),
    ("severity", "vehicle ~ area * cover + vehicle_age", "multinomial"),
    ("lapse", "lapsed ~ channel * price_rise + payment + years", "binomial"),
]


def test_every_number_of_a_summary_explains_itself_in_both_languages(fit):
    topics = set()
    for case in SUMMARIES:
        model = fit(*case).fit
        pieces = annotated_summary(model)
        assert model.summary().lstrip("\n").startswith("".join(piece.text for piece in pieces))
        bare = "".join("•" if piece.topic else piece.text for piece in pieces).split("\n\n", 1)[1]
        for name in ("1Q", "3Q", "[1]", *sorted(model.names, key=len, reverse=True)):
            bare = bare.replace(name, "")
        # What remains are the legend of stars, and the numbers of rows above their residuals.
        lines = (line for line in bare.split("\n") if "‘" not in line)
        assert all(re.fullmatch(r"\D*|[\d ]+", line) for line in lines), case
        for piece in (piece for piece in pieces if piece.topic):
            topics.add(piece.topic)
            for lang in ("en", "he"):
                sentence = explanations(lang)[piece.topic].sentence
                assert set(re.findall(r"\{(\w+)\}", sentence)) <= set(piece.values)
    assert topics == set(explanations("en")) == set(explanations("he"))


def test_an_explanation_belongs_to_its_own_number_when_the_table_wraps(fit):
    model = fit(LONG, "y ~ g", "Gamma", "log").fit
    assert model.summary().count("(Intercept)") > 1
    pieces = [p for p in annotated_summary(model) if p.values.get("name") == model.names[1]]
    assert [piece.topic for piece in pieces] == ["level-log", "error", "t", "p-large"]
    assert float(pieces[0].values["ratio"]) == pytest.approx(887 / 878, 1e-3)
    assert float(pieces[3].text) == pytest.approx(model.p_values[1], abs=1e-3)


def test_terms_of_one_column_are_not_read_as_effects_of_their_own(fit):
    fitted = fit("lapse", "lapsed ~ years + I(years^2) + price_rise", "binomial")
    topics = [piece.topic for piece in annotated_summary(fitted.fit) if "ratio" in piece.values]
    assert topics == ["intercept", "shared-column", "shared-column", "slope-logit"]


def test_a_ratio_near_one_is_shown_with_the_digits_that_tell_it_from_one(fit):
    fitted = fit("pounds,n\n0,100\n100000,200\n", "n ~ pounds", "poisson")
    slope = next(piece for piece in annotated_summary(fitted.fit) if piece.topic == "slope-log")
    row = effects(fitted.fit)[1]
    assert slope.values["ratio"] == tabular(row.value, row.digits) == f"{2**1e-5:.7f}"


def test_remarks_name_the_files_own_rows(fit):
    separation, dropped, aliased = all_remarks(fit("Title\n\n" + SPARSE, "n ~ g + h", "poisson"))
    assert separation.code.startswith("No finite estimate") and separation.values["row"] == "6"
    assert (dropped.values["rows"], dropped.values["names"]) == (("9",), ("n",))
    assert aliased.values["names"] == ("hq",)
    with pytest.raises(Refusal) as caught:
        fit("Title\n\n" + SPARSE, "n ~ g", "Gamma")
    assert caught.value.values["row"] == "6"


def test_overdispersion_is_reported_when_it_is_there_and_seldom_otherwise(fit):
    rng = np.random.default_rng(1)

    def ratio(y):
        return overdispersion(fit(table_of(y=y), "y ~ 1", "poisson"))

    y = rng.negative_binomial(2, 0.25, 60)
    assert ratio(y) == pytest.approx(y.var(ddof=1) / y.mean())
    assert sum(bool(ratio(rng.poisson(mean, 200))) for mean in [0.1, 5] * 30) <= 3
    assert overdispersion(fit("lapse", "lapsed ~ 1", "binomial")) is None


def test_a_formula_may_spell_a_name_as_r_does_and_drop_an_unusable_column(fit):
    file = table_of(
        **{"claim size": range(1, 601), "2nd": [0, 1] * 300, "id": map(hex, range(600))}
    )
    file = file.replace("0x", "p")
    assert fit(file, "claim.size ~ X2nd").fit.names == ["(Intercept)", "X2nd"]
    assert fit(file, "claim.size ~ . - id").fit.names == ["(Intercept)", "`2nd`"]
    with pytest.raises(Refusal, match="lab_too_many_levels"):
        fit(file, "claim.size ~ .")
    with pytest.raises(Refusal, match=r"lab_misspelt_column.*claim size"):
        fit(file, "Claim_size ~ 1")


def test_factor_in_a_formula_settles_a_column_of_numbers_and_text(fit):
    fitted = fit("ncd,y\n0,1\n1,2\n2+,3\n1,5\n", "y ~ factor(ncd)")
    assert fitted.fit.coefficients == pytest.approx([1, 2.5, 2])
    assert [note.code for note in all_remarks(fitted)] == ["lab_text_among_numbers"]


def test_rows_times_coefficients_are_limited(fit, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_SIZE", 3000)
    assert fit("motor", "claims ~ area").fit.rank == 3
    with pytest.raises(Refusal) as caught:
        fit("motor", "claims ~ area + ncd")
    assert caught.value.values == {"rows": "1,000", "coefficients": "4", "limit": "3,000"}
    with pytest.raises(Refusal, match="classes"):
        fit("motor", "area ~ 1", "multinomial")


def test_a_poisson_for_amounts_gets_a_remark(fit):
    remarks = all_remarks(fit("y\n1.5\n2\n2.5\n", "y ~ 1", "poisson"))
    assert [note.code for note in remarks] == ["lab_not_counts"]


def test_nested_counts_get_the_chi_square_test(fit):
    verdict = compare({"1": fit(AREAS, *RATES), "2": fit(AREAS, "N ~ offset(log(E))", "poisson")})
    drop = 2 * (90 * log(90 / 75) + 30 * log(30 / 45))
    numbers = verdict.reasoning[1].values
    assert (verdict.test, numbers["critical"]) == ("Chisq", "3.841")
    assert float(numbers["p"]) == pytest.approx(stats.chi2.sf(drop, 1), 1e-2)
    assert verdict.conclusion.code == "lab_prefer_larger"
    assert verdict.conclusion.values == {"small": "2", "large": "1"}


def test_nested_normal_models_get_the_f_of_an_analysis_of_variance(fit):
    groups = [1, 2, 4], [2, 3, 7], [5, 5, 6]
    file = table_of(g="aaabbbccc", y=np.concatenate(groups))
    verdict = compare({"1": fit(file, "y ~ 1"), "2": fit(file, "y ~ g")})
    numbers, expected = verdict.reasoning[1].values, stats.f_oneway(*groups)
    assert (verdict.test, verdict.conclusion.code) == ("F", "lab_prefer_smaller")
    assert (float(numbers["statistic"]), float(numbers["p"])) == pytest.approx(expected, 1e-2)


@pytest.mark.parametrize(
    ("first", "second", "test", "code"),
    [
        (("claims ~ area", "poisson"), ("claims ~ age", "poisson"), "AIC", "lab_why_not_nested"),
        (
            ("claims ~ ncd", "poisson"),
            ("claims ~ factor(ncd)", "poisson"),
            "Chisq",
            "lab_test_overdispersed",
        ),
        (("claims ~ 1", "quasipoisson"), ("claims ~ area", "quasipoisson"), "F", "lab_why_f"),
        (("claims ~ area", "quasipoisson"), ("claims ~ age", "quasipoisson"), None, "lab_no_aic"),
        (("claims ~ area", "poisson"), (FREQUENCY, "poisson"), "AIC", "lab_why_not_nested"),
        (("claims ~ area", "poisson"), ("claims ~ area",), None, "lab_aic_unlike"),
        (("exposure ~ area", "Gamma"), ("exposure ~ area",), "AIC", "lab_why_other_family"),
        (("exposure ~ area",), ("log(exposure) ~ area",), None, "lab_why_other_response"),
        (("claims ~ area",), ("claims ~ 0 + area",), None, "lab_why_same_model"),
        (
            ("claims ~ 1",),
            ("claims ~ area", "gaussian", None, "exposure"),
            None,
            "lab_why_other_weights",
        ),
    ],
)
def test_each_pair_gets_the_right_test_and_the_reason(fit, first, second, test, code):
    verdict = compare({"1": fit("motor", *first), "2": fit("motor", *second)})
    assert verdict.test == test and code in [note.code for note in verdict.reasoning]


def test_models_of_different_rows_are_not_compared(fit):
    file = "x,y\n1,2\n,3\n3,7\n4,5\n"
    verdict = compare({"1": fit(file, "y ~ 1"), "2": fit(file, "y ~ x")})
    assert (verdict.test, verdict.reasoning[0].code) == (None, "lab_why_other_rows")


def test_a_large_table_plots_a_sample_that_keeps_its_outlier(fit):
    rng = np.random.default_rng(2)
    x, y = rng.normal(size=(2, 6000))
    y[4321] = 40
    drawn = plots.diagnostic_plots(fit(table_of(x=x, y=y), "y ~ x"))
    assert (drawn.shown, drawn.rows) == (2000, 6000)
    for panel in drawn.panels.values():
        assert len(panel.marks[-1].y) == 2000 and panel.tags[0].number == 4323
        assert panel.marks[-1].y.max() == panel.tags[0].y < panel.y.high


def test_the_plots_show_the_textbook_quantities(fit):
    x, y = np.array([1, 2, 3, 4, 10]), np.array([2, 1, 5, 3, 9])
    panels = plots.diagnostic_plots(fit(table_of(x=x, y=y), "y ~ x")).panels
    h = 1 / 5 + (x - 4) ** 2 / ((x - 4) ** 2).sum()
    e = y - np.polyval(np.polyfit(x, y, 1), x)
    standardised = e / np.sqrt(e @ e / 3 * (1 - h))
    assert panels["leverage"].marks[-1].points[:, 0] == pytest.approx(np.array([h, standardised]))
    quantiles = stats.norm.ppf((np.arange(1, 6) - 3 / 8) / 5.25)
    expected = np.array([quantiles, np.sort(standardised)])
    assert panels["quantiles"].marks[-1].points[:, 0] == pytest.approx(expected)
    at, r = panels["leverage"].marks[0].points[:, 1]
    assert r**2 * at / (2 * (1 - at)) == pytest.approx(1)


def test_a_multinomial_plots_each_class_against_its_fitted_probability(fit):
    file = "x,y,n\n0,a,6\n0,b,3\n0,c,1\n1,a,1\n1,b,8\n1,c,1\n2,a,5\n2,b,1\n2,c,4\n"
    drawn = plots.diagnostic_plots(fit(file, "y ~ factor(x)", "multinomial", weights="n"))
    assert list(drawn.classes) == ["a", "b", "c"]
    assert drawn.classes["b"].marks[-1].points[:, 0] == pytest.approx(
        np.tile([0.1, 0.3, 0.8], (2, 1))
    )
    line = plots.diagnostic_plots(fit(file, "y ~ x", "multinomial", weights="n")).classes["b"]
    expected, observed = line.marks[-1].points[:, 0]
    assert observed == pytest.approx([0.1, 0.8, 0.3]) and expected.sum() == pytest.approx(1.2)


def rows_of(file):
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))


def test_the_downloads_hold_the_results(fit):
    fitted = fit(AREAS.replace("\nrural", "\n\nrural"), *RATES)
    urban = rows_of(coefficients_csv(fitted))[1]
    assert urban["term"] == "areaurban" and float(urban["relativity"]) == pytest.approx(1.8)
    assert float(urban["std_error"]) == pytest.approx(sqrt(1 / 90 + 1 / 30), 1e-5)
    rows = rows_of(rows_csv(fitted))
    assert {row["row"]: float(row["fitted"]) for row in rows} == pytest.approx({"2": 90, "4": 30})


def test_no_cell_of_a_download_is_a_formula_in_excel(fit):
    file = "=name,@note,y\n=1+1,+x,1\n-2+3,-,2\n@SUM(A1),1,-3\n"
    fitted = fit(file, "`=name` ~ y", "multinomial")
    for download in (coefficients_csv(fitted), rows_csv(fitted), r_files(fitted)["data.csv"]):
        cells = [cell for row in rows_of(download) for pair in row.items() for cell in pair]
        assert not [
            c for c in cells if re.match(r"[-+=@]", c) and not re.fullmatch(r"[-+\de.]+\d|-\d", c)
        ]
        assert "-2+3" not in cells and "=1+1" not in cells


def test_a_rounded_number_keeps_its_zeros():
    numbers = 1, 1.00003, -0.05, 123456.7, 2e-7, np.inf, np.nan
    assert list(map(tabular, numbers)) == [
        "1",
        "1.000",
        "−0.05000",
        "123,457",
        "2e−07",
        "Inf",
        "NA",
    ]
