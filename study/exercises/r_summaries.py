"""Reading R's summary of a fit. Every answer is worked from the figures as they are printed."""

import re
from math import exp
from typing import NamedTuple

import numpy as np

import glm
from study.exercises.comparing import critical_value, decision
from study.exercises.drawing import Rng, by_hand, drawn, pick
from study.exercises.fitting import LEVEL, Significance, chi_square_test
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.two_way_tables import (
    FIRST_TABLE,
    STUDIES,
    dataset_of,
    draw_table,
    fit_table,
    table_values,
)
from study.exercises.verdicts import count_part, decision_part, is_clear_cut, wald_point
from study.marking.parts import ChoicePart, ChoicesPart, NumberPart, Part, TablePart

# The variable, and the mean claim in thousands at its lowest value and at its highest.
SEVERITIES = {"motor": ("age", 4, 1.4), "home": ("rooms", 2, 6), "health": ("nights", 1.5, 5)}


class Row(NamedTuple):
    name: str
    estimate: str
    se: str
    statistic: str


class Summary(NamedTuple):
    output: str
    rows: list[Row]
    deviances: list[str]
    dispersion: str


def read_summary(model: glm.Fit) -> Summary:
    output = model.summary().strip()
    lines = [line for line in output.splitlines() if line.startswith(tuple(model.names))]
    return Summary(
        output,
        [Row(*line.split()[:4]) for line in lines],
        re.findall(r"deviance: +(\S+)", output),
        re.findall(r"taken to be (\S+)\)", output)[0],
    )


def mean_at(link: str, eta: float) -> float:
    return float(glm.LINKS[link].inverse(np.array([eta]))[0])


def mean_slips(link: str, eta: float) -> dict[str, float]:
    """What is given for the mean by one who undoes the link wrongly, or not at all."""
    slips = {"eta_reported": eta}
    if link == "inverse":
        return slips | {"wrong_inverse": exp(eta), "sign_of_link": -1 / eta}
    return slips | {"odds_for_probability": exp(eta)} if link == "logit" else slips


def significant_rows(p_values: list[float]) -> ChoicesPart:
    """Which of the coefficients after the intercept are significant."""
    rows = {f"row_{place}": p < LEVEL for place, p in enumerate(p_values[1:], 1)}
    right = [row for row, significant in rows.items() if significant]
    wrong = [row for row in rows if row not in right]
    slips = {"large_p_significant": wrong[0]} if wrong else {}
    return ChoicesPart("significant", 2, right or ["no_row"], [*rows, "no_row"], slips)


def _against_null(model: glm.Fit, printed: Summary) -> tuple[Significance, list[Part]]:
    null, residual = map(float, printed.deviances)
    test = chi_square_test(null - residual, model.df_null - model.df_residual)
    drop = NumberPart(
        "drop",
        1,
        test.statistic,
        also_right=by_hand(lambda r: r(null) - r(residual)),
        slips={
            "deviance_for_drop": residual,
            "null_for_drop": null,
            "deviance_doubled": 2 * test.statistic,
        },
    )
    df_slips = {"all_parameters": model.rank, "terms_for_df": 2}
    return test, [
        sifted(drop),
        count_part(
            "df", 1, test.df, **df_slips, residual_df=model.df_residual, null_df=model.df_null
        ),
        critical_value(test),
        decision(test, "drop"),
    ]


def _propose_table(rng: Rng) -> tuple[Numbers, glm.Fit] | None:
    numbers = draw_table(rng, pick(rng, [["first", "second"], ["first", "second"], ["first"], []]))
    model = fit_table(numbers)
    test = chi_square_test(model.null_deviance - model.deviance, model.rank - 1)
    # A tiny coefficient would send the whole table into scientific notation.
    readable = np.abs(model.coefficients).min() > 0.01 and model.deviance > 0.1
    return (numbers, model) if readable and is_clear_cut(test) else None


