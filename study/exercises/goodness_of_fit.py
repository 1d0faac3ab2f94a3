"""Testing whether a model fits at all: by Pearson's statistic, and by its deviance."""

from math import prod

import numpy as np

import glm
from study.exercises.comparing import (
    FAMILIES,
    critical_value,
    decision,
    draw_drop,
    draw_levels,
    parameters,
    terms,
    width,
)
from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.fitting import chi_square_test
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import sifted
from study.exercises.tables import CHI_SQUARE_DF
from study.marking.parts import ChoicesPart, ExplainPart, NumberPart

# The first value of x and its step, then the first rate and its growth with each step.
BANDS = {
    "motor": (20, 10, 0.11, -0.13),
    "home": (10, 15, 0.05, 0.1),
    "lapse": (1, 1, 0.14, -0.17),
    "mortality": (70, 3, 0.03, 0.27),
    "health": (25, 10, 0.05, 0.18),
}
TRENDS = {2: "y ~ x + offset(log(E))", 3: "y ~ x + I(x^2) + offset(log(E))"}  # by their sizes
FITTED_MODELS = ("A+B", "A+B+C", "A*B+C", "A*C+B")
VALID = ("large_counts", "large_groups", "known_variance", "known_shape")
INVALID = {
    "binary_data": "binary",
    "small_counts": "sparse",
    "dispersion_estimated": "estimated",
    "small_groups": "pairs",
}


def residual_df(n: int, p: int, **more_slips: int) -> NumberPart:
    slips = {"one_lost": n - 1, "intercept_uncounted": n - p + 1, "parameters_for_df": p}
    return sifted(NumberPart("df", 1, n - p, slips=slips | more_slips, exact=True))


def propose_bands(rng: Rng) -> Numbers | None:
    """Counts in bands of x and the means of a trend, with or without overdispersion."""
    context, (n, p) = pick(rng, list(BANDS)), pick(rng, [(5, 2), (6, 2), (7, 2), (6, 3), (7, 3)])
    start, step, rate, growth = BANDS[context]
    overdispersed, band = rng.random() < 0.55, np.arange(n)
    exposure = 50 * rng.integers(7, 16, n)
    y = rng.poisson(exposure * rate * np.exp(growth * band + rng.normal(0, 0.3 * overdispersed, n)))
    columns = {"x": (start + step * band).tolist(), "y": y.tolist(), "E": exposure.tolist()}
    mu = glm.fit(TRENDS[p], columns, family="poisson").fitted.round(1)
    test = chi_square_test(float(((y - mu) ** 2 / mu).sum()), n - p)
    if min(*mu, *y) < 8 or test.statistic > 35 or not test.is_clearly(overdispersed):
        return None
    return {"context": context, "family": "poisson", "p": p, "mu": mu.tolist()} | columns


def pose_bands(numbers: Numbers) -> Question:
    y, mu, p = np.array(numbers["y"]), np.array(numbers["mu"]), numbers["p"]
    poisson, n = glm.family("poisson"), len(y)
    squares = (y - mu) ** 2 / poisson.V(mu)
    test = chi_square_test(float(squares.sum()), n - p)
    phi = test.statistic / test.df
    slips = {
        "divided_by_observed": ((y - mu) ** 2 / y).sum(),
        "variance_squared": (squares / mu).sum(),
        "deviance_for_pearson": poisson.unit_deviance(y, mu).sum(),
    }
    parts = [
        sifted(NumberPart("statistic", 2, test.statistic, slips=slips)),
        residual_df(n, p, offset_counted=n - p - 1),
        critical_value(test),
        decision(test, "statistic"),
        NumberPart(
            "phi",
            1,
            phi,
            routes=[lambda own: own["statistic"] / own["df"]],
            slips={"divided_by_n": test.statistic / n},
        ),
        ExplainPart("overdispersion", 2, ["cause", "errors"]),
    ]
    dataset = Dataset({name: numbers[name] for name in "xyE"}, TRENDS[p], "poisson")
    return Question(parts, numbers | {"terms": squares, "test": test, "phi": phi}, dataset=dataset)


def propose_deviance_test(rng: Rng) -> Numbers | None:
    """One model's deviance on grouped data, and four other data sets to judge."""
    context = pick(rng, [name for name, family in FAMILIES.items() if family != "Gamma"])
    levels, model = draw_levels(rng), pick(rng, FITTED_MODELS)
    df = prod(levels.values()) - parameters(model, levels)
    if df not in CHI_SQUARE_DF:
        return None
    valid = int(rng.integers(1, 4))
    others = shuffled(rng, VALID)[:valid] + shuffled(rng, [*INVALID.values()])[valid:]
    return {
        "context": context,
        "family": FAMILIES[context],
        "levels": levels,
        "model": model,
        "deviance": round(draw_drop(rng, df, rng.random() < 0.5), 1),
        "others": shuffled(rng, others),
    }


def pose_deviance_test(numbers: Numbers) -> Question:
    levels, model, others = numbers["levels"], numbers["model"], numbers["others"]
    n, p = prod(levels.values()), parameters(model, levels)
    test = chi_square_test(numbers["deviance"], n - p)
    widths = [1, *(width(term, levels) for term in terms(model))]
    parts = [
        residual_df(n, p, levels_for_df=n - parameters(model, levels, 0)),
        critical_value(test),
        decision(test),
        ChoicesPart(
            "valid",
            2,
            [option for option in others if option in VALID],
            others,
            {slip: option for slip, option in INVALID.items() if option in others},
        ),
    ]
    return Question(parts, numbers | {"n": n, "p": p, "test": test, "widths": widths})


GENERATORS = {
    "pearson-test-of-fit": drawn(
        propose_bands,
        pose_bands,
        first={"context": "motor", "family": "poisson", "p": 2, "x": [20, 30, 40, 50, 60, 70]}
        | {"y": [72, 49, 46, 16, 30, 52], "E": [600, 450, 700, 300, 550, 600]}
        | {"mu": [64.0, 43.0, 60.0, 23.1, 37.9, 37.1]},
    ),
    "deviance-test-of-fit": drawn(propose_deviance_test, pose_deviance_test),
}
