"""Counts classified by two factors, as the R paper gives them, with the model that R would fit."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

import glm
from study.exercises.drawing import Rng, pick
from study.exercises.model import Dataset, Numbers

# On the scale of the link, for the levels of the first factor and of the second, as listed.
FIRST_EFFECTS, SECOND_EFFECTS = np.array([0.5, 0, -0.15, 0.3]), np.array([0, 0.4, 0.2])
INTERACTION = 0.7  # in the first cell
SMOKERS = ["Never", "Current", "Former"]


class Study(NamedTuple):
    family: str
    events: str
    exposure: str
    rate: float
    factors: dict[str, list[str]]

    def formula(self, terms: str, offset: bool = True) -> str:
        if self.family == "binomial":
            return f"cbind({self.events}, {self.exposure} - {self.events}) ~ {terms}"
        return f"{self.events} ~ {terms}" + f" + offset(log({self.exposure}))" * offset


STUDIES = {
    "motor": Study(
        "poisson",
        "claims",
        "years",
        0.08,
        {"age": ["Young", "Middle", "Old", "Student"], "area": ["Rural", "Urban", "Suburb"]},
    ),
    "home": Study(
        "poisson",
        "claims",
        "years",
        0.05,
        {"house": ["Villa", "Terrace", "Flat", "Cottage"], "site": ["Inland", "River", "Coast"]},
    ),
    "health": Study(
        "poisson",
        "claims",
        "years",
        0.15,
        {"plan": ["Premier", "Standard", "Basic", "Family"], "smoker": SMOKERS},
    ),
    "mortality": Study(
        "poisson",
        "deaths",
        "years",
        0.008,
        {"job": ["Manual", "Retail", "Office", "Driver"], "smoker": SMOKERS},
    ),
    "lapse": Study(
        "binomial",
        "lapses",
        "policies",
        0.12,
        {"sale": ["Online", "Direct", "Broker", "Bank"], "pay": ["Annual", "Monthly", "Quarterly"]},
    ),
}
FIRST_TABLE = {
    "context": "motor",
    "family": "poisson",
    "levels": [["Young", "Middle", "Old"], ["Rural", "Urban"]],
    "events": [38, 61, 33, 72, 99, 64],
    "exposure": [300, 800, 500, 400, 900, 600],
}


def draw_table(rng: Rng, effects: Collection[str]) -> Numbers:
    """`effects` are those that are real: "first", "second" or "interaction".

    The cells are in the order of R's expand.grid, where the first factor changes fastest.
    """
    context = pick(rng, list(STUDIES))
    study = STUDIES[context]
    a, b = pick(rng, [(3, 2), (3, 2), (4, 2), (3, 3)])
    first = FIRST_EFFECTS[:a] * ("first" in effects)
    effect = np.add.outer(SECOND_EFFECTS[:b] * ("second" in effects), first).ravel()
    effect[0] += INTERACTION * ("interaction" in effects)
    link = glm.family(study.family).link()
    rates = link.inverse(link.g(study.rate * rng.uniform(0.8, 1.2, 1)) + effect)
    exposure = 50 * np.ceil(rng.uniform(40, 110, a * b) / rates / 50)
    mu = exposure * rates
    # A little less than Poisson noise, so that a test seldom falls near its critical value.
    events = np.rint(rng.normal(mu, 0.75 * np.sqrt(mu)))
    return {
        "context": context,
        "family": study.family,
        "levels": [each[:k] for each, k in zip(study.factors.values(), (a, b), strict=True)],
        "events": events.astype(int).tolist(),
        "exposure": exposure.astype(int).tolist(),
    }


def dataset_of(numbers: Numbers) -> Dataset:
    study = STUDIES[numbers["context"]]
    (first, second), (rows, layers) = study.factors, numbers["levels"]
    columns = {
        first: rows * len(layers),
        second: [level for level in layers for _ in rows],
        study.events: numbers["events"],
        study.exposure: numbers["exposure"],
    }
    return Dataset(columns, study.formula(f"{first} + {second}"), study.family)


def fit_table(numbers: Numbers) -> glm.Fit:
    data = dataset_of(numbers)
    return glm.fit(data.formula, data.columns, data.family)


def table_values(numbers: Numbers) -> Numbers:
    """What the texts need to show the table as R code."""
    study = STUDIES[numbers["context"]]
    return numbers | {"study": study, "factors": list(study.factors)}
