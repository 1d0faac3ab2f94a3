"""The questions of the closing self-test. Seed 0 of each is the one that §10 asks."""

from itertools import count
from math import exp, log

import numpy as np

import glm
from study.exercises.comparing import critical_value, decision, draw_drop
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import chi_square_test
from study.exercises.frequency import CONTEXTS
from study.exercises.members import value_of
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.traps_of_tests import KNOWN_DISPERSION
from study.exercises.verdicts import count_part
from study.marking.parts import ChoicePart, Earlier, ExplainPart, FormulaPart, NumberPart

AVERAGES = [
    *((context, "binomial") for context in ("lapse", "mortality", "health")),
    *((context, family) for context in CONTEXTS for family in ("poisson", "exponential")),
]
# For the average of n observations: the family's form, what follows from b, and two slips.
PIECES = {
    "binomial": {
        "theta": "log(mu/(1 - mu))",
        "b": "log(1 + e^theta)",
        "c": "log(choose(n, n y))",
        "mean": "e^theta/(1 + e^theta)",
        "V": "mu (1 - mu)",
        "b_in_mu": "-log(1 - mu)",
        "V_in_theta": "e^theta/(1 + e^theta)^2",
    },
    "poisson": {
        "theta": "log(mu)",
        "b": "e^theta",
        "c": "n y log(n) - log((n y)!)",
        "mean": "e^theta",
        "V": "mu",
        "b_in_mu": "mu",
        "V_in_theta": "e^theta",
    },
    "exponential": {
        "theta": "-1/mu",
        "b": "-log(-theta)",
        "c": "n log(n) + (n - 1) log(y) - log(Gamma(n))",
        "mean": "-1/theta",
        "V": "mu^2",
        "b_in_mu": "log(mu)",
        "V_in_theta": "1/theta^2",
    },
}


def propose_average(rng: Rng) -> Numbers:
    return dict(zip(("context", "family"), pick(rng, AVERAGES), strict=True))


def pose_average(numbers: Numbers) -> Question:
    family = numbers["family"]
    theta, b, c, mean, V, b_in_mu, V_in_theta = PIECES[family].values()
    support = "unit" if family == "binomial" else "positive"
    mu, n = {"mu": support}, {"n": "count"}
    natural = {"theta": "negative" if family == "exponential" else "real"}
    parts = [
        FormulaPart(
            "theta", 1, theta, mu, slips={"lost_sign": f"-({theta})", "named_parameter": "mu"}
        ),
        FormulaPart(
            "b",
            2,
            b,
            natural | n,
            slips={"lost_sign": f"-({b})", "weight_twice": f"n ({b})", "b_in_mu": b_in_mu},
        ),
        FormulaPart("a", 1, "1/n", n, slips={"a_inverted": "n"}),
        FormulaPart(
            "c",
            1,
            c,
            {"y": support} | n,
            slips={"lost_sign": f"-({c})", "c_not_logged": f"exp({c})"},
        ),
        FormulaPart(
            "mean",
            1,
            mean,
            natural | n,
            slips={"lost_sign": f"-({mean})", "total_for_average": f"n ({mean})"},
        ),
        FormulaPart("V", 1, V, mu | n, slips={"a_inside": f"({V})/n", "V_in_theta": V_in_theta}),
    ]
    return Question(parts, numbers)


def propose_offset(rng: Rng) -> Numbers:
    """`cover` is one policy's time in force, in the `unit` in which the data record it."""
    context, unit = pick(rng, CONTEXTS), pick(rng, ["years", "months"])
    rate = rng.uniform(0.05, 0.15)
    return {"context": context, "family": "poisson", "unit": unit} | {
        "beta": [round(log(rate), 2), round(rng.uniform(0.2, 0.6), 2)],
        "cover": pick(rng, [0.25, 0.5, 0.75, 2.5] if unit == "years" else [3, 4, 8, 9, 18]),
        "pieces": pick(rng, [2, 3, 4, 6, 12]),
        "power": pick(rng, [0.6, 0.7, 0.8, 0.9, 1.2]),
    }


