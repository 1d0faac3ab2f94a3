"""Standard errors, Wald tests and intervals, by hand and from R's output."""

import re

import numpy as np
from scipy.special import chdtrc, chdtri, ndtr, ndtri, stdtrit

import glm
from study.exercises.estimation import YEARS, draw_trend, fit_trend
from study.exercises.fitting import LEVEL
from study.exercises.frequency import draw_two_areas
from study.exercises.model import Generator, Numbers, Question

Z = round(float(ndtri(1 - LEVEL / 2)), 2)  # as the tables give it
CELLS = {"age": ["Young", "Middle", "Old"] * 2, "area": ["Rural"] * 3 + ["Urban"] * 3}
CAR_AGES = np.arange(1, 11)


def pose_information(numbers: Numbers) -> Question:
    model = fit_trend(numbers)
    mu = model.fitted.round(2)
    information = model.at(means=mu).information
    values = {
        "x": YEARS,
        "mu": mu,
        "beta": model.coefficients,
        "information": information,
        "determinant": np.linalg.det(information),
        "covariance": np.linalg.inv(information),
    }
    return Question([], values)


def pose_wald(numbers: Numbers) -> Question:
    model = glm.fit("N ~ x + offset(log(E))", {"x": [0, 1], **numbers}, family="poisson")
    estimate, se = model.coefficients[1].round(4), model.standard_errors[1].round(4)
    z = estimate / se
    values = {
        "estimate": estimate,
        "se": se,
        "z": z,
        "critical": Z,
        "significant": abs(z) > Z,
        "p_value": 2 * ndtr(-abs(z)),
        "interval": _interval(estimate, se),
        "drop": model.null_deviance - model.deviance,
    }
    return Question([], values)


def draw_portfolio(seed: int) -> Numbers:
    """Claims and policy-years in the order of CELLS. Age always matters, and area may not."""
    if seed == 0:
        return {"claims": [38, 61, 33, 72, 99, 64], "years": [300, 800, 500, 400, 900, 600]}
    rng = np.random.default_rng(seed)
    area_matters = rng.random() < 0.6
    while True:
        years = 50 * rng.integers([4, 12, 7] * 2, [10, 22, 15] * 2)
        rates = np.outer([1, 1.45 if area_matters else 1.1], [0.14, 0.08, 0.065]).ravel()
        numbers = {"claims": rng.poisson(years * rates).tolist(), "years": years.tolist()}
        model = _fit_portfolio(numbers)
        age, area = glm.anova(model)
        if (
            1e-12 < age.p_value < 0.005
            and (area.p_value < LEVEL) == area_matters
            and all(map(_clear_cut, [area.p_value, *model.p_values]))
            and np.abs(model.coefficients).min() > 0.03
            and 0.1 < model.deviance < 4
        ):
            return numbers


def pose_summary(numbers: Numbers) -> Question:
    model = _fit_portfolio(numbers)
    printed = _read_summary(model)
    df = model.df_null - model.df_residual
    return Question([], numbers | printed | {"df": df, "critical": chdtri(df, LEVEL), "z": Z})


def pose_anova(numbers: Numbers) -> Question:
    model = _fit_portfolio(numbers)
    age, area = glm.anova(model)
    output = glm.anova_text(model)
    null, *terms = (line.split() for line in output.splitlines()[1:4])
    values = {
        "output": output,
        "drops": [cells[2] for cells in terms],  # as printed, like the deviances
        "deviances": [null[2], *(cells[4] for cells in terms)],
        "age": age,
        "area": area,
        "critical": {row.term: chdtri(row.df, LEVEL) for row in (age, area)},
        "fit_p_value": chdtrc(model.df_residual, model.deviance),
    }
    return Question([], values)


def draw_new_risk(seed: int) -> Numbers:
    rng = np.random.default_rng(seed)
    risk = {name: str(rng.choice(column)) for name, column in CELLS.items()}
    return draw_portfolio(seed) | {"new": risk | {"years": 50 * int(rng.integers(3, 9))}}


def pose_predict(numbers: Numbers) -> Question:
    new = {name: [value] for name, value in numbers["new"].items()}
    prediction = _fit_portfolio(numbers).predict(new, scale="link")
    eta, se = f"{prediction.value[0]:.7g}", f"{prediction.standard_error[0]:.7g}"  # as R prints
    values = {
        "eta": eta,
        "se": se,
        "mean": np.exp(float(eta)),
        "z": Z,
        "interval": _interval(float(eta), float(se)),
    }
    return Question([], numbers | values)


def draw_severity(seed: int) -> Numbers:
    """One claim, in thousands, for each of CAR_AGES."""
    rng = np.random.default_rng(seed)
    age_matters = seed % 3 != 1
    while True:
        mu = 1 / (0.2 + 0.05 * CAR_AGES if age_matters else 0.35 + 0.01 * CAR_AGES)
        numbers = {"claim": glm.family("Gamma").sample(rng, mu, phi=0.08).round(1).tolist()}
        model = _fit_severity(numbers)
        if (
            all(map(_clear_cut, model.p_values))
            and (model.p_values[1] < LEVEL) == age_matters
            and np.abs(model.coefficients).min() > 0.005
            and not model.warnings
        ):
            return numbers | {"new_age": int(rng.integers(2, 10))}


def pose_gamma_summary(numbers: Numbers) -> Question:
    model = _fit_severity(numbers)
    critical = stdtrit(model.df_residual, 1 - LEVEL / 2)
    return Question([], numbers | _read_summary(model) | {"critical": critical})


def _fit_portfolio(numbers: Numbers) -> glm.Fit:
    data = CELLS | {"claims": numbers["claims"], "years": numbers["years"]}
    return glm.fit("claims ~ age + area + offset(log(years))", data, family="poisson")


def _fit_severity(numbers: Numbers) -> glm.Fit:
    return glm.fit("claim ~ age", {"claim": numbers["claim"], "age": CAR_AGES}, family="Gamma")


def _clear_cut(p_value: float) -> bool:
    return not 0.02 < p_value < 0.12


def _interval(estimate: float, se: float) -> list[float]:
    return [round(estimate + side * Z * se, 4) for side in (-1, 1)]


def _read_summary(model: glm.Fit) -> dict[str, object]:
    """The summary and its numbers as printed, which are all that a reader has to work from."""
    output = model.summary().strip()
    rows = [line.split() for line in output.splitlines() if line.startswith(tuple(model.names))]
    return {
        "model": model,
        "output": output,
        "estimates": {name: float(estimate) for name, estimate, *_ in rows},
        "statistics": {name: float(statistic) for name, _, _, statistic, *_ in rows},
        "deviances": [float(found) for found in re.findall(r"deviance: +(\S+)", output)],
        "dispersion": float(re.findall(r"taken to be (\S+)\)", output)[0]),
    }


GENERATORS = {
    "errors-from-information": Generator(draw_trend, pose_information),
    "wald-and-relativity": Generator(draw_two_areas, pose_wald),
    "reading-summary": Generator(draw_portfolio, pose_summary),
    "reading-gamma-summary": Generator(draw_severity, pose_gamma_summary),
    "reading-anova": Generator(draw_portfolio, pose_anova),
    "reading-predict": Generator(draw_new_risk, pose_predict),
}
