"""Selecting a model one term at a time: by AIC, and by p-values."""

from collections.abc import Mapping
from math import sqrt

import numpy as np
from scipy.special import ndtr

from study.exercises.comparing import FAMILIES, draw_drop, draw_levels, terms, width
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import LEVEL
from study.exercises.model import Numbers, Question
from study.exercises.selection import columns_of
from study.exercises.sifting import other_than
from study.marking.models import Columns
from study.marking.parts import ChoicePart, ChoicesPart, Earlier, ExplainPart, ModelPart

Criteria = Mapping[str, float]  # each model's AIC, from the null model to the largest
MAIN_EFFECTS = ("1", "A", "B", "C", "A+B", "A+C", "B+C", "A+B+C")
OPTIONS = {"A": "a", "B": "b", "C": "c", "A:B": "ab"}
# Two variables that interact, and two that may measure much the same thing.
VARIABLES = {
    "motor": ("age", "power", "price", "weight"),
    "home": ("age", "excess", "rooms", "size"),
    "lapse": ("age", "duration", "premium", "cover"),
    "mortality": ("age", "year", "weight", "waist"),
    "health": ("age", "excess", "weight", "waist"),
}
ROLES = ("main_0", "main_1", "rival_0", "rival_1", "interaction")


def moves(aic: Criteria, model: str, adding: bool) -> dict[str, str]:
    """The models that are one step away, by the term that is added or removed."""
    found = {}
    for other in aic:
        smaller, larger = (model, other) if adding else (other, model)
        changed = {*terms(larger)} - {*terms(smaller)}
        if len(changed) == len(terms(larger)) - len(terms(smaller)) == 1:
            found[changed.pop()] = other
    return found


def search(aic: Criteria, start: str, adding: bool) -> list[str]:
    """The models that the search passes through."""
    best = min([start, *moves(aic, start, adding).values()], key=aic.__getitem__)
    return [start] if best == start else [start, *search(aic, best, adding)]


def propose_search(rng: Rng) -> Numbers | None:
    """Every model's AIC. A and C overlap, so the two searches need not end at the same model."""
    context, levels = pick(rng, list(FAMILIES)), draw_levels(rng)
    models = [*MAIN_EFFECTS, *["A*B", "A*B+C"] * (rng.random() < 0.7)]
    drops = {term: draw_drop(rng, width(term, levels), rng.random() < 0.6) for term in OPTIONS}
    overlap = rng.uniform(0, 0.9) * min(drops["A"], drops["C"])
    null, aic = rng.uniform(280, 900), {}
    for model in models:
        gain = sum(drops[term] - 2 * width(term, levels) for term in terms(model))
        aic[model] = round(null - gain + overlap * ({"A", "C"} <= {*terms(model)}), 1)
    for start, adding in (("1", True), (models[-1], False)):
        for model in search(aic, start, adding):
            rivals = sorted(aic[each] for each in [model, *moves(aic, model, adding).values()])
            if len(rivals) > 1 and rivals[1] - rivals[0] < 1:
                return None
    if len(search(aic, "1", True)) == 1:
        return None
    # A list, because the order of an object's keys need not survive storage.
    fits = {"models": models, "aics": list(aic.values())}
    return {"context": context, "family": FAMILIES[context], "levels": levels} | fits


def pose_search(numbers: Numbers) -> Question:
    aic = dict(zip(numbers["models"], numbers["aics"], strict=True))
    full = numbers["models"][-1]
    options = [*(OPTIONS[term] for term in terms(full)), "stop"]
    has_interaction = "ab" in options

    def parts_of(name: str, start: str, adding: bool) -> tuple[ChoicePart, ModelPart]:
        path = search(aic, start, adding)
        after = {OPTIONS[term]: model for term, model in moves(aic, start, adding).items()}
        first = next((option for option in after if after[option] in path), "stop")
        step_slips = {"largest_chosen": max(after, key=lambda option: aic[after[option]])}
        if has_interaction and adding:
            step_slips["interaction_first"] = "ab"
        elif has_interaction:
            step_slips |= {"main_effect_dropped": "a", "other_main_effect_dropped": "b"}

        def own_end(own: Earlier) -> str:
            """Nothing follows from stopping at once, which leaves no search to carry out."""
            return f"y ~ {search(aic, after[own[f'{name}_step']], adding)[-1]}"

        ends = {"stopped_early": path[:2][-1], "lowest_overall": min(aic, key=aic.__getitem__)}
        end_slips = {slip: f"y ~ {model}" for slip, model in other_than(path[-1], ends).items()}
        columns = columns_of(numbers["levels"])
        return (
            ChoicePart(f"{name}_step", 1, first, options, slips=other_than(first, step_slips)),
            ModelPart(name, 2, f"y ~ {path[-1]}", columns, routes=[own_end], slips=end_slips),
        )

    parts = [
        ExplainPart("describe", 2, ["forward", "backward"]),
        *parts_of("forward", "1", True),
        *parts_of("backward", full, False),
    ]
    steps = {
        name: [(model, moves(aic, model, adding)) for model in search(aic, start, adding)]
        for name, start, adding in (("forward", "1", True), ("backward", full, False))
    }
    return Question(parts, numbers | steps | {"aic": aic})