def pose_offset(numbers: Numbers) -> Question:
    in_years = numbers["unit"] == "years"
    exposure, years = ("t", numbers["cover"]) if in_years else ("t/12", numbers["cover"] / 12)
    linear, rate = "beta_0 + beta_1 x", exp(sum(numbers["beta"]))
    pieces, power = numbers["pieces"], numbers["power"]
    slips = {"no_offset": linear, "offset_not_logged": f"{exposure} + {linear}"}
    working = {"no_offset": rate, "offset_not_logged": rate * exp(years)}
    if not in_years:
        slips["wrong_unit"], working["wrong_unit"] = f"log(t) + {linear}", rate * numbers["cover"]
    symbols = {"t": "positive", "beta_0": "real", "beta_1": "real", "x": "real"}
    parts = [
        ExplainPart("why", 3, ["known_coefficient", "log_exposure", "proportional"]),
        FormulaPart("predictor", 2, f"log({exposure}) + {linear}", symbols, slips=slips),
        sifted(NumberPart("expected", 1, years * rate, slips=working)),
        NumberPart(
            "split",
            1,
            pieces ** (1 - power),
            slips={"one_piece": pieces**-power, "coefficient_ignored": 1},
        ),
    ]
    return Question(parts, numbers | {"years": years, "expected": years * rate})


def propose_three_factors(rng: Rng) -> Numbers:
    """The deviances without and with three factors, in data with a few rows for every cell."""
    context, levels = pick(rng, list(KNOWN_DISPERSION)), rng.integers(2, 6, 3)
    larger = int(levels.prod()) * 3 * rng.uniform(0.9, 1.15)
    drop = draw_drop(rng, int(levels.sum()) - 3, bool(rng.random() < 0.5))
    return {"context": context, "family": KNOWN_DISPERSION[context]} | {
        "order": draw_order(rng),
        "levels": levels.tolist(),
        "deviances": [round(larger + drop, 1), round(larger, 1)],
    }


def pose_three_factors(numbers: Numbers) -> Question:
    (smaller, larger), levels = numbers["deviances"], sum(numbers["levels"])
    test = chi_square_test(smaller - larger, levels - 3)
    too_many = next(df for df in count(1) if not chi_square_test(test.statistic, df).rejects)
    slips = {"deviance_for_drop": larger, "deviance_doubled": 2 * test.statistic}
    miscounts = {"terms_for_df": 3, "levels_for_df": levels, "all_parameters": test.df + 1}
    parts = [
        sifted(NumberPart("drop", 1, test.statistic, slips=slips)),
        count_part("df", 2, test.df, **miscounts),
        critical_value(test),
        decision(test, "drop"),
        ChoicePart(
            "meaning",
            1,
            "at_least_one",
            in_order(numbers, ["at_least_one", "all_three", "good_fit", "no_interaction"]),
            slips={"each_term_assumed": "all_three"},
        ),
    ]
    values = {"test": test, "lost": chi_square_test(test.statistic, too_many)}
    return Question(parts, numbers | values)


def propose_links(rng: Rng) -> Numbers:
    """Two fits that agree at x = 1 and x = 6, and an x past the pole of the inverse link."""
    low, growth = rng.uniform(1.2, 3), rng.uniform(1.7, 2.4)
    means = np.array([low, low * growth])
    inverse, logged = (
        np.polyfit([1, 6], glm.LINKS[link].g(means), 1)[::-1].round(3).tolist()
        for link in ("inverse", "log")
    )
    return {"context": pick(rng, CONTEXTS), "family": "Gamma"} | {
        "inverse": inverse,
        "logged": logged,
        "x": int(-inverse[0] / inverse[1]) + int(rng.integers(2, 5)),
    }


def pose_links(numbers: Numbers) -> Question:
    (a, b), x = numbers["inverse"], numbers["x"]
    eta, log_eta = a + b * x, numbers["logged"][0] + numbers["logged"][1] * x
    slope = numbers["logged"][1]
    parts = [
        ExplainPart("reasons", 2, ["positive", "multiplicative"]),
        NumberPart(
            "inverse_mean",
            1,
            1 / eta,
            slips={"eta_reported": eta, "wrong_inverse": exp(eta), "sign_dropped": -1 / eta},
        ),
        NumberPart("pole", 1, -a / b, slips={"lost_sign": a / b}),
        NumberPart("log_mean", 1, exp(log_eta), slips={"eta_reported": log_eta}),
        NumberPart("relativity", 1, exp(slope), slips={"link_scale": slope}),
    ]
    return Question(parts, numbers | {"eta": eta, "log_eta": log_eta, "pole": -a / b})


