"""Maximum likelihood on a calculator: balance, one IRLS step, and estimates with a closed form."""

import numpy as np

import glm
from study.exercises.model import Generator, Numbers, Question

CELLS = {"age": ["Young", "Young", "Older", "Older"], "area": ["Urban", "Rural"] * 2}
YEARS = np.arange(4)
# Dividing by any of these leaves a short exact decimal.
SUMS_INSURED = (1, 1.25, 2, 2.5, 4, 5)


def draw_cells(seed: int) -> Numbers:
    """Claims N and exposures E, in the order of CELLS."""
    rng = np.random.default_rng(seed)
    while True:
        exposure = 50 * rng.integers([4, 3, 10, 8], [10, 8, 24, 20])
        claims = rng.poisson(exposure * np.array([0.19, 0.13, 0.09, 0.06]))
        numbers = {"N": claims.tolist(), "E": exposure.tolist()}
        if 1 < abs(_fit_cells(numbers).fitted[0] - claims[0]) < 5:
            return numbers


def pose_balance(numbers: Numbers) -> Question:
    return Question([], numbers | {"fitted": _fit_cells(numbers).fitted})


def _fit_cells(numbers: Numbers) -> glm.Fit:
    return glm.fit("N ~ age + area + offset(log(E))", CELLS | numbers, family="poisson")


def draw_trend(seed: int) -> Numbers:
    """A rising count of claims y in each of YEARS."""
    if seed == 0:
        return {"y": [8, 14, 17, 29]}
    rng = np.random.default_rng(seed)
    while True:
        claims = rng.poisson(rng.uniform(6, 14) * np.exp(rng.uniform(0.25, 0.5) * YEARS))
        if claims[0] >= 4 and np.diff(claims).min() > 0:
            return {"y": claims.tolist()}


def fit_trend(numbers: Numbers) -> glm.Fit:
    return glm.fit("y ~ x", {"x": YEARS, "y": numbers["y"]}, family="poisson")


def pose_irls_step(numbers: Numbers) -> Question:
    model = fit_trend(numbers)
    # Far enough from the maximum for the step to show, and near enough for it to do well.
    start = model.coefficients.round(1) + np.array([-0.1, 0.1])
    before = model.at(start)
    rounded = model.at(means=before.mu.round(3))
    W, z = rounded.working_weights, (before.eta + rounded.working_residuals).round(4)
    step = glm.fit("z ~ x", {"x": YEARS, "z": z, "W": W}, weights="W").coefficients
    values = {
        "x": YEARS,
        "start": start,
        "before": before,
        "W": W,
        "z": z,
        "step": step,
        "after": model.at(step),
        "model": model,
    }
    return Question([], numbers | values)


def draw_two_groups(seed: int) -> Numbers:
    """Claim sizes in thousands. Five and four of them keep both means exact to three places."""
    rng = np.random.default_rng(seed)
    while True:
        cars, vans = rng.exponential(1.8, 5).round(1), rng.exponential(3.0, 4).round(1)
        if min(*cars, *vans) >= 0.3 and 0.2 < abs(np.log(vans.mean() / cars.mean())) < 0.9:
            link = "inverse" if seed % 2 else "log"
            return {"cars": cars.tolist(), "vans": vans.tolist(), "link": link}


def pose_group_means(numbers: Numbers) -> Question:
    cars, vans = numbers["cars"], numbers["vans"]
    data = {"y": cars + vans, "x": [0] * len(cars) + [1] * len(vans)}
    model = glm.fit("y ~ x", data, family="exponential", link=numbers["link"])
    return Question([], numbers | {"means": model.fitted[[0, -1]], "beta": model.coefficients})


def draw_proportional(seed: int) -> Numbers:
    """Claim counts against the size of a fleet, or claim sizes against the sum insured."""
    rng = np.random.default_rng(seed)
    while True:
        if seed % 2:
            family, x = "exponential", np.sort(rng.choice(SUMS_INSURED, 5, replace=False))
            y = rng.exponential(2.5 * x).round(1)
        else:
            family, x = "poisson", np.sort(rng.choice(np.arange(20, 130, 5), 5, replace=False))
            y = rng.poisson(rng.uniform(0.1, 0.25) * x)
        if y.min() >= 1:
            return {"family": family, "x": x.tolist(), "y": y.tolist()}


def pose_proportional(numbers: Numbers) -> Question:
    x, y = np.array(numbers["x"]), np.array(numbers["y"])
    model = glm.fit("y ~ x - 1", {"x": x, "y": y}, family=numbers["family"], link="identity")
    values = {"x": x, "y": y, "beta": model.coefficients[0], "se": model.standard_errors[0]}
    return Question([], numbers | values)


GENERATORS = {
    "balanced-cells": Generator(draw_cells, pose_balance),
    "one-irls-step": Generator(draw_trend, pose_irls_step),
    "group-means-by-hand": Generator(draw_two_groups, pose_group_means),
    "proportional-mean": Generator(draw_proportional, pose_proportional),
}