def propose_summary(rng: Rng) -> Numbers | None:
    if not (proposal := _propose_table(rng)):
        return None
    numbers, model = proposal
    risk = [pick(rng, sorted(levels)[1:]) for levels in numbers["levels"]]
    return None if any(0.035 < p < 0.07 for p in model.p_values) else numbers | {"risk": risk}


def pose_summary(numbers: Numbers) -> Question:
    model = fit_table(numbers)
    printed, link = read_summary(model), model.link.name
    factors = STUDIES[numbers["context"]].factors
    applying = [f"{name}{level}" for name, level in zip(factors, numbers["risk"], strict=True)]
    terms = [row.estimate for row in printed.rows if row.name in ("(Intercept)", *applying)]
    eta = sum(map(float, terms))
    slips = mean_slips(link, eta) | {"no_intercept": mean_at(link, eta - float(terms[0]))}
    levels = [f"level_{place}" for place in range(len(numbers["levels"][0]))]
    base = levels[np.argmin(numbers["levels"][0])]
    test, testing = _against_null(model, printed)
    parts = [
        ChoicePart("base", 1, base, [*levels, "no_level"], slips={"base_missing": "no_level"}),
        significant_rows(model.p_values.tolist()),
        NumberPart("mean", 2, mean_at(link, eta), slips=slips),
        *testing,
    ]
    values = {"model": model, "printed": printed, "test": test, "terms": terms, "eta": eta}
    values["mean"] = mean_at(link, eta)
    return Question(parts, table_values(numbers) | values, dataset=dataset_of(numbers))


def propose_blanks(rng: Rng) -> Numbers | None:
    """`blanks` are the rows that lose their estimate, their standard error and their z."""
    if not (proposal := _propose_table(rng)):
        return None
    numbers, model = proposal
    # A z near zero is printed with too few figures to work back from.
    usable = np.flatnonzero(np.abs(model.wald_statistics) > 0.5)
    blanks = rng.permutation(usable)[:3].tolist()
    return numbers | {"blanks": blanks, "order": draw_order(rng)} if len(blanks) == 3 else None


def pose_blanks(numbers: Numbers) -> Question:
    model = fit_table(numbers)
    printed = read_summary(model)
    rows = [printed.rows[place] for place in numbers["blanks"]]
    # The residuals are numbered, which would give n away. R omits them too, from version 4.3.
    output = re.sub(r"Deviance Residuals:.*?\n\n", "", printed.output, flags=re.DOTALL)
    for column, (row, letter) in enumerate(zip(rows, "ABC", strict=True), 1):
        output = _blanked(output, rf"^{re.escape(row.name)}(?: +\S+){{{column - 1}}}", letter)
    output = _blanked(output, r"^Residual deviance: +\S+ +on", "D")
    a, b, c = ([float(cell) for cell in row[1:]] for row in rows)
    estimate, se, z = a[1] * a[2], b[0] / b[2], c[0] / c[1]
    n = model.df_null + 1
    cells = [
        NumberPart("A", 1, estimate, also_right=[a[0]], slips={"lost_sign": -estimate}),
        NumberPart("B", 1, se, also_right=[b[1]], slips={"ratio_inverted": 1 / se}),
        NumberPart(
            "C",
            1,
            z,
            also_right=[c[2]],
            slips={"variance_for_se": z / c[1], "ratio_inverted": 1 / z, "lost_sign": -z},
        ),
    ]
    residual_df = NumberPart(
        "D",
        1,
        model.df_residual,
        routes=[lambda own: own["n"] - model.rank],
        slips={"intercept_uncounted": model.df_residual + 1},
        exact=True,
    )
    test, testing = _against_null(model, printed)
    meanings = in_order(numbers, ["against_base", "whole_factor", "against_rest", "mean_zero"])
    parts = [
        count_part("n", 1, n, null_df_for_n=n - 1),
        TablePart("blanks", 4, [*map(sifted, cells), residual_df]),
        ChoicePart("row", 1, "against_base", meanings, slips={"level_for_factor": "whole_factor"}),
        *testing,
    ]
    values = {"model": model, "printed": printed, "output": output, "test": test, "rows": rows}
    values["found"] = [estimate, se, z]
    return Question(parts, table_values(numbers) | values, dataset=dataset_of(numbers))


