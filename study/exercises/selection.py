"""Choosing among several models: by AIC, and from a table of deviances."""

from dataclasses import replace
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from study.exercises.comparing import (
    FAMILIES,
    Levels,
    added_df,
    draw_drop,
    draw_levels,
    parameters,
    terms,
    width,
)
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import Significance, chi_square_test
from study.exercises.model import Numbers, Question
from study.exercises.sifting import draw_order, in_order, other_than, sifted
from study.marking.models import Columns
from study.marking.parts import ChoicePart, Earlier, ExplainPart, ModelPart, NumberPart, TablePart

# Two models of which neither is nested in the other, and a third that holds both.
RIVALS = (("A+B", "A+C", "A+B+C"), ("A*B", "A+B+C", "A*B+C"), ("A*C", "B+C", "A*C+B"))
PLACES = ("first", "second", "third")
TABLE = ("1", "A", "A+B", "A+B+C", "A*B", "A*B+C")
PARENTS = (0, 0, 1, 2, 2, 4)  # for each row, the row that has one term fewer
TRIED = {"A": "A", "B": "B", "C": "C", "AB": "A:B"}  # the terms in turn, by their ids


class Trial(NamedTuple):
    smaller: str
    larger: str
    test: Significance


def columns_of(levels: Levels) -> Columns:
    factors = {name: [f"{name}{i}" for i in range(count)] for name, count in levels.items()}
    return {"y": "number", **factors}


def propose_rivals(rng: Rng) -> Numbers | None:
    """Three models' log-likelihoods or scaled deviances. Any of the three may win."""
    context, levels, models = pick(rng, list(FAMILIES)), draw_levels(rng), pick(rng, RIVALS)
    p, winner = [parameters(model, levels) for model in models], rng.integers(3)
    drops = np.array([*(draw_drop(rng, p[2] - p[i], i != winner) for i in (0, 1)), 0])
    cells = prod(levels.values())
    if FAMILIES[context] != "Gamma" and rng.random() < 0.4:
        given, fits = "deviances", drops + (cells - p[2]) * rng.uniform(0.8, 1.3)
    else:
        given, fits = "log_likelihoods", -drops / 2 - cells * rng.uniform(3, 4.5)
        fits -= 600 * (FAMILIES[context] == "Gamma")
    if np.diff(np.sort(drops + 2 * np.array(p))).min() < 1:
        return None
    numbers = {"context": context, "family": FAMILIES[context], "levels": levels, "given": given}
    return numbers | {"models": list(models), "fits": fits.round(2).tolist()}


def pose_rivals(numbers: Numbers) -> Question:
    levels, models = numbers["levels"], numbers["models"]
    dispersions = int(numbers["family"] == "Gamma")
    k = [parameters(model, levels) + dispersions for model in models]
    is_deviance = numbers["given"] == "deviances"
    misfit = [fit if is_deviance else -2 * fit for fit in numbers["fits"]]
    aic = [each + 2 * size for each, size in zip(misfit, k, strict=True)]

    def own_aic(i: int, own: Earlier) -> float:
        return float(misfit[i] + 2 * own[f"k_{i}"])

    sizes, criteria = [], []
    for i, model in enumerate(models):
        uncounted = "dispersion_uncounted" if dispersions else "intercept_uncounted"
        counts = {
            uncounted: k[i] - 1,
            "levels_for_df": parameters(model, levels, 0) + dispersions,
            "terms_for_df": 1 + len(terms(model)) + dispersions,
        }
        sizes.append(NumberPart(f"k_{i}", 1, k[i], slips=counts, exact=True))
        slips = {
            "penalty_halved": aic[i] - k[i],
            "penalty_subtracted": aic[i] - 4 * k[i],
            uncounted: aic[i] - 2,
        } | ({} if is_deviance else {"lost_two": aic[i] - misfit[i] / 2})
        criteria.append(NumberPart(f"aic_{i}", 1, aic[i], [partial(own_aic, i)], slips, decimals=1))
    chosen = PLACES[np.argmin(aic)]
    wrong = {"largest_chosen": PLACES[np.argmax(aic)], "closest_fit_chosen": PLACES[2]}
    parts = [
        TablePart("sizes", 2, [*map(sifted, sizes)]),
        TablePart("criteria", 3, [*map(sifted, criteria)]),
        ChoicePart(
            "choice",
            1,
            chosen,
            PLACES,
            routes=[lambda own: PLACES[np.argmin([own[cell.id] for cell in criteria])]],
            slips=other_than(chosen, wrong),
        ),
        ExplainPart("why", 1, ["not_nested"]),
    ]
    values = {"k": k, "misfit": misfit, "aic": aic, "best": PLACES.index(chosen)}
    return Question(parts, numbers | values)


def propose_table(rng: Rng) -> Numbers | None:
    """Six models' deviances. A and B always matter; C and the interaction may or may not."""
    context, levels = pick(rng, list(FAMILIES)), draw_levels(rng)
    keeps = dict(zip(TRIED, [True, True, *(rng.random(2) < 0.5)], strict=True))
    drop = {name: draw_drop(rng, width(term, levels), keeps[name]) for name, term in TRIED.items()}
    full = (prod(levels.values()) - parameters(TABLE[-1], levels)) * rng.uniform(0.7, 1.3)
    # Unequal exposures make a term's drop depend a little on what is already in the model.
    overlap = rng.uniform(0.3, 0.7)
    main = full + drop["C"] + drop["AB"] + overlap
    one = main + drop["B"] * rng.uniform(1, 4)
    fits = [one + drop["A"] * rng.uniform(1.5, 6), one, main, full + drop["AB"], full + drop["C"]]
    numbers: Numbers = {
        "context": context,
        "family": FAMILIES[context],
        "levels": levels,
        "deviances": dict(zip(TABLE, np.round([*fits, full], 1).tolist(), strict=True)),
        "hides_levels": bool(rng.random() < 0.5),
        "order": draw_order(rng),
    }
    verdicts = zip(_trials(numbers), keeps.values(), strict=True)
    return numbers if all(trial.test.is_clearly(kept) for trial, kept in verdicts) else None


