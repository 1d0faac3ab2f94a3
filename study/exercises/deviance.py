"""Writing a deviance and evaluating it, for counts and for claim sizes."""

from math import log

import numpy as np

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import at_means
from study.exercises.members import value_of
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import other_than, sifted
from study.marking.parts import ChoicePart, Earlier, FormulaPart, NumberPart, TablePart

SYMBOLS = {"y": "positive", "mu": "positive"}
COUNT_CONTEXTS = ("home", "motor", "mortality", "health", "lapse")
SIZE_CONTEXTS = ("motor", "home", "health")


def _contribution(gap: str, **more_slips: str) -> FormulaPart:
    """One observation's d, which is twice `gap`."""
    slips = {"lost_two": gap, "sign_reversed": f"-2 ({gap})"} | more_slips
    return FormulaPart("contribution", 2, f"2 ({gap})", SYMBOLS, slips=slips)


def _own_total(own: Earlier, y: Floats, mu: Floats) -> float:
    """The learner's formula for d, added over the observations."""
    rows = zip(y, mu, strict=True)
    return sum(value_of(own["contribution"], y=each, mu=mean) for each, mean in rows)


def _own_at_zero(own: Earlier, mu: float) -> float:
    """The limit of the learner's formula for d. To get nothing there is a slip of its own."""
    return round(value_of(own["contribution"], y=1e-12, mu=mu), 6) or np.nan


def propose_zero_count(rng: Rng) -> Numbers | None:
    """A few years' counts y, one of them zero, and the means mu of a log-linear trend."""
    year = np.arange(1, pick(rng, [4, 5, 6]) + 1)
    trend = rng.uniform(1.2, 1.8) * np.exp(0.27 * year)
    y = np.maximum(rng.poisson(trend), 1)
    y[rng.integers(3)] = 0
    y = y[:: pick(rng, [1, -1])]
    mu = glm.fit("y ~ year", {"y": y, "year": year}, family="poisson").fitted.round(2)
    second, worst = np.sort(glm.family("poisson").unit_deviance(y, mu))[-2:]
    if mu.min() < 0.7 or np.abs(y - mu).min() < 0.1 or worst - second < 0.25:
        return None
    return {
        "context": pick(rng, COUNT_CONTEXTS),
        "family": "poisson",
        "y": y.tolist(),
        "mu": mu.tolist(),
    }


def pose_zero_count(numbers: Numbers) -> Question:
    y, mu = np.array(numbers["y"]), np.array(numbers["mu"])
    d = glm.family("poisson").unit_deviance(y, mu)
    zero, log_terms, D = int(y.argmin()), d / 2 + y - mu, d.sum()
    years = [f"year_{i + 1}" for i in range(len(y))]
    worst = years[d.argmax()]
    zero_slips = {"zero_skipped": 0, "lost_two": mu[zero], "sign_reversed": -d[zero]}
    slips = {
        "zero_skipped": D - d[zero],
        "lost_two": D / 2,
        "sign_reversed": -D,
        "base_ten": 2 * (log_terms / log(10) - y + mu).sum(),
        "pearson_for_deviance": (
            at_means(numbers["y"], numbers["mu"]).pearson_residuals ** 2
        ).sum(),
    }
    parts = [
        FormulaPart(
            "saturated",
            1,
            "y log(y) - y",
            SYMBOLS,
            also_right=["y log(y) - y - log(y!)"],
            slips={"not_saturated": "y log(mu) - mu", "saturated_is_zero": "0"},
        ),
        _contribution("y log(y/mu) - (y - mu)", shortened="2 y log(y/mu)"),
        NumberPart("zero", 1, d[zero], [lambda own: _own_at_zero(own, mu[zero])], zero_slips),
        sifted(
            NumberPart(
                "deviance",
                2,
                D,
                routes=[
                    lambda own: D - d[zero] + own["zero"],
                    lambda own: _own_total(own, y[y > 0], mu[y > 0]) + own["zero"],
                ],
                also_right=[2 * log_terms.sum()],
                slips=slips,
                tolerance=0.001 * y.sum(),
            )
        ),
        ChoicePart(
            "worst",
            1,
            worst,
            years,
            slips=other_than(worst, {"raw_miss": years[np.abs(y - mu).argmax()]}),
        ),
    ]
    columns = {"year": list(range(1, len(y) + 1)), "y": numbers["y"]}
    values = {"d": d, "log_terms": log_terms, "zero": zero, "deviance": D}
    return Question(parts, numbers | values, dataset=Dataset(columns, "y ~ year", "poisson"))