def propose_p_values(rng: Rng) -> Numbers:
    """Each role's p-value in the full model, and without either rival or both."""
    context, are_correlated = pick(rng, list(VARIABLES)), rng.random() < 0.6
    z = rng.permutation([rng.uniform(0.65, 0.85), rng.uniform(1.05, 1.3)])
    rho = rng.uniform(0.8, 0.87) if are_correlated else rng.uniform(0.02, 0.12)
    # Fixing one of two estimates with correlation -rho at zero moves the other, and sharpens it.
    alone = (z + rho * z[::-1]) / sqrt(1 - rho**2)
    main = rng.permutation([rng.uniform(0.15, 0.45), rng.uniform(2.7, 3.4)])
    steady = np.array([*main, rng.uniform(2.7, 3.3)])
    p_values = []
    for rivals in (z, [None, alone[1]], [alone[0], None], [None, None]):
        first, second, interaction = steady + rng.uniform(-0.06, 0.06, 3)
        p_values.append([_p_value(each) for each in (first, second, *rivals, interaction)])
    rows = [*rng.permutation(4).tolist(), 4]
    return {"context": context, "family": FAMILIES[context], "p_values": p_values, "rows": rows}


def _p_value(z: float | None) -> float | None:
    return None if z is None else max(round(float(2 * ndtr(-z)), 3), 0.001)


def pose_p_values(numbers: Numbers) -> Question:
    names, p_values = VARIABLES[numbers["context"]], numbers["p_values"]
    full = p_values[0]
    first = max((2, 3), key=full.__getitem__)
    weak = max((0, 1), key=full.__getitem__)

    def model(*rivals: int) -> str:
        return f"y ~ {names[0]} * {names[1]}" + "".join(f" + {names[i]}" for i in rivals)

    def end_without(gone: int) -> str:
        left = 5 - gone
        return model(left) if p_values[gone - 1][left] < LEVEL else model()

    answer, options = end_without(first), [ROLES[row] for row in numbers["rows"]]
    ends = {
        "several_at_once": model(),
        "stopped_early": model(5 - first),
        "main_effect_dropped": f"{answer} - {names[weak]}",
    }
    columns: Columns = dict.fromkeys(["y", *names], "number")
    parts = [
        ChoicesPart(
            "candidates",
            2,
            ROLES[2:],
            options,
            {"main_effect_dropped": ROLES[weak], "interaction_not_candidate": ROLES[4]},
        ),
        ChoicePart(
            "step",
            1,
            ROLES[first],
            options,
            slips={"main_effect_dropped": ROLES[weak], "smaller_p_dropped": ROLES[5 - first]},
        ),
        ModelPart(
            "model",
            2,
            answer,
            columns,
            routes=[lambda own: {ROLES[i]: end_without(i) for i in (2, 3)}[own["step"]]],
            slips=other_than(answer, ends),
        ),
        ExplainPart("why", 2, ["given_others", "correlated"]),
    ]
    values = {"names": [*names, f"{names[0]}:{names[1]}"], "first": first, "weak": weak}
    return Question(parts, numbers | values | {"final": answer, "keeps": answer != model()})


GENERATORS = {
    "stepwise-selection": drawn(
        propose_search,
        pose_search,
        first={"context": "motor", "family": "poisson", "levels": {"A": 3, "B": 4, "C": 3}}
        | {"models": list(MAIN_EFFECTS)}
        | {"aics": [314.5, 316.6, 270.6, 283.6, 273.1, 286.0, 240.0, 242.4]},
    ),
    "backward-by-p-values": drawn(propose_p_values, pose_p_values),
}
