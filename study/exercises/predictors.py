"""The linear predictor: telling variables from factors, writing it, and counting its parameters."""

from math import prod
from typing import Any, NamedTuple

import glm
from study.exercises.drawing import Rng, drawn, pick, shuffled, small
from study.exercises.model import Numbers, Question
from study.marking.parts import (
    ChoicePart,
    ChoicesPart,
    ExplainPart,
    FormulaPart,
    ModelPart,
    NumberPart,
    TablePart,
)

# For each context: its variables, its factors recorded in words, and those recorded as codes.
COVARIATES = {
    "motor": (("age", "mileage", "years"), ("fuel", "payment", "channel"), ("region", "job")),
    "home": (("age", "cover", "years"), ("building", "alarm", "channel"), ("region", "job")),
    "lapse": (("age", "rise", "years"), ("payment", "channel"), ("region", "branch")),
    "mortality": (("age", "bmi", "cover"), ("smoker", "channel"), ("region", "job")),
    "health": (("age", "bmi", "years"), ("smoker", "payment"), ("job", "branch")),
}
LEVELS = {"fuel": 3, "payment": 2, "channel": 3, "building": 3, "alarm": 2, "smoker": 2}


class Model(NamedTuple):
    formula: str
    slips: dict[str, str]


MODELS = {
    "parallel": Model("A + x", {"needless_interaction": "A*x"}),
    "own_lines": Model("A*x", {"common_slope": "A + x", "main_effects_dropped": "A:x"}),
    "additive": Model("A + B", {"needless_interaction": "A*B"}),
    "cells": Model("A*B", {"interaction_left_out": "A + B"}),
    "lines_shifted": Model(
        "A*x + B",
        {
            "common_slope": "A + x + B",
            "needless_interaction": "A*x*B",
            "main_effects_dropped": "A:x + B",
        },
    ),
    "cells_and_slope": Model(
        "A*B + x", {"interaction_left_out": "A + B + x", "needless_interaction": "A*B*x"}
    ),
    "quadratic": Model(
        "A + x + I(x^2)", {"power_in_formula": "A + x + x^2", "lower_power": "A + I(x^2)"}
    ),
    "two_variables": Model("x*z", {"interaction_left_out": "x + z", "main_effects_dropped": "x:z"}),
    "two_slopes": Model("A*x + z", {"common_slope": "A + x + z", "needless_interaction": "A*x*z"}),
}
# Formulae to write out: the coefficient of x in each, and whether it has A:B.
WRITTEN_OUT = {
    "A + B": ("", False),
    "A*B": ("", True),
    "A + B + x": ("beta", False),
    "A*x + B": ("beta_i", False),
    "A + B*x": ("beta_j", False),
    "A*B + x": ("beta", True),
    "A*B + A*x": ("beta_i", True),
    "A*B + B*x": ("beta_j", True),
}
COLUMNS: dict[str, Any] = {
    "y": "number",
    "A": ["a1", "a2", "a3"],
    "B": ["b1", "b2", "b3"],
    "x": "number",
    "z": "number",
}
SYMBOLS = ("alpha_i", "beta", "beta_i", "beta_j", "gamma_j", "delta_ij", "x")
# One of each group is counted, so that every question runs from easy to hard.
TO_COUNT = (
    ("A + B", "A + B + C", "A + C + x", "B + x + z"),
    ("A*B", "B*C", "A*C", "A*x", "x*z"),
    ("A*x + B", "A*B + C", "A*B + x", "B*x + z"),
    ("A + x + I(x^2)", "x + I(x^2)", "A*x + I(x^2)", "B + x*z"),
    ("A*B + B*C", "A*B + A*C", "A*x + B*x", "A*B + A*x"),
    ("A*B*C", "A*B*x", "(A + B + C)^2", "A*C*x + B"),
)


def propose_covariates(rng: Rng) -> Numbers:
    context = pick(rng, list(COVARIATES))
    variables, worded, (coded, *_) = (shuffled(rng, kind) for kind in COVARIATES[context])
    how_many = int(rng.integers(1, 3))
    variables, worded = variables[:how_many], worded[: 3 - how_many]
    return {
        "context": context,
        "variables": variables,
        "worded": worded,
        "coded": coded,
        "k": int(rng.integers(4, 9)),
        "order": shuffled(rng, [*variables, *worded, coded]),
        "statements": shuffled(rng, ["effect_differs", "go_together", "both_matter", "gap"]),
    }


def pose_covariates(numbers: Numbers) -> Question:
    variables, worded, coded, k = (numbers[key] for key in ("variables", "worded", "coded", "k"))
    columns: dict[str, Any] = dict.fromkeys(["y", *variables], "number")
    columns |= {name: list("abc"[: LEVELS[name]]) for name in worded}
    columns[coded] = list(range(1, small(k) + 1))
    as_recorded = "y ~ " + " + ".join(numbers["order"])
    formula = as_recorded.replace(coded, f"factor({coded})")
    parts = [
        ChoicesPart(
            "factors",
            2,
            [*worded, coded],
            numbers["order"],
            slips={"code_as_number": coded, "number_as_factor": variables[0]},
        ),
        NumberPart("adds", 1, k - 1, slips={"code_as_number": 1, "no_base_level": k}, exact=True),
        ModelPart("formula", 2, formula, columns, slips={"code_as_number": as_recorded}),
        ChoicePart(
            "interaction",
            1,
            "effect_differs",
            numbers["statements"],
            slips={
                "interaction_as_correlation": "go_together",
                "interaction_as_both": "both_matter",
                "interaction_as_gap": "gap",
            },
        ),
        ExplainPart("modelled", 2, ["product", "own_slopes", "main_effects"]),
    ]
    values = {"formula": formula, "x": variables[0], "F": worded[0], "levels": LEVELS[worded[0]]}
    return Question(parts, numbers | values)


