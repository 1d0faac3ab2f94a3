"""Plots to diagnose: the residuals of real fits to data that suit the model, and that do not."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order
from study.marking.parts import ChoicePart, ExplainPart
from study.typeset.charts import Axis, Dots, Line, Panel, level

BLOCK = 10
MONTHS = 36
CONTEXTS = {
    "gaussian": ["motor", "home", "health"],
    "Gamma": ["motor", "home", "health"],
    "exponential": ["motor", "home", "health"],
    "poisson": ["motor", "health", "mortality"],
    "binomial": ["lapse", "mortality"],
}
LINKS = {"gaussian": "identity", "binomial": "logit"}  # any other family's is the log
# Each pattern, with the families that may be fitted to show it.
PATTERNS = {
    "even": ["Gamma", "poisson"],
    "curve": ["Gamma", "poisson"],
    "widening": ["gaussian"],
    "narrowing": ["Gamma"],
    "trend": ["Gamma"],
    "outlier": ["Gamma", "poisson"],
    "wide": ["poisson"],
    "stripes": ["binomial"],
}
# The mistaken remedy that each pattern invites, and the remedies that could fairly be argued.
TEMPTING = {
    "even": ("noise_read_as_pattern", "curve"),
    "curve": ("curve_blamed_on_variance", "widening"),
    "widening": ("funnel_blamed_on_link", "curve"),
    "narrowing": ("funnel_blamed_on_link", "curve"),
    "trend": ("second_plot_ignored", "even"),
    "outlier": ("outlier_blamed_on_variance", "wide"),
    "wide": ("scale_ignored", "even"),
    "stripes": ("stripes_read_as_misfit", "curve"),
}
ARGUABLE = {
    "wide": ["widening"],
    "stripes": ["even"],
    "widening": ["wide"],
    "narrowing": ["outlier"],
    "curve": ["wide", "narrowing", "outlier"],
}


class Scenario(NamedTuple):
    family: str
    residual: str
    errors: str
    shape: str
    verdict: str


SCENARIOS = (
    Scenario("gaussian", "deviance", "normal", "straight", "consistent"),
    Scenario("gaussian", "pearson", "normal", "straight", "consistent"),
    Scenario("gaussian", "deviance", "right", "right", "misfit"),
    Scenario("gaussian", "pearson", "right", "right", "misfit"),
    Scenario("gaussian", "deviance", "left", "left", "misfit"),
    Scenario("gaussian", "pearson", "heavy", "heavy", "misfit"),
    Scenario("Gamma", "deviance", "gamma", "straight", "consistent"),
    Scenario("Gamma", "deviance", "pareto", "right", "misfit"),
    Scenario("Gamma", "pearson", "gamma", "right", "expected"),
    Scenario("exponential", "pearson", "exponential", "right", "expected"),
)


def _fit(numbers: Numbers) -> tuple[glm.Fit, Dataset]:
    columns: Numbers = {name: numbers[name] for name in ("x", "month", "y") if name in numbers}
    family, link = numbers["family"], LINKS.get(numbers["family"], "log")
    return glm.fit("y ~ x", columns, family, link), Dataset(columns, "y ~ x", family, link)


def _scaled(fit: glm.Fit, residual: str = "deviance") -> Floats:
    residuals = fit.pearson_residuals if residual == "pearson" else fit.deviance_residuals
    return np.asarray(residuals / np.sqrt(fit.dispersion))


def _even_shares(rng: Rng, n: int) -> Floats:
    """Uniform numbers in which every run of BLOCK covers the range, so chance makes no pattern."""
    ranks = rng.permuted(np.tile(np.arange(BLOCK), (n // BLOCK, 1)), axis=1).ravel()
    return np.asarray(np.clip((ranks + rng.random(n)) / BLOCK, 0.012, 0.988))


def _responses(rng: Rng, pattern: str, family: str, along: Floats, month: Floats) -> Floats:
    """Counts, amounts in pounds or outcomes, at points `along` the range from zero to one."""
    shares = _even_shares(rng, len(along))
    if family == "binomial":
        return np.asarray(shares < glm.LINKS["logit"].inverse(3 * along - 2.2), dtype=float)
    mean = 1 + 9 * along if family == "gaussian" else 5**along
    mean *= rng.uniform(25, 40) if family == "poisson" else rng.uniform(500, 900)
    if pattern == "curve":
        bend = pick(rng, [-1, 1]) * (1.7 if family == "poisson" else 3.2)
        mean *= np.exp(bend * (along - 0.5) ** 2)
    if pattern == "trend":
        mean *= np.exp(0.6 * (month / MONTHS - 0.5))
    variance = mean * (9 if pattern == "wide" else 1) if family == "poisson" else (mean / 8) ** 2
    if pattern == "narrowing":
        variance = np.full_like(mean, (mean[0] / 4) ** 2)
    shape = mean**2 / variance
    y = mean * gammaincinv(shape, shares) / shape
    if pattern == "outlier":
        odd = rng.integers(len(y) // 4, 3 * len(y) // 4)
        y[odd] = mean[odd] + 9 * np.sqrt(variance[odd])
    return np.asarray(y.round())


def propose_pattern(rng: Rng) -> Numbers:
    pattern, n = pick(rng, list(PATTERNS)), BLOCK * int(rng.integers(12, 17))
    family = pick(rng, PATTERNS[pattern])
    along = np.linspace(0, 1, n)
    if family not in LINKS:
        along = np.log1p(4 * along) / np.log(5)  # so that the fitted means are evenly spread
    month = np.ceil(MONTHS * _even_shares(rng, n))
    certain = [pattern, TEMPTING[pattern][1]]
    unfit = [*certain, *ARGUABLE.get(pattern, [])]
    others = shuffled(rng, [name for name in PATTERNS if name not in unfit])[:3]
    return {
        "context": pick(rng, CONTEXTS[family]),
        "family": family,
        "pattern": pattern,
        "x": (10 * along).round(2).tolist(),
        "month": month.tolist(),
        "y": _responses(rng, pattern, family, along, month).tolist(),
        "options": [*certain, *others],
        "order": draw_order(rng),
    }


def _slices(x: Floats, residuals: Floats) -> list[list[float]]:
    """The lowest, middle and highest residual in each fifth of a plot, to read out in its place."""
    fifths = np.array_split(residuals[np.argsort(x)], 5)
    return [np.quantile(fifth, [0, 0.5, 1]).tolist() for fifth in fifths]


def pose_pattern(numbers: Numbers) -> Question:
    (fit, dataset), pattern = _fit(numbers), numbers["pattern"]
    residuals, month = _scaled(fit), np.array(numbers["month"])
    reach = max(4, 2 * ceil(np.abs(residuals).max() / 2))
    residual = Axis("residual", -reach, reach, step=2)

    def against(axis: Axis, x: Floats) -> Panel:
        band = Line([axis.low, axis.high], [[-2], [2]], "ink thin dotted")
        marks = [level(axis, 0, "second"), band, Dots(x, residuals, "first small")]
        return Panel(axis, residual, marks)

    plots = [
        against(Axis("fitted", 0, 1.05 * fit.fitted.max()), fit.fitted),
        against(Axis("month", 0, MONTHS + 1, step=6), month),
    ]
    options, (slip, tempting) = in_order(numbers, numbers["options"]), TEMPTING[pattern]
    parts = [
        ChoicePart("pattern", 1, pattern, options),
        ChoicePart(
            "remedy",
            2,
            f"for_{pattern}",
            [f"for_{option}" for option in sorted(options)],
            routes=[lambda own: f"for_{own['pattern']}"],
            slips={slip: f"for_{tempting}"},
        ),
        ExplainPart("which", 2, ["raw", "pearson"]),
    ]
    values = {"slices": [_slices(x, residuals) for x in (fit.fitted, month)]}
    return Question(parts, numbers | values | {"n": len(month)}, plots, dataset)


def _against_normal(fit: glm.Fit, residual: str) -> tuple[Floats, Floats, Floats]:
    """Normal quantiles, the ordered residuals, and the line through their quartiles."""
    ordered = np.sort(_scaled(fit, residual))
    quantiles = ndtri((np.arange(len(ordered)) + 0.5) / len(ordered))
    lower, upper = np.quantile(ordered, [0.25, 0.75])
    return quantiles, ordered, (lower + upper + quantiles * (upper - lower) / ndtri(0.75)) / 2


def propose_quantiles(rng: Rng) -> Numbers | None:
    scenario, n = pick(rng, SCENARIOS), BLOCK * int(rng.integers(10, 17))
    along = np.linspace(0, 1, n)
    # One from each of n equal slices of the distribution, so that the sample has its shape.
    shares = (rng.permutation(n) + rng.uniform(0.25, 0.75, n)) / n
    errors = {
        "normal": ndtri(shares),
        "right": -np.log1p(-shares) - 1,
        "left": np.log(shares) + 1,
        "heavy": stdtrit(2, shares) / 2,
        "gamma": gammaincinv(2, shares) / 2,
        "exponential": -np.log1p(-shares),
        "pareto": (1 - shares) ** (-1 / 3),
    }[scenario.errors]
    y = (
        3000 + 2000 * along + 300 * errors
        if scenario.family == "gaussian"
        else 900 * 3**along * errors
    )
    numbers = scenario._asdict() | {
        "context": pick(rng, CONTEXTS[scenario.family]),
        "x": (10 * along).round(2).tolist(),
        "y": np.ceil(y).tolist(),
        "order": draw_order(rng),
    }
    _, ordered, line = _against_normal(_fit(numbers)[0], scenario.residual)
    gaps = np.abs(ordered - line)
    is_plain = gaps.max() < 0.3 if scenario.shape == "straight" else gaps[[1, -2]].min() > 0.5
    return numbers if is_plain else None


def pose_quantiles(numbers: Numbers) -> Question:
    (fit, dataset), shape, verdict = _fit(numbers), numbers["shape"], numbers["verdict"]
    quantiles, ordered, line = _against_normal(fit, numbers["residual"])
    plot = Panel(
        Axis("quantile", -3, 3),
        Axis("ordered", floor(min(ordered[0], line[0])), ceil(max(ordered[-1], line[-1]))),
        [
            Line(quantiles[[0, -1]], line[[0, -1]], "second"),
            Dots(quantiles, ordered, "first small"),
        ],
    )
    is_normal, is_pearson = numbers["family"] == "gaussian", numbers["residual"] == "pearson"

    def verdict_on(seen: str) -> str:
        if seen == "straight":
            return "consistent"
        return "expected" if seen == "right" and is_pearson and not is_normal else "misfit"

    mirrored = {"right": {"skew_reversed": "left"}, "left": {"skew_reversed": "right"}}
    misread = {
        "expected": {"skew_read_as_misfit": "misfit"},
        "misfit": {"misfit_excused": "expected"},
    }
    change = "same" if is_normal else "less" if is_pearson else "more"
    confused = {
        "same": {"said_to_differ": "less" if is_pearson else "more"},
        "less": {"said_to_agree": "same", "kinds_swapped": "more"},
        "more": {"said_to_agree": "same", "kinds_swapped": "less"},
    }
    shapes = ("straight", "right", "left", "heavy", "light")
    parts = [
        ChoicePart("shape", 1, shape, shapes, slips=mirrored.get(shape, {})),
        ChoicePart(
            "verdict",
            2,
            verdict,
            in_order(numbers, ["consistent", "misfit", "expected", "proved"]),
            routes=[lambda own: verdict_on(own["shape"])],
            slips=misread.get(verdict, {}) | {"plot_as_proof": "proved"},
        ),
        ChoicePart("other", 1, change, ("same", "less", "more"), slips=confused[change]),
    ]
    readings = np.interp([-2.5, -1, 0, 1, 2.5], quantiles, ordered)
    values = {"n": len(ordered), "readings": readings.tolist()}
    return Question(parts, numbers | values, [plot], dataset)


GENERATORS = {
    "residual-patterns": drawn(propose_pattern, pose_pattern),
    "reading-qq-plot": drawn(propose_quantiles, pose_quantiles),
}
