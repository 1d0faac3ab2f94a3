"""Outcomes that are classes: the sigmoid, the softmax, and the curvature of a logistic fit."""

import numpy as np

import glm
from study.exercises.model import Generator, Numbers, Question

FURTHER_RISE = 5  # percentage points


def draw_lapse_curve(seed: int) -> Numbers:
    """The coefficients of a lapse model, and a rise in premium, in per cent."""
    rng = np.random.default_rng(seed)
    beta = [int(rng.integers(-28, -15)) / 10, int(rng.integers(7, 14)) / 100]
    return {"beta": beta, "rise": int(rng.integers(3, 13))}


def pose_sigmoid(numbers: Numbers) -> Question:
    intercept, slope = numbers["beta"]
    x = numbers["rise"] + np.array([0, FURTHER_RISE])
    eta = intercept + slope * x
    values = {
        "x": x,
        "further": FURTHER_RISE,
        "eta": eta,
        "mu": glm.LINKS["logit"].inverse(eta),
        "odds_ratio": np.exp(FURTHER_RISE * slope),
        "boundary": -intercept / slope,
    }
    return Question([], numbers | values)


def draw_renewals(seed: int) -> Numbers:
    """How many of 200 leave, reduce cover and renew, and what a discount adds to the two logits."""
    if seed == 0:
        return {"counts": [40, 60, 100], "shift": [0.2, 0.7]}
    rng = np.random.default_rng(seed)
    leave, reduce = (2 * rng.choice(np.arange(10, 31), 2, replace=False)).tolist()
    shift = rng.integers([1, 5], [4, 10]) / 10
    return {"counts": [leave, reduce, 200 - leave - reduce], "shift": shift.tolist()}


def pose_softmax(numbers: Numbers) -> Question:
    data = {"outcome": ["leave", "reduce", "renew"], "count": numbers["counts"]}
    model = glm.fit("outcome ~ 1", data, family="multinomial", weights="count")
    logits = model.coefficients[:, 0].round(3)
    shifted = logits + numbers["shift"]
    values = {
        "shares": model.fitted[0],
        "logits": logits,
        "shifted": shifted,
        "terms": np.exp(shifted),
        "probabilities": model.link.inverse(shifted),
    }
    return Question([], numbers | values)


def draw_outcomes(seed: int) -> Numbers:
    """Six policies' penalty points x, and whether each claimed."""
    rng = np.random.default_rng(seed)
    while True:
        x = np.sort(rng.choice(10, 6, replace=False))
        y = rng.binomial(1, 0.2 + 0.07 * x)
        separated = np.count_nonzero(np.diff(y)) < 2
        if not separated and x[y == 1].mean() > x[y == 0].mean() + 1:
            return {"x": x.tolist(), "y": y.tolist()}


def pose_curvature(numbers: Numbers) -> Question:
    model = glm.fit("y ~ x", numbers, family="binomial")
    start = model.at(np.zeros(2))
    after, hessian = start.step(), start.information
    # The saturated log-likelihood of 0/1 data is zero, so the loss is half the deviance.
    deviances = np.array([start.deviance, after.deviance, model.deviance])
    values = {
        "gradient": -start.score,
        "hessian": hessian,
        "determinant": np.linalg.det(hessian),
        "step": after.coefficients,
        "beta": model.coefficients,
        "losses": deviances / 2,
    }
    return Question([], numbers | values)


GENERATORS = {
    "sigmoid-lapse": Generator(draw_lapse_curve, pose_sigmoid),
    "logits-and-softmax": Generator(draw_renewals, pose_softmax),
    "logistic-curvature": Generator(draw_outcomes, pose_curvature),
}