def propose_models(rng: Rng) -> Numbers | None:
    described, subscripted = shuffled(rng, list(MODELS))[:2]
    given = pick(rng, list(WRITTEN_OUT))
    if given in (MODELS[described].formula, MODELS[subscripted].formula):
        return None
    crossed = WRITTEN_OUT[given][1]
    constraints = ["none", "gamma", "too_many"]
    constraints += ["gamma_and_delta", "one_delta"] if crossed else ["all_gammas"]
    return {
        "context": pick(rng, list(COVARIATES)),
        "described": described,
        "subscripted": subscripted,
        "given": given,
        "constraints": shuffled(rng, constraints),
    }


def pose_models(numbers: Numbers) -> Question:
    slope, crossed = WRITTEN_OUT[numbers["given"]]

    def predictor(slope: str = slope, crossed: bool = crossed) -> str:
        terms = ["alpha_i", slope and f"{slope} x", "gamma_j", "delta_ij" * crossed]
        return " + ".join(filter(None, terms))

    def model_part(name: str) -> ModelPart:
        model = MODELS[numbers[name]]
        slips = {slip: f"y ~ {wrong}" for slip, wrong in model.slips.items()}
        return ModelPart(name, 2, f"y ~ {model.formula}", COLUMNS, slips=slips)

    slips = {}
    if slope == "beta":
        slips["needless_interaction"] = predictor(slope="beta_i")
    elif slope:
        slips["common_slope"] = predictor(slope="beta")
    if crossed:
        slips["interaction_left_out"] = predictor(crossed=False)
        slips["star_as_product"] = "alpha_i gamma_j" + (slope and f" + {slope} x")
    constraint_slips = {"no_base_level": "none", "constraint_too_many": "too_many"}
    if crossed:
        constraint_slips["interaction_unconstrained"] = "gamma"
    # A common slope plus a difference for each level is the same model, and so is a cell's own
    # parameter in place of the main effects.
    same = [predictor(slope=f"(beta + {slope})")] if "_" in slope else []
    same += ["delta_ij" + (slope and f" + {slope} x")] if crossed else []
    parts = [
        model_part("described"),
        model_part("subscripted"),
        FormulaPart(
            "predictor",
            2,
            predictor(),
            dict.fromkeys(SYMBOLS, "real"),
            also_right=same,
            slips=slips,
        ),
        ChoicePart(
            "constraints",
            1,
            "gamma_and_delta" if crossed else "gamma",
            numbers["constraints"],
            slips=constraint_slips,
        ),
        ExplainPart("why", 1, ["aliased"]),
    ]
    values = {
        "formulas": {name: model.formula for name, model in MODELS.items()},
        "terms": glm.parse_formula(f"y ~ {numbers['given']}").labels,
        "slope": slope,
        "crossed": crossed,
    }
    return Question(parts, numbers | values)


def propose_levels(rng: Rng) -> Numbers:
    """How many levels each factor has, and the formulae to count."""
    levels = dict(zip("ABC", rng.integers([3, 3, 2], [7, 8, 4]).tolist(), strict=True))
    formulae = [pick(rng, group) for group in TO_COUNT]
    return levels | {"context": pick(rng, list(COVARIATES)), "formulae": formulae}


def pose_parameter_count(numbers: Numbers) -> Question:
    cells, terms = [], {}
    for place, text in enumerate(numbers["formulae"], 1):
        formula = glm.parse_formula(f"y ~ {text}")
        added = columns_added(formula, numbers)
        terms[text] = dict(zip(formula.labels, added, strict=True))
        p = 1 + sum(added)
        slips: dict[str, float] = {}
        for slip, count in _miscounts(text, formula, numbers).items():
            if count != p and count not in slips.values():
                slips[slip] = count
        cells.append(NumberPart(f"p_{place}", 1, p, slips=slips, exact=True))
    p_of = {text: 1 + sum(added.values()) for text, added in terms.items()}
    return Question([TablePart("counts", len(cells), cells)], numbers | {"terms": terms, "p": p_of})


def columns_added(formula: glm.Formula, levels: Numbers, base_levels: int = 1) -> list[int]:
    """What each term adds, when each factor has so many levels without a coefficient."""
    return [
        prod(levels[name] - base_levels for name in term if name in levels)
        for term in formula.terms
    ]


def _miscounts(text: str, formula: glm.Formula, levels: Numbers) -> dict[str, int]:
    """The likeliest come first, for where two give the same count."""
    added = columns_added(formula, levels)
    every_level = sum(columns_added(formula, levels, base_levels=0))
    main = [count for count, term in zip(added, formula.terms, strict=True) if len(term) == 1]
    counts = {}
    if text.count("*") == 2 and "+" in text:
        pieces = [glm.parse_formula(f"y ~ {piece}") for piece in text.split("+")]
        counts["term_counted_twice"] = 1 + sum(sum(columns_added(each, levels)) for each in pieces)
        counts["models_added"] = counts["term_counted_twice"] + 1
    if len(main) < len(added):
        counts["interaction_alone"] = sum(added) - sum(main)
    counts |= {"intercept_not_counted": sum(added), "no_base_level": every_level}
    counts["every_level_and_intercept"] = every_level + 1
    counts["interaction_left_out"] = 1 + sum(main)
    return counts | {"one_per_factor": 1 + len(added)}


GENERATORS = {
    "variable-or-factor": drawn(propose_covariates, pose_covariates),
    "write-the-predictor": drawn(propose_models, pose_models),
    "parameter-count": drawn(
        propose_levels,
        pose_parameter_count,
        first={"A": 3, "B": 4, "C": 2, "context": "motor", "formulae": [g[0] for g in TO_COUNT]},
    ),
}
