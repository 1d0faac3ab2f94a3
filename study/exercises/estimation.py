"""What the score equations give on a calculator: balanced totals, and one step of IRLS."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, Round, by_hand, drawn, pick
from study.exercises.members import value_of
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.marking.parts import ChoicesPart, Earlier, FormulaPart, NumberPart, TablePart

# Two factors of two levels. Cell i shares a row with cell i ^ 1, and a column with cell i ^ 2.
CELLS = {"A": ["A1", "A1", "A2", "A2"], "B": ["B1", "B2"] * 2}
CELL_RATES = {
    "motor": ("poisson", [0.19, 0.13, 0.09, 0.06]),
    "home": ("poisson", [0.11, 0.08, 0.07, 0.05]),
    "health": ("poisson", [0.24, 0.17, 0.13, 0.09]),
    "lapse": ("binomial", [0.26, 0.18, 0.13, 0.08]),
    "mortality": ("binomial", [0.09, 0.06, 0.045, 0.03]),
}
YEARS = np.arange(4)
STEP_FAMILIES = {"motor": "poisson", "health": "poisson", "home": "Gamma", "lapse": "binomial"}
# The working weight, the same with g' forgotten, the slope g' and the link g.
STEP_FORMULAS = {
    "poisson": ("mu", "1/mu", "1/mu", "log({})"),
    "Gamma": ("1", "1/mu^2", "1/mu", "log({})"),
    "binomial": ("m mu (1 - mu)", "m/(mu (1 - mu))", "1/(mu (1 - mu))", "logit({})"),
}


def propose_cells(rng: Rng) -> Numbers | None:
    """Counts N and exposures E in the order of CELLS, and the cell whose fitted value is given."""
    context = pick(rng, list(CELL_RATES))
    family, rates = CELL_RATES[context]
    exposure = 50 * rng.integers([6, 5, 10, 8], [12, 10, 24, 20])
    numbers: Numbers = {
        "context": context,
        "family": family,
        "N": rng.poisson(exposure * np.array(rates)).tolist(),
        "E": exposure.tolist(),
        "given": int(rng.integers(4)),
        "order": draw_order(rng),
    }
    return numbers if 1 < abs(_fit_cells(numbers)[0][0] - numbers["N"][0]) < 7 else None


def _fit_cells(numbers: Numbers) -> tuple[Floats, Dataset]:
    is_binomial = numbers["family"] == "binomial"
    formula = "cbind(N, E - N) ~ A + B" if is_binomial else "N ~ A + B + offset(log(E))"
    columns = CELLS | {"N": numbers["N"], "E": numbers["E"]}
    means = glm.fit(formula, columns, family=numbers["family"]).fitted
    counts = means * numbers["E"] if is_binomial else means
    return counts.round(2), Dataset(columns, formula, numbers["family"])


def pose_balance(numbers: Numbers) -> Question:
    N, given = numbers["N"], numbers["given"]
    counts, dataset = _fit_cells(numbers)
    miss = counts[given] - N[given]
    fitted = [y + (miss if cell in (given, given ^ 3) else -miss) for cell, y in enumerate(N)]

    def remainder(cell: int, neighbour: int, own: Earlier) -> float:
        known = own.get(f"cell_{neighbour}", fitted[given])
        if known == N[neighbour]:  # the observed counts balance too, but copying them is no method
            raise LookupError(neighbour)
        return float(N[cell] + N[neighbour] - known)

    cells = [
        NumberPart(
            f"cell_{cell}",
            1,
            fitted[cell],
            routes=[partial(remainder, cell, neighbour) for neighbour in neighbours],
            slips={"observed_for_fitted": N[cell], "miss_reversed": 2 * N[cell] - fitted[cell]},
            decimals=2,
        )
        for cell, neighbours in [
            (given ^ 1, [given]),
            (given ^ 2, [given]),
            (given ^ 3, [given ^ 1, given ^ 2]),
        ]
    ]
    right = ["overall", "levels"]
    slips = {"balance_in_cells": "cells", "balance_outside": "outside", "balance_any_link": "link"}
    parts = [
        TablePart("fitted", 3, cells),
        ChoicesPart("totals", 2, right, in_order(numbers, [*right, *slips.values()]), slips),
    ]
    return Question(parts, numbers | {"fitted": fitted}, dataset=dataset)


def propose_step(rng: Rng) -> Numbers | None:
    """Four years' counts, claim sizes in thousands, or proportions out of m."""
    context = pick(rng, list(STEP_FAMILIES))
    family, m = STEP_FAMILIES[context], 1
    growth = np.exp(rng.uniform(0.25, 0.45) * YEARS)
    if family == "poisson":
        y: Floats = rng.poisson(rng.uniform(7, 14) * growth).astype(float)
    elif family == "Gamma":
        y = (rng.uniform(1.8, 3) * growth * rng.gamma(30, 1 / 30, 4)).round(1)
    else:
        m = pick(rng, [50, 100])
        y = rng.binomial(m, rng.uniform(0.3, 0.38) / growth) / m
    numbers: Numbers = {"context": context, "family": family, "y": y.tolist(), "m": m}
    if y.min() < y.max() / 8:
        return None
    # Far enough from the maximum for the step to show, and near enough for it to do well.
    away = pick(rng, [-0.1, 0.1]) * np.array([-1, 1])
    numbers["start"] = (_fit_step(numbers)[0].coefficients + away).round(1).tolist()
    return numbers if min(map(abs, numbers["start"])) > 0.15 else None