def propose_normal(rng: Rng) -> Numbers:
    """Four responses y with fitted means mu. If they are averages, w holds their weights."""
    link, variance = pick(rng, ["identity", "identity", "log"]), pick(rng, [3, 4, 5, 9])
    w = rng.integers(2, 7, 4).tolist() if rng.random() < 0.5 else None
    x = np.arange(1, 5)
    y = rng.normal(
        rng.uniform(20, 40) + rng.uniform(2, 6) * x, np.sqrt(variance / np.array(w or 1))
    )
    numbers = {"context": pick(rng, CONTEXTS), "family": "gaussian", "link": link}
    return numbers | {"variance": variance, "w": w, "y": y.round(1).tolist()}


def pose_normal(numbers: Numbers) -> Question:
    y, weights, variance = np.array(numbers["y"]), numbers["w"], numbers["variance"]
    columns = {"x": [1, 2, 3, 4], "y": numbers["y"]} | ({"w": weights} if weights else {})
    data = Dataset(columns, "y ~ x", "gaussian", numbers["link"], "w" if weights else None)
    model = glm.fit(data.formula, columns, data.family, data.link, data.weights)
    mu = model.fitted.round(1)
    squares = model.family.unit_deviance(y, mu)
    deviance = float(squares @ (weights or np.ones(4)))
    w = "w" if weights else "1"
    symbols = {"y": "real", "mu": "real", "sigma": "positive"}
    symbols |= {"w": "positive"} if weights else {}
    constant, scaled = f"-log(2 pi sigma^2/{w})/2", f"{w} (y - mu)^2/sigma^2"
    slips = {
        "scaled_too_soon": deviance / variance,
        "squares_doubled": 2 * deviance,
        "lost_two": deviance / 2,
    }

    def by_own_formula(own: Earlier) -> float:
        rows = zip(y, mu, weights or [1] * 4, strict=True)
        return sum(
            value_of(own["unscaled"], y=a, mu=b, w=c, sigma=variance**0.5) for a, b, c in rows
        )

    parts = [
        FormulaPart("saturated", 1, constant, symbols, slips={"saturated_zero": "0"}),
        FormulaPart(
            "scaled",
            2,
            scaled,
            symbols,
            slips={
                "lost_two": f"{scaled}/2",
                "lost_sign": f"-{scaled}",
                "not_scaled": f"{w} (y - mu)^2",
            },
        ),
        FormulaPart(
            "unscaled",
            1,
            f"{w} (y - mu)^2",
            symbols,
            routes=[lambda own: f"sigma^2 {own['scaled']}"],
            slips={"scaled_too_soon": scaled},
        ),
        NumberPart(
            "deviance",
            2,
            deviance,
            routes=[by_own_formula],
            slips=slips | ({"no_weights": squares.sum()} if weights else {}),
        ),
        NumberPart(
            "scaled_deviance",
            1,
            deviance / variance,
            routes=[lambda own: own["deviance"] / variance],
            slips={"times_phi": deviance * variance, "not_scaled": deviance},
        ),
    ]
    return Question(parts, numbers | {"mu": mu, "deviance": deviance}, dataset=data)


GENERATORS = {
    "average-in-family-form": drawn(
        propose_average, pose_average, first={"context": "lapse", "family": "binomial"}
    ),
    "explaining-an-offset": drawn(
        propose_offset,
        pose_offset,
        first={"context": "motor", "family": "poisson", "unit": "years", "beta": [-2.5, 0.4]}
        | {"cover": 0.5, "pieces": 2, "power": 0.8},
    ),
    "three-factor-test": drawn(
        propose_three_factors,
        pose_three_factors,
        first={"context": "motor", "family": "poisson"}
        | {"levels": [2, 2, 2], "deviances": [142.0, 128.5], "order": 0},
    ),
    "link-for-claim-sizes": drawn(propose_links, pose_links),
    "normal-deviance-as-squares": drawn(
        propose_normal,
        pose_normal,
        first={"context": "motor", "family": "gaussian", "link": "identity", "variance": 4}
        | {"w": None, "y": [21.0, 27.0, 26.0, 34.0]},
    ),
}