def _blanked(output: str, before: str, letter: str) -> str:
    """A letter in place of the figure that follows the pattern `before`."""
    return re.sub(
        rf"({before})( +\S+)",
        lambda found: found[1] + f" [{letter}]".rjust(len(found[2])),
        output,
        flags=re.MULTILINE,
    )


def propose_severity(rng: Rng) -> Numbers | None:
    """One claim, in thousands, for each value of the variable from 1 up."""
    context, n = pick(rng, list(SEVERITIES)), pick(rng, [8, 10, 12])
    trend = np.geomspace(*SEVERITIES[context][1:], n)
    mu = trend if rng.random() < 0.55 else trend.mean() * (trend / trend.mean()) ** 0.15
    numbers = {
        "context": context,
        "family": "Gamma",
        "link": pick(rng, ["inverse", "inverse", "log"]),
        "claim": glm.family("Gamma").sample(rng, mu, phi=0.06).round(1).tolist(),
        "new": int(rng.integers(2, n)),
    }
    model = _fit_severity(numbers)[0]
    readable = np.abs(model.coefficients).min() > 0.002 and not model.warnings
    return numbers if readable and is_clear_cut(model.p_values[1]) else None


def _fit_severity(numbers: Numbers) -> tuple[glm.Fit, Dataset]:
    variable, claims = SEVERITIES[numbers["context"]][0], numbers["claim"]
    columns = {variable: list(range(1, len(claims) + 1)), "claim": claims}
    data = Dataset(columns, f"claim ~ {variable}", "Gamma", numbers["link"])
    return glm.fit(data.formula, columns, data.family, data.link), data


def pose_gamma_summary(numbers: Numbers) -> Question:
    model, data = _fit_severity(numbers)
    printed, link = read_summary(model), numbers["link"]
    intercept, slope = (float(row.estimate) for row in printed.rows)
    eta, t = intercept + slope * numbers["new"], float(printed.rows[1].statistic)
    point, phi = wald_point(df=model.df_residual), float(printed.dispersion)
    rises = (slope > 0) == (link == "log")
    directions = ["rises", "falls"] if rises else ["falls", "rises"]
    is_default = link == "inverse"
    parts = [
        ChoicePart(
            "link",
            1,
            link,
            ["identity", "log", "inverse"],
            slips={"gamma_default": "log"} if is_default else {},
        ),
        sifted(
            NumberPart(
                "mean",
                2,
                mean_at(link, eta),
                routes=[lambda own: mean_at(own["link"], eta)],
                slips=mean_slips(link, eta),
            )
        ),
        ChoicePart(
            "direction",
            1,
            directions[0],
            ["rises", "falls"],
            slips={"inverse_sign": directions[1]} if is_default else {},
            routes=[lambda own: directions[(own["link"] == "inverse") != is_default]],
        ),
        point,
        decision_part(abs(t) > point.answer, lambda own: abs(t) > abs(own["critical"])),
        NumberPart("shape", 1, 1 / phi, slips={"dispersion_for_shape": phi}),
    ]
    values = {"model": model, "printed": printed, "variable": printed.rows[1].name, "eta": eta}
    values |= {"mean": mean_at(link, eta), "rises": rises, "t": t, "critical": point.answer}
    return Question(parts, numbers | values, dataset=data)


GENERATORS = {
    "reading-summary": drawn(
        propose_summary, pose_summary, first=FIRST_TABLE | {"risk": ["Young", "Urban"]}
    ),
    "summary-with-blanks": drawn(propose_blanks, pose_blanks),
    "reading-gamma-summary": drawn(
        propose_severity,
        pose_gamma_summary,
        first={"context": "motor", "family": "Gamma", "link": "inverse", "new": 7}
        | {"claim": [3.8, 2.7, 3.6, 2.0, 1.9, 1.4, 1.7, 1.7, 1.2, 1.7]},
    ),
}
