"""The shape of the loss: its curvature, whether it is convex, and whether it has a minimum."""

from typing import NamedTuple

import numpy as np

import glm
from study.exercises.drawing import Rng, by_hand, drawn, pick, shuffled
from study.exercises.members import CONTEXTS, as_tex, minus, second_derivative, value_of
from study.exercises.model import Dataset, Numbers, Question
from study.marking.parts import ChoicePart, Earlier, FormulaPart, NumberPart, TablePart

# One observation's loss in terms of its mean, without the dispersion.
LOSSES = {
    "Gamma": "y/mu + log(mu)",
    "gaussian": "(y - mu)^2/2",
    "poisson": "mu - y log(mu)",
    "binomial": "-y log(mu) - (1 - y) log(1 - mu)",
    "inverse.gaussian": "y/(2 mu^2) - 1/mu",
}
MEANS = {
    "identity": "eta",
    "log": "e^eta",
    "inverse": "1/eta",
    "sqrt": "eta^2",
    "logit": "e^eta/(1 + e^eta)",
}


class Loss(NamedTuple):
    J: str
    slope: str
    curvature: str
    in_mu: str  # the second derivative with respect to mu, written with eta
    negative_if: str = ""  # in TeX; empty if the loss is convex


SHAPES = {
    ("Gamma", "log"): Loss(
        "y e^(-eta) + eta", "1 - y e^(-eta)", "y e^(-eta)", "2 y e^(-3 eta) - e^(-2 eta)"
    ),
    ("Gamma", "identity"): Loss(
        "y/eta + log(eta)", "1/eta - y/eta^2", "(2 y - eta)/eta^3", "", r"\eta>2y"
    ),
    ("Gamma", "inverse"): Loss("y eta - log(eta)", "y - 1/eta", "1/eta^2", "2 y eta^3 - eta^2"),
    ("gaussian", "log"): Loss(
        "(y - e^eta)^2/2", "e^(2 eta) - y e^eta", "2 e^(2 eta) - y e^eta", "1", r"y>2e^\eta"
    ),
    ("gaussian", "inverse"): Loss(
        "(y - 1/eta)^2/2", "y/eta^2 - 1/eta^3", "(3 - 2 y eta)/eta^4", "1", r"y\eta>3/2"
    ),
    ("poisson", "log"): Loss("e^eta - y eta", "e^eta - y", "e^eta", "y e^(-2 eta)"),
    ("poisson", "identity"): Loss("eta - y log(eta)", "1 - y/eta", "y/eta^2", ""),
    ("poisson", "sqrt"): Loss(
        "eta^2 - 2 y log(eta)", "2 eta - (2 y)/eta", "2 + (2 y)/eta^2", "y/eta^4"
    ),
    ("binomial", "logit"): Loss(
        "log(1 + e^eta) - y eta", "e^eta/(1 + e^eta) - y", "e^eta/(1 + e^eta)^2", ""
    ),
    ("inverse.gaussian", "log"): Loss(
        "(y e^(-2 eta))/2 - e^(-eta)",
        "e^(-eta) - y e^(-2 eta)",
        "2 y e^(-2 eta) - e^(-eta)",
        "3 y e^(-4 eta) - 2 e^(-3 eta)",
        r"e^\eta>2y",
    ),
}
# An inverse whose entries are rounded to four figures moves each coefficient by about this much.
STEP_TOLERANCES = (0.002, 0.0006)
# Data sets, and how many minima the loss has for each.
MINIMA = {
    "every_dummy": "many",
    "two_units": "many",
    "age_and_birth": "many",
    "no_claims": "no_minimum",
    "separated": "no_minimum",
    "all_lapsed": "no_minimum",
    "some_zeros": "one",
    "overlapping": "one",
}


def propose_outcomes(rng: Rng) -> Numbers | None:
    x = np.sort(rng.choice(10, pick(rng, (5, 6)), replace=False))
    y = rng.binomial(1, 0.2 + 0.07 * x)
    separated = np.count_nonzero(np.diff(y)) < 2
    if separated or x[y == 1].mean() <= x[y == 0].mean() + 1:
        return None
    context = pick(rng, ("motor", "lapse", "health"))
    return {"context": context, "family": "binomial", "x": x.tolist(), "y": y.tolist()}