def _fit_step(numbers: Numbers) -> tuple[glm.Fit, Dataset]:
    columns = {"x": YEARS.tolist(), "y": numbers["y"]}
    family, link, weights = numbers["family"], "log", None
    if family == "binomial":
        columns["m"], link, weights = [numbers["m"]] * len(YEARS), "logit", "m"
    fit = glm.fit("y ~ x", columns, family, link, weights=weights)
    return fit, Dataset(columns, "y ~ x", family, link, weights)


def _sums(W: Sequence[float], z: Sequence[float], r: Round = float) -> list[float]:
    """The sums of W, Wx, Wx^2, Wz and Wxz."""
    terms = (1, YEARS, YEARS**2, z, YEARS * z)
    return [r(np.multiply(W, term).sum()) for term in terms]


def _regress(j: int, W: Sequence[float], z: Sequence[float], r: Round = float) -> float:
    """Coefficient j of the weighted regression of z on the year."""
    w, wx, wxx, wz, wxz = _sums(W, z, r)
    slope = (w * wxz - wx * wz) / (w * wxx - wx**2)
    return slope if j else (wz - slope * wx) / w


def _own_columns(own: Earlier) -> tuple[list[float], list[float]]:
    return [own[f"W_{x}"] for x in YEARS], [own[f"z_{x}"] for x in YEARS]


def _regress_own(j: int, own: Earlier) -> float:
    return _regress(j, *_own_columns(own))


def _intercept_own(own: Earlier) -> float:
    w, wx, _, wz, _ = _sums(*_own_columns(own))
    return float((wz - own["beta_1"] * wx) / w)


def _working_formulas(family: str, m: int) -> list[FormulaPart]:
    weight, without_slope, slope, g = STEP_FORMULAS[family]
    symbols = {"y": "unit", "mu": "unit"}
    weight_slips, with_numbers = {"weight_without_link": without_slope}, []
    if family == "binomial":
        symbols["m"], weight_slips["trials_left_out"] = "count", f"{weight}/m"
        with_numbers.append(f"{m} {weight}/m")
    return [
        FormulaPart("weight", 1, weight, symbols, slips=weight_slips, also_right=with_numbers),
        FormulaPart(
            "response",
            1,
            f"eta + (y - mu){slope.removeprefix('1')}",
            symbols | {"eta": "real"},
            also_right=[f"{g.format('mu')} + (y - mu) * {slope}"],
            slips={
                "response_without_link": "eta + y - mu",
                "slope_inverted": f"eta + (y - mu)/({slope})",
                "link_of_observation": g.format("y"),
                "predictor_left_out": f"(y - mu) * {slope}",
            },
        ),
    ]


def pose_irls_step(numbers: Numbers) -> Question:
    model, dataset = _fit_step(numbers)
    y, family = np.array(numbers["y"]), glm.family(numbers["family"])
    before = model.at(np.array(numbers["start"]))
    W, z = before.working_weights.tolist(), (before.eta + before.working_residuals).tolist()

    def own_value(formula: str, x: int, own: Earlier) -> float:
        return value_of(own[formula], y=y[x], mu=before.mu[x], eta=before.eta[x], m=numbers["m"])

    cells = []
    for x in YEARS.tolist():
        weight_slips = {"weight_without_link": numbers["m"] / family.V(before.mu)[x]}
        response_slips = {
            "response_without_link": before.eta[x] + y[x] - before.mu[x],
            "predictor_left_out": before.working_residuals[x],
        }
        cells += [
            NumberPart(f"W_{x}", 1, W[x], [partial(own_value, "weight", x)], weight_slips),
            NumberPart(
                f"z_{x}",
                1,
                z[x],
                [partial(own_value, "response", x)],
                response_slips,
                tolerance=0.001,
                decimals=3,
            ),
        ]
    step = np.array([_regress(j, W, z) for j in (0, 1)])
    coefficients = [
        NumberPart(
            f"beta_{j}",
            marks,
            step[j],
            routes=[partial(_regress_own, j)] + [_intercept_own] * (j == 0),
            also_right=by_hand(partial(_regress, j, W, z)),
            slips={"unweighted": _regress(j, [1] * 4, z), "responses_raw": _regress(j, W, [*y])},
            tolerance=0.002,
            decimals=3,
        )
        for j, marks in ((1, 2), (0, 1))
    ]
    parts = [
        *_working_formulas(numbers["family"], numbers["m"]),
        TablePart("working", 4, [*map(sifted, cells)]),
        *map(sifted, coefficients),
    ]
    values = {"before": before, "W": W, "z": z, "sums": _sums(W, z), "step": step}
    values |= {"after": model.at(step), "model": model}
    return Question(parts, numbers | values, dataset=dataset)


GENERATORS = {
    "balanced-cells": drawn(
        propose_cells,
        pose_balance,
        first={"context": "motor", "family": "poisson", "given": 0, "order": 0}
        | {"N": [62, 41, 78, 39], "E": [450, 300, 850, 550]},
    ),
    "one-irls-step": drawn(
        propose_step,
        pose_irls_step,
        first={"context": "motor", "family": "poisson", "m": 1}
        | {"y": [8, 14, 17, 29], "start": [2.0, 0.5]},
    ),
}