def propose_claim_sizes(rng: Rng) -> Numbers | None:
    """A few claims of each of two kinds, with round averages. No amount is its group's average."""
    shape, groups = int(rng.integers(2, 6)), []
    for mean, size in zip((9.0, 22.0), pick(rng, [(3, 3), (2, 3), (3, 2), (2, 4)]), strict=True):
        hundreds = np.sort(1 + rng.gamma(shape, mean / shape, size).round()).astype(int)
        hundreds[-1] += -hundreds.sum() % size
        if len({*hundreds, hundreds.mean()}) <= size or hundreds[-1] < 1.6 * hundreds[0]:
            return None
        groups.append((100 * hundreds).tolist())
    context = pick(rng, SIZE_CONTEXTS)
    return {"context": context, "family": "Gamma", "groups": groups, "shape": shape}


def pose_claim_sizes(numbers: Numbers) -> Question:
    groups, shape = numbers["groups"], numbers["shape"]
    sizes = [len(group) for group in groups]
    y, means = np.concatenate(groups), [float(np.mean(group)) for group in groups]

    def contributions(means: list[float]) -> Floats:
        return glm.family("Gamma").unit_deviance(y, np.repeat(means, sizes))

    mu, d = np.repeat(means, sizes), contributions(means)
    D = d.sum()
    cells = [
        sifted(NumberPart(f"mean_{k}", 1, mean, slips={"one_mean": y.mean()}))
        for k, mean in enumerate(means)
    ]
    slips = {
        "lost_two": D / 2,
        "sign_reversed": -D,
        "base_ten": D / log(10),
        "scaled_too_soon": shape * D,
        "one_mean": contributions([y.mean()] * 2).sum(),
    }
    gap = "(y - mu)/mu - log(y/mu)"
    parts = [
        TablePart("means", 1, cells),
        _contribution(gap, shortened="2 log(mu/y)", scaled_too_soon=f"{2 * shape} ({gap})"),
        sifted(
            NumberPart(
                "deviance",
                2,
                D,
                routes=[
                    lambda own: contributions([own["mean_0"], own["mean_1"]]).sum(),
                    lambda own: _own_total(own, y, mu),
                ],
                slips=slips,
                tolerance=0.003,
            )
        ),
        sifted(
            NumberPart(
                "scaled",
                1,
                shape * D,
                routes=[lambda own: shape * own["deviance"]],
                slips={"times_phi": D / shape, "not_scaled": D},
                tolerance=0.003 * shape,
            )
        ),
    ]
    columns = {"kind": np.repeat(["first", "second"], sizes).tolist(), "y": y.tolist()}
    values = {"y": y, "mu": mu, "d": d, "deviance": D}
    return Question(parts, numbers | values, dataset=Dataset(columns, "y ~ kind", "Gamma", "log"))


GENERATORS = {
    "deviance-with-zero-count": drawn(
        propose_zero_count,
        pose_zero_count,
        first={"context": "home", "family": "poisson"}
        | {"y": [1, 0, 7, 3, 4], "mu": [1.46, 1.99, 2.73, 3.73, 5.09]},
    ),
    "gamma-scaled-deviance": drawn(
        propose_claim_sizes,
        pose_claim_sizes,
        first={"context": "motor", "family": "Gamma", "shape": 5}
        | {"groups": [[300, 700, 800], [900, 2600, 4600]]},
    ),
}
