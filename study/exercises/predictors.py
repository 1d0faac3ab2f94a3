"""The linear predictor: counting its parameters, and turning it into a mean."""

from itertools import product

import numpy as np

import glm
from study.exercises.model import Generator, Numbers, Question

FORMULAE = ("A + B", "A*B", "A*x + B", "A + x + I(x^2)", "A*B + B*C", "A*B*C")


def draw_levels(seed: int) -> Numbers:
    """How many levels each factor has."""
    if seed == 0:
        return {"A": 3, "B": 4, "C": 2}
    rng = np.random.default_rng(seed)
    return dict(zip("ABC", rng.integers([3, 3, 2], [7, 8, 4]).tolist(), strict=True))


def pose_parameter_count(numbers: Numbers) -> Question:
    levels = [[f"level {i}" for i in range(numbers[factor])] for factor in "ABC"]
    # Every cell at three values of x, so that no term, not even the square, is aliased.
    rows = list(product(*levels, (1, 2, 3)))
    data = dict(zip("ABCx", zip(*rows, strict=True), strict=True)) | {"y": (1,) * len(rows)}
    fits = {formula: glm.fit(f"y ~ {formula}", data, family="poisson") for formula in FORMULAE}
    terms = {
        formula: [len(block.names) for block in fit.model.design.blocks]
        for formula, fit in fits.items()
    }
    p = {formula: fit.rank for formula, fit in fits.items()}
    return Question([], {**numbers, "terms": terms, "p": p})


def draw_age_by_area(seed: int) -> Numbers:
    """The coefficients of age*area, and the age and months of cover of one urban driver."""
    if seed == 0:
        return {"beta": [-1.85, -0.018, 0.92, -0.012], "age": 30, "months": 6}
    rng = np.random.default_rng(seed)
    beta = rng.integers([-2100, -22, 800, -12], [-1600, -9, 1100, -4]) / 1000
    age, months = rng.integers(21, 61), rng.choice([3, 6, 9])
    return {"beta": beta.tolist(), "age": int(age), "months": int(months)}


def pose_interaction_mean(numbers: Numbers) -> Question:
    beta, age = np.array(numbers["beta"]), numbers["age"]
    poisson = glm.family("poisson")
    mean_of = poisson.link().inverse
    eta = beta @ [1, age, 1, age]
    rate = np.round(mean_of(eta), 4)
    years = numbers["months"] / 12
    mu = years * rate
    urban_effect = beta[2:] @ [1, age]
    values = {
        "eta": eta,
        "rate": rate,
        "years": years,
        "mu": mu,
        "no_claim": np.exp(poisson.log_likelihood(np.zeros(()), mu)),
        "urban_effect": urban_effect,
        "relativity": mean_of(urban_effect),
    }
    return Question([], numbers | values)


def draw_settlement_times(seed: int) -> Numbers:
    """The coefficients of size + disputed for 1/mu, and one claim's size in thousands."""
    if seed == 0:
        return {"beta": [0.05, -0.0012, -0.015], "size": 10}
    rng = np.random.default_rng(seed)
    beta = rng.integers([48, -14, -18], [66, -7, -9]) / [1000, 10000, 1000]
    return {"beta": beta.tolist(), "size": int(rng.integers(4, 16))}


def pose_inverse_link_mean(numbers: Numbers) -> Question:
    beta, size = np.array(numbers["beta"]), numbers["size"]
    eta = np.array([[1, size, 0], [1, size, 1]]) @ beta
    values = {
        "eta": eta,
        "mu": glm.family("exponential").link("inverse").inverse(eta),
        "breaking_size": -(beta[0] + beta[2]) / beta[1],
    }
    return Question([], numbers | values)


GENERATORS = {
    "parameter-count": Generator(draw_levels, pose_parameter_count),
    "interaction-mean": Generator(draw_age_by_area, pose_interaction_mean),
    "inverse-link-mean": Generator(draw_settlement_times, pose_inverse_link_mean),
}
