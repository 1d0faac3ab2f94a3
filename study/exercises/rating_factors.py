"""Claim frequency beyond two areas: a factor with three levels, and a second factor."""

import numpy as np

import glm
from study.exercises.fitting import Significance, chi_square_test, fit_frequency
from study.exercises.model import Generator, Numbers, Question

AREAS = {"Area": ["Rural", "Suburban", "Urban"]}
CELLS = {"Area": ["Rural", "Rural", "Urban", "Urban"], "Age": ["Older", "Young", "Older", "Young"]}
POISSON = glm.family("poisson")


def draw_three_areas(seed: int) -> Numbers:
    """Claims N and exposures E in the order of AREAS. Seed 0 adds suburbs to §8.4's portfolio."""
    if seed == 0:
        return {"N": [30, 48, 90], "E": [600, 800, 1000]}
    rng = np.random.default_rng(seed)
    significant = seed % 2 == 0
    while True:
        exposure = 100 * rng.integers(4, 15, 3)
        rate = rng.uniform(0.04, 0.08) * rng.uniform(1, [1, 1.5, 2]) ** significant
        numbers = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
        if min(numbers["N"]) >= 12 and _area_test(numbers).is_clearly(significant):
            return numbers


def _area_test(numbers: Numbers) -> Significance:
    null = fit_frequency("1", numbers)
    return chi_square_test(null.deviance, null.df_residual)


def pose_three_areas(numbers: Numbers) -> Question:
    model, null = fit_frequency("Area", AREAS | numbers), fit_frequency("1", numbers)
    values = {
        "rates": model.fitted / numbers["E"],
        "beta": model.coefficients,
        "mu": null.fitted,
        "d": null.deviance_residuals**2,
        "test": _area_test(numbers),
    }
    return Question([], numbers | values)


def draw_two_factors(seed: int) -> Numbers:
    """Claims and exposures in the order of CELLS. Seed 0 splits §8.4's portfolio by age."""
    if seed == 0:
        return {"N": [21, 9, 50, 40], "E": [500, 100, 700, 300]}
    rng = np.random.default_rng(seed)
    age_matters, interacts = seed % 3 != 1, seed % 3 == 2
    while True:
        exposure = 50 * rng.integers([10, 2, 10, 6], [20, 6, 20, 12])
        urban, young = rng.uniform(1.3, 1.8), rng.uniform(1.4, 2) ** age_matters
        rate = 0.05 * np.array([1, young, urban, urban * young * 2**interacts])
        numbers = {"N": rng.poisson(exposure * rate).tolist(), "E": exposure.tolist()}
        if min(numbers["N"]) < 8:
            continue
        _, age, interaction = _work_two_factors(numbers)
        if age.is_clearly(age_matters) and interaction.is_clearly(interacts):
            return numbers


def _work_two_factors(numbers: Numbers) -> tuple[Numbers, Significance, Significance]:
    """The working and the tests of age and of the interaction, each step from rounded figures."""
    area = fit_frequency("Area", CELLS | numbers)
    beta = fit_frequency("Area + Age", CELLS | numbers).coefficients.round(4)
    rates = np.exp(beta[0] + np.add.outer([0, beta[1]], [0, beta[2]])).ravel()
    mu = (rates * numbers["E"]).round(2)
    d = POISSON.unit_deviance(np.array(numbers["N"]), mu)
    area_deviance, deviance = round(area.deviance, 2), round(float(d.sum()), 2)
    working = {
        "beta": beta,
        "mu": mu,
        "d": d,
        "area_deviance": area_deviance,
        "area_relativity": area.relativities().value[1],
    }
    return working, chi_square_test(area_deviance - deviance, 1), chi_square_test(deviance, 1)


def pose_two_factors(numbers: Numbers) -> Question:
    working, age, interaction = _work_two_factors(numbers)
    return Question([], numbers | working | {"age": age, "interaction": interaction})


GENERATORS = {
    "three-area-frequency": Generator(draw_three_areas, pose_three_areas),
    "area-and-age-frequency": Generator(draw_two_factors, pose_two_factors),
}
