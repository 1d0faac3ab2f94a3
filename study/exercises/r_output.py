"""Reading what R prints after the summary: an analysis of deviance, and a prediction."""

from math import exp

import numpy as np

import glm
from study.exercises.comparing import critical_value, decision
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import LEVEL, chi_square_test
from study.exercises.inference import SIDES
from study.exercises.model import Numbers, Question
from study.exercises.r_summaries import mean_at, mean_slips
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.two_way_tables import (
    FIRST_TABLE,
    STUDIES,
    dataset_of,
    draw_table,
    fit_table,
    table_values,
)
from study.exercises.verdicts import count_part, is_clear_cut, wald_point
from study.marking.models import Columns
from study.marking.parts import CallPart, ChoicePart, ModelPart, NumberPart, TablePart


def _columns(numbers: Numbers) -> Columns:
    study = STUDIES[numbers["context"]]
    factors = dict(zip(study.factors, numbers["levels"], strict=True))
    return factors | {study.events: "number", study.exposure: "total"}


def propose_anova(rng: Rng) -> Numbers | None:
    """The first factor always matters, so that the rows can be read in order."""
    more = pick(rng, [[], ["second"], ["second", "interaction"]])
    numbers = draw_table(rng, ["first", *more]) | {"order": draw_order(rng)}
    model = fit_table(numbers)
    first, second = glm.anova(model)
    interaction = chi_square_test(model.deviance, model.df_residual)
    is_clear = first.p_value < 0.005 and is_clear_cut(second.p_value) and is_clear_cut(interaction)
    # An interaction without one of its main effects would leave no model to choose.
    coherent = second.p_value < LEVEL or not interaction.rejects
    return numbers if is_clear and coherent and min(model.deviance, second.drop) > 0.1 else None


def pose_anova(numbers: Numbers) -> Question:
    model, study = fit_table(numbers), STUDIES[numbers["context"]]
    output = glm.anova_text(model)
    printed = [line.split() for line in output.splitlines()[2:4]]
    first, second = study.factors
    a, b = map(len, numbers["levels"])
    tests = [chi_square_test(float(cells[2]), int(cells[1])) for cells in printed]
    interaction = chi_square_test(float(printed[1][4]), model.df_residual)
    both = f"{first} + {second}"
    chosen, other = (both, first) if tests[1].rejects else (first, both)
    mistake = "useful_term_dropped" if tests[1].rejects else "smallest_deviance"
    sizes = [
        count_part(name, 1, k, df_for_levels=k - 1)
        for name, k in (("first_levels", a), ("second_levels", b))
    ]
    interaction_df = NumberPart(
        "df",
        1,
        interaction.df,
        routes=[lambda own: (own["first_levels"] - 1) * (own["second_levels"] - 1)],
        slips={"interaction_cells": a * b},
        exact=True,
    )
    parts = [
        TablePart("levels", 2, sizes),
        ChoicePart(
            "row",
            1,
            "given_first",
            in_order(numbers, ["given_first", "alone", "both", "good_fit"]),
            slips={"order_ignored": "alone"},
        ),
        ModelPart(
            "model",
            2,
            study.formula(chosen, offset=False),
            _columns(numbers),
            also_right=[study.formula(chosen)],
            slips={mistake: study.formula(other, offset=False)},
        ),
        interaction_df,
        critical_value(interaction),
        decision(interaction),
    ]
    values = {"output": output, "tests": tests, "interaction": interaction, "chosen": chosen}
    return Question(parts, table_values(numbers) | values, dataset=dataset_of(numbers))


def propose_prediction(rng: Rng) -> Numbers:
    """`size` is the new group's exposure, and `few` that of the policies with no event."""
    numbers = draw_table(rng, ["first", "second"])
    scale = 10 if numbers["context"] == "mortality" else 1
    return numbers | {
        "risk": [pick(rng, levels) for levels in numbers["levels"]],
        "size": 50 * scale * int(rng.integers(3, 9)),
        "few": scale * int(rng.integers(2, 7)),
    }


def pose_prediction(numbers: Numbers) -> Question:
    model, study = fit_table(numbers), STUDIES[numbers["context"]]
    size, few, link = numbers["size"], numbers["few"], model.link.name
    counts = study.family == "poisson"
    new = dict(zip(study.factors, numbers["risk"], strict=True))
    new |= {study.exposure: size} if counts else {}
    prediction = model.predict({name: [value] for name, value in new.items()}, scale="link")
    printed = [f"{value[0]:.7g}" for value in prediction[:2]]  # as R prints them
    eta, se = map(float, printed)
    mean, point = mean_at(link, eta), wald_point()

    def end(name: str) -> NumberPart:
        half = SIDES[name] * point.answer * se
        slips = {
            "mixed_scales": mean + half,
            **mean_slips(link, eta + half),
            "one_sided": mean_at(link, eta + SIDES[name] * point.slips["one_sided"] * se),
        }
        routes = [lambda own: mean_at(link, model.link.g(np.array([own["mean"]]))[0] + half)]
        return sifted(NumberPart(name, 1, mean_at(link, eta + half), routes, slips))

    def no_event(mu: float) -> float:
        return exp(-few * mu / size) if counts else float((1 - mu) ** few)

    none = NumberPart(
        "none",
        2,
        no_event(mean),
        routes=[lambda own: no_event(own["mean"])],
        slips={"other_outcome": 1 - no_event(mean), "one_unit": no_event(mean) ** (1 / few)}
        | ({"whole_group": exp(-mean)} if counts else {}),
    )
    frame = ", ".join(f"{name} = {value!r}" for name, value in new.items())
    fit = f"glm({model.formula.text}, family = {study.family}, data = data)"
    parts = [
        NumberPart(
            "mean",
            2,
            mean,
            slips=mean_slips(link, eta) | ({"exposure_twice": mean * size} if counts else {}),
        ),
        TablePart("interval", 2, [*map(end, SIDES)]),
        sifted(none),
        CallPart(
            "call",
            2,
            'predict(fit, new, type = "response")',
            _columns(numbers),
            {"fit": fit},
            also_right=[f'predict(fit, data.frame({frame}), type = "response")'],
            slips={"no_type": "predict(fit, new)", "no_new_data": "fitted(fit)"}
            | ({} if counts else {"odds_for_probability": "exp(predict(fit, new))"}),
        ),
    ]
    values = {"eta": printed[0], "se": printed[1], "mean": mean, "chance": none.answer}
    values["interval"] = [eta + side * point.answer * se for side in SIDES.values()]
    values["ends"] = [end(name).answer for name in SIDES]
    return Question(parts, table_values(numbers) | values, dataset=dataset_of(numbers))


GENERATORS = {
    "reading-anova": drawn(propose_anova, pose_anova, first=FIRST_TABLE | {"order": 0}),
    "reading-predict": drawn(
        propose_prediction,
        pose_prediction,
        first=FIRST_TABLE | {"risk": ["Old", "Urban"], "size": 300, "few": 1},
    ),
}