def pose_curvature(numbers: Numbers) -> Question:
    data = Dataset({"x": numbers["x"], "y": numbers["y"]}, "y ~ x", "binomial")
    model = glm.fit(data.formula, data.columns, family=data.family)
    start = model.at(np.zeros(2))
    # These are multiples of a quarter: rounding clears the noise from a zero.
    gradient, H = -start.score.round(9), start.information.round(9)
    stepped, determinant = start.step(), H[0, 0] * H[1, 1] - H[0, 1] ** 2
    step = -np.linalg.solve(H, gradient).round(9)

    def own_determinant(own: Earlier) -> float:
        return float(own["H_00"] * own["H_11"] - own["H_01"] ** 2)

    def step_part(j: int) -> NumberPart:
        def route(own: Earlier) -> float:
            k = 1 - j
            top = own["H_01"] * own[f"g_{k}"] - own[f"H_{k}{k}"] * own[f"g_{j}"]
            return float(top / own["determinant"])

        slips = {"uphill": -step[j]}
        return NumberPart(f"step_{j}", 1, step[j], [route], slips, tolerance=STEP_TOLERANCES[j])

    slopes = [
        NumberPart(f"g_{j}", 1, value, slips={"score_for_gradient": -value} if value else {})
        for j, value in enumerate(gradient)
    ]
    curvatures = [
        NumberPart(
            f"H_{j}{k}",
            1,
            H[j, k],
            slips={"variance_left_out": 4 * H[j, k], "mean_for_variance": 2 * H[j, k]},
        )
        for j, k in ((0, 0), (0, 1), (1, 1))
    ]
    parts = [
        TablePart("gradient", 2, slopes),
        TablePart("hessian", 3, curvatures),
        NumberPart(
            "determinant",
            1,
            determinant,
            routes=[own_determinant],
            also_right=by_hand(lambda r: r(H[0, 0] * H[1, 1]) - r(H[0, 1] ** 2)),
        ),
        ChoicePart(
            "shape",
            1,
            "bowl",
            ("saddle", "bowl", "trough"),
            routes=[lambda own: ("trough", "bowl", "saddle")[int(np.sign(own["determinant"]))]],
        ),
        TablePart("step", 2, [step_part(0), step_part(1)]),
    ]
    # The saturated log-likelihood of 0/1 data is zero, so the loss is half the deviance.
    deviances = np.array([start.deviance, stepped.deviance, model.deviance])
    values = {
        "gradient": gradient,
        "hessian": H,
        "determinant": determinant,
        "step": step,
        "beta": model.coefficients,
        "losses": deviances / 2,
    }
    return Question(parts, numbers | values, dataset=data)


def propose_loss(rng: Rng) -> Numbers | None:
    family, link = pick(rng, list(SHAPES))
    y = int(rng.integers(2) if family == "binomial" else rng.integers(1, 7))
    eta = pick(rng, (0.4, 0.8, 1.2, 1.5, 2, 2.5, 3, 4) if link != "log" else (0.2, 0.5, 0.8, 1.5))
    value, without_y = (
        value_of(SHAPES[family, link].curvature, y=each, eta=eta) for each in (y, 0)
    )
    if abs(value) < max(0.005, abs(without_y) / 2):  # its terms nearly cancel
        return None
    return {
        "family": family,
        "link": link,
        "context": pick(rng, CONTEXTS[family]),
        "y": y,
        "eta": eta,
        "data": pick(rng, list(MINIMA)),
        "minima": shuffled(rng, ["one", "many", "no_minimum", "local"]),
    }


def pose_loss(numbers: Numbers) -> Question:
    family, link, y, eta = (numbers[key] for key in ("family", "link", "y", "eta"))
    loss = SHAPES[family, link]
    symbols = {
        "y": "unit" if family == "binomial" else "positive",
        "eta": "real" if link in ("log", "logit") else "positive",
    }
    value = value_of(loss.curvature, y=y, eta=eta)
    canonical = link == glm.family(family).link().name
    convex = "not_always" if loss.negative_if else "always"
    convex_slips = {"all_convex": "always"} if loss.negative_if else {}
    if not loss.negative_if and not canonical:
        convex_slips = {"only_canonical": "not_always"}
    curvature_slips = {"first_derivative": loss.slope, "lost_sign": minus(loss.curvature)}
    if loss.in_mu:
        curvature_slips["curvature_in_mu"] = loss.in_mu
    minima = MINIMA[numbers["data"]]
    minima_slips = {"false_minima": "local"} | ({} if minima == "one" else {"convex_is_one": "one"})
    J_slips = {}
    if link in ("log", "sqrt"):
        J_slips["link_for_inverse"] = LOSSES[family].replace("mu", f"({link}(eta))")
    parts = [
        FormulaPart("J", 1, loss.J, symbols, slips=J_slips),
        FormulaPart(
            "curvature",
            2,
            loss.curvature,
            symbols,
            routes=[lambda own: second_derivative(own["J"], "eta")],
            slips=curvature_slips,
        ),
        NumberPart(
            "value", 1, value, routes=[lambda own: value_of(own["curvature"], y=y, eta=eta)]
        ),
        ChoicePart(
            "convex",
            1,
            convex,
            ("always", "not_always"),
            routes=[lambda own: "not_always" if own["value"] < 0 else convex],
            slips=convex_slips,
        ),
        ChoicePart("minimum", 1, minima, numbers["minima"], slips=minima_slips),
    ]
    formulas = as_tex(
        loss=LOSSES[family], mean=MEANS[link], J=loss.J, slope=loss.slope, curvature=loss.curvature
    )
    values = {
        "value": value,
        "negative_if": loss.negative_if,
        "canonical": canonical,
        "minimum": minima,
    }
    return Question(parts, numbers | formulas | values)


GENERATORS = {
    "logistic-curvature": drawn(
        propose_outcomes,
        pose_curvature,
        first={
            "context": "motor",
            "family": "binomial",
            "x": [0, 2, 3, 4, 6, 8],
            "y": [0, 1, 0, 1, 0, 1],
        },
    ),
    "convex-or-not": drawn(propose_loss, pose_loss),
}
