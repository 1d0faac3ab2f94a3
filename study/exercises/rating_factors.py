"""Claim frequency beyond two areas: a factor with three levels, and a second factor."""

from collections.abc import Iterator, Sequence
from math import exp, log

import numpy as np

from study.exercises.comparing import critical_value, decision
from study.exercises.drawing import Rng, drawn, pick, rounded
from study.exercises.fitting import Significance, chi_square_test, fit_frequency
from study.exercises.frequency import (
    CONTEXTS,
    DEVIANCE_TOLERANCE,
    POISSON,
    deviances_at,
    null_deviance_part,
)
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import sifted
from study.exercises.verdicts import count_part, decision_part
from study.marking.parts import Earlier, NumberPart, TablePart

AREAS = ["Rural", "Suburban", "Urban"]
CELLS = {"Area": ["Rural", "Rural", "Urban", "Urban"], "Age": ["Older", "Young", "Older", "Young"]}
MEANS = [f"mu_{cell}" for cell in range(4)]


def _counts(numbers: Numbers) -> Numbers:
    return {"N": numbers["N"], "E": numbers["E"]}


def propose_three_areas(rng: Rng) -> Numbers | None:
    """Claims N and exposures E in the order of AREAS, and the place of the base level."""
    significant = bool(rng.random() < 0.5)
    exposure = 100 * rng.choice(np.arange(4, 15), 3, replace=False)
    rate = rng.uniform(0.05, 0.08) * rng.uniform([1, 1, 1.5], [1, 1.5, 2]) ** significant
    counts = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
    test = chi_square_test(fit_frequency("1", counts).deviance, 2)
    if min(counts["N"]) < 12 or not test.is_clearly(significant):
        return None
    return {
        "context": pick(rng, CONTEXTS),
        "family": "poisson",
        "base": pick(rng, [0, 1, 2]),
    } | counts


def pose_three_areas(numbers: Numbers) -> Question:
    N, base, counts = numbers["N"], numbers["base"], _counts(numbers)
    columns = {"Area": AREAS} | counts
    rates = fit_frequency("Area", columns).fitted / numbers["E"]
    null = fit_frequency("1", counts)
    test = chi_square_test(null.deviance, null.df_residual)
    others = [area for area in range(3) if area != base]

    def relativity(place: int, area: int) -> NumberPart:
        ratio = rates[area] / rates[base]
        slips = {"no_offset": N[area] / N[base], "wrong_base": 1 / ratio, "link_scale": log(ratio)}
        return sifted(NumberPart(f"relativity_{place}", 1, ratio, slips=slips))

    beta_0, log_rate = log(rates[base]), log(rates[others[1]])
    beta = log_rate - beta_0
    contrast = NumberPart(
        "beta",
        1,
        beta,
        routes=[lambda own: log(own["relativity_1"]), lambda own: log_rate - own["beta_0"]],
        also_right=[rounded(log_rate) - rounded(beta_0)],
        slips={"not_a_contrast": log_rate, "base_ten": beta / log(10), "wrong_base": -beta},
        tolerance=6e-4,  # as the logarithm of a relativity that has four figures
    )
    parts = [
        TablePart("relativities", 2, [relativity(*each) for each in enumerate(others)]),
        NumberPart(
            "beta_0", 1, beta_0, slips={"no_offset": log(N[base]), "base_ten": beta_0 / log(10)}
        ),
        sifted(contrast),
        sifted(null_deviance_part(numbers, null)),
        count_part("df", 1, test.df, all_parameters=3, terms_for_df=1, residual_df=0),
        critical_value(test),
        decision(test, "null_deviance"),
    ]
    values = {"others": others, "rates": rates, "mu": null.fitted, "test": test}
    values["d"] = null.deviance_residuals**2
    data = Dataset(
        columns, "N ~ Area + offset(log(E))", "poisson", base_levels={"Area": AREAS[base]}
    )
    return Question(parts, numbers | values, dataset=data)