def _trial(numbers: Numbers, smaller: str, larger: str) -> Trial:
    deviances, levels = numbers["deviances"], numbers["levels"]
    df = parameters(larger, levels) - parameters(smaller, levels)
    return Trial(smaller, larger, chi_square_test(deviances[smaller] - deviances[larger], df))


def _interaction_trial(numbers: Numbers, has_c: bool) -> Trial:
    return _trial(numbers, "A+B" + "+C" * has_c, "A*B" + "+C" * has_c)


def _trials(numbers: Numbers) -> list[Trial]:
    """Each term in turn, tried on the model that has been accepted so far."""
    main = [_trial(numbers, *TABLE[i : i + 2]) for i in range(3)]
    return [*main, _interaction_trial(numbers, main[-1].test.rejects)]


def _own_verdict(name: str, own: Earlier) -> bool:
    return chi_square_test(own[f"drop_{name}"], own[f"df_{name}"]).rejects


def _own_model(own: Earlier) -> str:
    return f"y ~ A {'*' if _own_verdict('AB', own) else '+'} B" + " + C" * _own_verdict("C", own)


def _residual_df(numbers: Numbers, n: int) -> list[NumberPart]:
    levels, cells = numbers["levels"], []
    lefts = [n - parameters(model, levels) for model in TABLE]

    def from_parent(row: int, own: Earlier) -> float:
        parent = PARENTS[row]
        return float(own.get(f"left_{parent}", lefts[parent]) - lefts[parent] + lefts[row])

    for row in range(1 + numbers["hides_levels"], len(TABLE)):
        left = lefts[row]
        slips = {
            "intercept_uncounted": left + 1,
            "levels_for_df": n - parameters(TABLE[row], levels, 0),
            "parameters_for_df": n - left,
        }
        if "A:B" in terms(TABLE[row]):
            excess = width("A:B", levels, 0) - width("A:B", levels)
            slips = {"interaction_as_cells": left - excess} | slips
        routes = [partial(from_parent, row)]
        cells.append(sifted(NumberPart(f"left_{row}", 1, left, routes, slips, exact=True)))
    return cells


def _test_cells(numbers: Numbers, n: int, trials: list[Trial]) -> list[NumberPart]:
    def own_df(trial: Trial, own: Earlier) -> float:
        smaller, larger = (
            own.get(f"left_{TABLE.index(model)}", n - parameters(model, numbers["levels"]))
            for model in trial[:2]
        )
        return float(smaller - larger)

    def own_interaction(own: Earlier) -> float:
        return _interaction_trial(numbers, _own_verdict("C", own)).test.statistic

    cells = []
    for name, trial in zip(TRIED, trials, strict=True):
        drop = NumberPart(f"drop_{name}", 1, trial.test.statistic, decimals=1)
        if name == "AB":
            other = _interaction_trial(numbers, not trials[2].test.rejects)
            slips = {
                "wrong_baseline": other.test.statistic,
                "not_nested": numbers["deviances"]["A+B+C"] - numbers["deviances"]["A*B"],
            }
            drop = sifted(replace(drop, routes=[own_interaction], slips=slips))
        df = added_df(f"df_{name}", trial.smaller, trial.larger, numbers["levels"], n)
        cells += [drop, replace(df, routes=[partial(own_df, trial)])]
    return cells


def pose_table(numbers: Numbers) -> Question:
    levels, trials = numbers["levels"], _trials(numbers)
    n, last = prod(levels.values()), trials[-1]
    chosen = last.larger if last.test.rejects else last.smaller
    predictors = {
        "no_interaction": "additive",
        "effects_multiplied": "product",
        "factor_as_number": "slopes",
    }
    answer = f"y ~ {chosen}"
    parts = [
        ChoicePart(
            "predictor",
            1,
            "crossed",
            in_order(numbers, ["crossed", *predictors.values()]),
            slips=predictors,
        ),
        TablePart("residual", 3, _residual_df(numbers, n)),
        TablePart("tests", 4, _test_cells(numbers, n, trials)),
        ModelPart(
            "model",
            2,
            answer,
            columns_of(levels),
            routes=[_own_model],
            slips=other_than(answer, {"closest_fit_chosen": f"y ~ {TABLE[-1]}"}),
        ),
        ExplainPart("meaning", 2, ["interaction", "third_factor"]),
    ]
    p = {model: parameters(model, levels) for model in TABLE}
    values = {"n": n, "p": p, "models": TABLE, "trials": trials, "chosen": chosen}
    return Question(parts, numbers | values)


GENERATORS = {
    "choice-by-aic": drawn(
        propose_rivals,
        pose_rivals,
        first={"context": "motor", "family": "poisson", "levels": {"A": 4, "B": 4, "C": 3}}
        | {"models": list(RIVALS[0]), "given": "log_likelihoods"}
        | {"fits": [-152.27, -169.74, -151.17]},
    ),
    "deviance-table": drawn(
        propose_table,
        pose_table,
        first={"context": "motor", "family": "poisson", "levels": {"A": 4, "B": 3, "C": 3}}
        | {"deviances": dict(zip(TABLE, [224.0, 150.8, 43.2, 42.8, 16.3, 15.7], strict=True))}
        | {"hides_levels": False, "order": 0},
    ),
}
