"""A whole question, as a paper sets it: justify a model, predict from it, and extend it."""

from math import exp, sqrt

import numpy as np

import glm
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.members import MEMBERS, tex, value_of
from study.exercises.model import Numbers, Question
from study.exercises.predicting import THREE_LEVELS, coefficients, probability_slips
from study.exercises.predictors import COLUMNS, MODELS, columns_added
from study.exercises.specifying import USUAL_LINKS
from study.marking import models
from study.marking.parts import Earlier, ExplainPart, FormulaPart, ModelPart, NumberPart

# For each context: the family, the ranges of the coefficients of A + x, and that of age.
PORTFOLIOS = {
    "motor": ("poisson", THREE_LEVELS["motor"], (21, 61)),
    "home": ("Gamma", [(6800, 7500), (-450, -200), (200, 450), (3, 9)], (10, 71)),
    "health": ("Gamma", [(6200, 6900), (150, 300), (400, 650), (8, 19)], (25, 66)),
    "lapse": ("binomial", THREE_LEVELS["lapse"], (25, 66)),
    "mortality": ("binomial", THREE_LEVELS["mortality"], (68, 86)),
}
EXTENSIONS = ("own_lines", "lines_shifted", "cells_and_slope", "quadratic", "two_slopes")


def propose_portfolio(rng: Rng) -> Numbers:
    """One risk, at `level` of A. `group` is how many like it, and B how many levels B has."""
    context = pick(rng, list(PORTFOLIOS))
    family, ranges, ages = PORTFOLIOS[context]
    return {
        "context": context,
        "family": family,
        "beta": coefficients(rng, ranges),
        "phi": int(rng.integers(30, 80)) / 100 if family == "Gamma" else 1,
        "n": 100 * int(rng.integers(20, 90)),
        "age": int(rng.integers(*ages)),
        "level": pick(rng, (1, 2)),
        "group": pick(rng, (40, 50, 80, 100, 200)),
        "extension": pick(rng, EXTENSIONS),
        "B": int(rng.integers(4, 8)),
    }


def pose_portfolio(numbers: Numbers) -> Question:
    name, beta, level = numbers["family"], numbers["beta"], numbers["level"]
    phi, group, n = numbers["phi"], numbers["group"], numbers["n"]
    family, member, model = glm.family(name), MEMBERS[name], MODELS[numbers["extension"]]
    link = family.link(USUAL_LINKS[name])
    eta = beta[0] + beta[level] + beta[3] * numbers["age"]
    mu = float(link.inverse(eta))
    contrast = beta[level] - beta[3 - level]
    formula = glm.parse_formula(f"y ~ {model.formula}")
    added = columns_added(formula, {"A": 3, "B": numbers["B"]})
    p = 1 + sum(added)

    def sd_of_total(mean: float) -> float:
        return sqrt(group * phi * family.V(np.asarray(mean)))

    def own_count(own: Earlier) -> int:
        columns = COLUMNS | {"B": [f"b{j}" for j in range(numbers["B"])]}
        typed = models.parse(models.as_on_paper(own["formula"], "y ~", columns), columns)
        return int(models.specify(typed, columns).basis.shape[1])

    sd = sd_of_total(mu)
    sd_slips = {"not_rooted": sd**2, "spreads_added": sd * sqrt(group)}
    if name == "Gamma":
        sd_slips["no_a"] = sd / sqrt(phi)
    parts = [
        ExplainPart("reasons", 2, ["values", "scale"]),
        FormulaPart("V", 1, member.V, {"mu": member.mu_domain}),
        NumberPart(
            "eta",
            1,
            eta,
            slips={"intercept_omitted": eta - beta[0], "dummy_omitted": eta - beta[level]},
        ),
        NumberPart(
            "mean",
            1,
            mu,
            routes=[lambda own: float(link.inverse(own["eta"]))],
            slips=probability_slips(eta) if name == "binomial" else {"predictor_for_mean": eta},
        ),
        NumberPart(
            "sd",
            2,
            sd,
            routes=[
                lambda own: sd_of_total(own["mean"]),
                lambda own: sqrt(group * phi * value_of(own["V"], mu=own["mean"])),
            ],
            slips=sd_slips,
        ),
        NumberPart(
            "ratio",
            1,
            exp(contrast),
            slips={
                "link_scale": contrast,
                "against_the_base": exp(beta[level]),
                "wrong_base": exp(-contrast),
                "coefficients_divided": beta[level] / beta[3 - level],
            },
        ),
        ModelPart(
            "formula",
            2,
            f"y ~ {model.formula}",
            COLUMNS,
            slips={slip: f"y ~ {wrong}" for slip, wrong in model.slips.items()},
        ),
        NumberPart(
            "p", 1, p, routes=[own_count], slips={"intercept_not_counted": p - 1}, exact=True
        ),
        NumberPart(
            "df",
            1,
            n - p,
            routes=[lambda own: n - own["p"]],
            slips={"null_df_for_residual": n - 1},
            exact=True,
        ),
    ]
    values = {
        "link": link.name,
        "V": tex(member.V),
        "eta": eta,
        "mu": mu,
        "sd": sd,
        "contrast": contrast,
        "formula": model.formula,
        "terms": dict(zip(formula.labels, added, strict=True)),
        "p": p,
    }
    return Question(parts, numbers | values)


GENERATORS = {"build-a-model": drawn(propose_portfolio, pose_portfolio)}