def propose_two_factors(rng: Rng) -> Numbers | None:
    """Claims and exposures in the order of CELLS."""
    age_matters, interacts = pick(rng, [(False, False), (True, False), (True, True)])
    exposure = 50 * rng.integers([10, 4, 10, 6], [20, 8, 20, 10])
    urban, young = rng.uniform(1.3, 1.7), rng.uniform(1.4, 1.8) ** age_matters
    rate = 0.06 * np.array([1, young / 1.4**interacts, urban, urban * young * 1.6**interacts])
    numbers = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
    if min(numbers["N"]) < 8:
        return None
    _, age, interaction = _work_two_factors(numbers)
    if not (age.is_clearly(age_matters) and interaction.is_clearly(interacts)):
        return None
    return {"context": pick(rng, CONTEXTS), "family": "poisson"} | numbers


def _work_two_factors(numbers: Numbers) -> tuple[Numbers, Significance, Significance]:
    """The working and the tests of age and of the interaction, each step from rounded figures."""
    columns = CELLS | _counts(numbers)
    area = fit_frequency("Area", columns)
    beta = fit_frequency("Area + Age", columns).coefficients.round(4)
    rates = np.exp(beta[0] + np.add.outer([0, beta[1]], [0, beta[2]])).ravel()
    mu = (rates * numbers["E"]).round(2)
    d = POISSON.unit_deviance(np.array(numbers["N"]), mu)
    area_deviance, deviance = round(area.deviance, 2), round(float(d.sum()), 2)
    working = {
        "beta": beta,
        "rates": rates,
        "mu": mu,
        "d": d,
        "area_deviance": area_deviance,
        "area_relativity": exp(area.coefficients[1]),
    }
    return working, chi_square_test(area_deviance - deviance, 1), chi_square_test(deviance, 1)


def _deviance(N: Sequence[int], means: Sequence[float]) -> float:
    return 2 * sum(y * log(y / mu) - (y - mu) for y, mu in zip(N, means, strict=True))


def _sound_deviances(N: Sequence[int], means: Sequence[float]) -> Iterator[float]:
    for carried in (means, [round(mu, 2) for mu in means]):
        yield from deviances_at(N, carried)


def pose_two_factors(numbers: Numbers) -> Question:
    working, age, interaction = _work_two_factors(numbers)
    N, beta, rates = numbers["N"], working["beta"], working["rates"]
    means = (rates * numbers["E"]).tolist()
    deviance = _deviance(N, means)

    def own_means(own: Earlier) -> list[float]:
        return [own[name] for name in MEANS]

    cells = [
        NumberPart(name, 1, mu, slips={"no_offset": rate, "no_intercept": mu / exp(beta[0])})
        for name, mu, rate in zip(MEANS, means, rates, strict=True)
    ]
    evaluated = NumberPart(
        "deviance",
        3,
        deviance,
        routes=[lambda own: _deviance(N, own_means(own))],
        also_right=list(_sound_deviances(N, means)),
        slips={"lost_two": deviance / 2, "base_ten": deviance / log(10)},
        tolerance=DEVIANCE_TOLERANCE,
    )
    drop = NumberPart(
        "drop",
        1,
        working["area_deviance"] - deviance,
        routes=[lambda own: working["area_deviance"] - own["deviance"]],
        slips={"deviance_for_drop": deviance, "deviance_doubled": 2 * age.statistic},
        tolerance=DEVIANCE_TOLERANCE,
    )
    parts = [
        sifted(
            NumberPart(
                "relativity",
                1,
                exp(beta[2]),
                slips={"link_scale": beta[2], "not_a_contrast": rates[1]},
            )
        ),
        TablePart("means", 3, cells),
        sifted(evaluated),
        sifted(drop),
        decision_part(age.rejects, lambda own: own["drop"] > age.critical),
        decision_part(
            interaction.rejects, lambda own: own["deviance"] > interaction.critical, "interaction"
        ),
    ]
    data = Dataset(CELLS | _counts(numbers), "N ~ Area + Age + offset(log(E))", "poisson")
    values = numbers | working | {"age": age, "interaction": interaction}
    return Question(parts, values, dataset=data)


MOTOR = {"context": "motor", "family": "poisson"}
GENERATORS = {
    # Seed 0 of each extends the portfolio of §8.4: by suburbs, and by splitting it by age.
    "three-area-frequency": drawn(
        propose_three_areas,
        pose_three_areas,
        first=MOTOR | {"base": 0, "N": [30, 48, 90], "E": [600, 800, 1000]},
    ),
    "area-and-age-frequency": drawn(
        propose_two_factors,
        pose_two_factors,
        first=MOTOR | {"N": [21, 9, 50, 40], "E": [500, 100, 700, 300]},
    ),
}
