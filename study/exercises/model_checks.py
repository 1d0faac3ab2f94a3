"""Full questions, which go from a fit through its tests to a residual."""

from dataclasses import replace
from itertools import product
from math import copysign, exp, log, sqrt

import numpy as np

import glm
from study.exercises.comparing import critical_value, decision
from study.exercises.drawing import Rng, Round, by_hand, drawn, pick, rounded
from study.exercises.fitting import chi_square_test
from study.exercises.goodness_of_fit import residual_df
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.residuals import (
    SIZE_CONTEXTS,
    deviance_residual,
    deviance_root_of,
    pearson_of,
    pearson_residual,
)
from study.exercises.sifting import sifted
from study.marking.parts import Earlier, ExplainPart, NumberPart

# The first value of x and its step, the first log odds and their growth with each step, and the
# way that they bend when the model does not fit: lapses and deaths level off, illness speeds up.
GROUPS = {
    "lapse": (1, 1, -1.0, -0.3, 1),
    "mortality": (80, 4, -2.2, 0.38, -0.7),
    "health": (35, 10, -1.9, 0.3, 1),
}
LOGISTIC = "cbind(z, m - z) ~ x"


def propose_two_groups(rng: Rng) -> Numbers | None:
    """Two groups' sizes and total claims in thousands, and one claim from the second."""
    significant, sizes = rng.random() < 0.55, rng.choice(np.arange(20, 65, 5), 2, replace=False)
    gap = pick(rng, [-1, 1]) * (rng.uniform(0.65, 0.95) if significant else rng.uniform(0.17, 0.3))
    means = (rng.uniform(2.6, 4.5) * np.exp([-gap / 2, gap / 2])).round(1)
    claim = means[1] * pick(rng, [rng.uniform(0.2, 0.5), rng.uniform(1.9, 3.2)])
    numbers: Numbers = {
        "context": pick(rng, SIZE_CONTEXTS),
        "family": "exponential",
        "sizes": sizes.tolist(),
        "totals": (sizes * means).round(1).tolist(),
        "claim": round(float(claim), 1),
    }
    test = chi_square_test(2 * (_maximum(numbers, False) - _maximum(numbers, True)), 1)
    return numbers if test.is_clearly(significant) else None


def _maximum(numbers: Numbers, pooled: bool, r: Round = float) -> float:
    """The log-likelihood at the sample means, where the ratios y/mu add up to the sample size."""
    groups = list(zip(numbers["sizes"], numbers["totals"], strict=True))
    if pooled:
        groups = [(sum(numbers["sizes"]), sum(numbers["totals"]))]
    return float(sum(-n * (r(log(r(total / n))) + 1) for n, total in groups))


def pose_two_groups(numbers: Numbers) -> Question:
    sizes, totals, claim = np.array(numbers["sizes"]), np.array(numbers["totals"]), numbers["claim"]
    means, n = totals / sizes, int(sizes.sum())
    beta = np.diff(np.log(means), prepend=0)
    full, null = _maximum(numbers, False), _maximum(numbers, True)
    test = chi_square_test(2 * (full - null), 1)
    carried = 0.0007 * n  # a mean and its logarithm, each rounded to four figures, count n times

    def at(etas: list[float]) -> float:
        return float(-(sizes @ etas) - totals @ np.exp(np.negative(etas)))

    def drop_by_hand(r: Round) -> float:
        return 2 * (_maximum(numbers, False, r) - _maximum(numbers, True, r))

    def own_etas(own: Earlier) -> list[float]:
        return [own["beta_0"], own["beta_0"] + own["beta_1"]]

    def own_claim(own: Earlier) -> tuple[float, float, str]:
        return claim, exp(own_etas(own)[1]), "exponential"

    first_slips = {
        "mean_not_linked": means[0],
        "total_for_mean": log(totals[0]),
        "base_ten": beta[0] / log(10),
    }
    second_slips = {
        "not_a_contrast": log(means[1]),
        "wrong_base": -beta[1],
        "mean_not_linked": means[1] - means[0],
        "total_for_mean": log(totals[1] / totals[0]),
        "base_ten": beta[1] / log(10),
    }
    number_parts = [
        NumberPart("beta_0", 1, beta[0], slips=first_slips),
        NumberPart(
            "beta_1",
            1,
            beta[1],
            [lambda own: log(means[1]) - own["beta_0"]],
            second_slips,
            tolerance=0.001,
        ),
        NumberPart(
            "full",
            2,
            full,
            # At the maximum the ratios y/mu add up to n, and a candidate may rely on that.
            [lambda own: at(own_etas(own)), lambda own: float(-(sizes @ own_etas(own)) - n)],
            {"ratios_left_out": full + n, "lost_sign": -full},
            tolerance=carried,
            decimals=2,
        ),
        NumberPart(
            "null",
            2,
            null,
            slips={"ratios_left_out": null + n, "lost_sign": -null}
            | {"plain_average": -n * (log(means.mean()) + 1)},
            tolerance=carried,
            decimals=2,
        ),
        NumberPart(
            "drop",
            1,
            test.statistic,
            [lambda own: 2 * (own["full"] - own["null"])],
            {"lost_two": test.statistic / 2, "sign_reversed": -test.statistic},
            also_right=by_hand(drop_by_hand),
            tolerance=0.02,
        ),
        NumberPart("df", 1, 1, slips={"residual_df": n - 2, "all_parameters": 2}, exact=True),
    ]
    pearson = pearson_residual("pearson", 1, claim, means[1], "exponential")
    deviance = deviance_residual("deviance", 2, claim, means[1], "exponential")
    parts = [
        *map(sifted, number_parts),
        critical_value(test),
        decision(test, "drop"),
        replace(pearson, routes=[lambda own: pearson_of(*own_claim(own))]),
        replace(deviance, routes=[lambda own: deviance_root_of(*own_claim(own))]),
    ]
    values = {"n": n, "means": means, "beta": beta, "full": full, "null": null, "test": test}
    values |= {"pearson": pearson.answer, "r": deviance.answer}
    return Question(parts, numbers | values)


def propose_logistic(rng: Rng) -> Numbers | None:
    """Groups of m, with z events and a fitted probability each. One contribution is left blank."""
    context, group = pick(rng, list(GROUPS)), np.arange(pick(rng, [4, 5, 6]))
    start, step, first, growth, bend = GROUPS[context]
    misfits, m = rng.random() < 0.55, 10 * rng.integers(10, 21, len(group))
    curve = bend * rng.uniform(0.5, 0.8) * (np.linspace(-1, 1, len(group)) ** 2 - 0.5)
    eta = first + growth * group + misfits * curve
    z = rng.binomial(m, glm.LINKS["logit"].inverse(eta))
    if z.min() < 4:
        return None
    columns = {"x": (start + step * group).tolist(), "m": m.tolist(), "z": z.tolist()}
    fit = glm.fit(LOGISTIC, columns, family="binomial")
    test, d = chi_square_test(fit.deviance, len(group) - 2), fit.deviance_residuals**2
    if (m * fit.fitted).min() < 6 or not 1 < d.max() < 15 or not test.is_clearly(misfits):
        return None
    numbers = {"context": context, "family": "binomial", "blank": int(d.argmax())}
    return numbers | columns | {"mu": fit.fitted.round(3).tolist()}


def _contributions_by_hand(z: int, m: int, mu: float) -> list[float]:
    """The two terms nearly cancel, so it matters which of the steps are rounded."""
    habits: list[Round] = [rounded, float]
    # A fitted count that ends in 5 may be rounded either way.
    counts: list[Round] = [float, lambda x: rounded(x + 1e-9), lambda x: rounded(x - 1e-9)]
    outcomes = (z, m * mu), (m - z, m - m * mu)
    return [
        2 * sum(term(seen * logarithm(log(ratio(seen / count(mean))))) for seen, mean in outcomes)
        for count, ratio, logarithm, term in product(counts, habits, habits, habits)
    ]


def pose_logistic(numbers: Numbers) -> Question:
    m, z, mu = (np.array(numbers[name]) for name in ("m", "z", "mu"))
    binomial, i = glm.family("binomial"), numbers["blank"]
    d = m * binomial.unit_deviance(z / m, mu)
    others = float(np.delete(d.round(3), i).sum())
    test = chi_square_test(others + d[i], len(m) - 2)
    expected, miss = m[i] * mu[i], z[i] - m[i] * mu[i]
    variance = m[i] * binomial.V(mu)[i]
    pearson, r = miss / sqrt(variance), copysign(sqrt(d[i]), miss)
    successes = 2 * z[i] * log(z[i] / expected)
    contribution_slips = {
        "failures_left_out": successes,
        "lost_two": d[i] / 2,
        "sign_reversed": -d[i],
        "base_ten": d[i] / log(10),
        "trials_left_out": d[i] / m[i],
        "poisson_deviance": successes - 2 * miss,
    }
    pearson_slips = {
        "lost_sign": -pearson,
        "variance_unrooted": miss / variance,
        "poisson_variance": miss / sqrt(expected),
        "trials_left_out": pearson / sqrt(m[i]),
    }

    def own_pearson(own: Earlier) -> float:
        fitted = own["expected"]
        return float((z[i] - fitted) / sqrt(fitted * (1 - fitted / m[i])))

    by_hands = sorted({round(each, 3) for each in _contributions_by_hand(z[i], m[i], mu[i])})
    number_parts = [
        NumberPart("expected", 1, expected, slips={"trials_left_out": mu[i]}),
        NumberPart(
            "contribution",
            3,
            d[i],
            [lambda own: (m[i] * binomial.unit_deviance(z / m, own["expected"] / m))[i]],
            contribution_slips,
            also_right=by_hands,
            tolerance=0.01,
        ),
        NumberPart(
            "residual",
            1,
            r,
            [lambda own: copysign(sqrt(own["contribution"]), miss)],
            {"lost_sign": -r, "root_forgotten": r * abs(r)},
        ),
        NumberPart("pearson", 2, pearson, [own_pearson], pearson_slips),
        NumberPart(
            "deviance",
            1,
            test.statistic,
            [lambda own: others + own["contribution"]],
            {"deviance_doubled": 2 * test.statistic},
        ),
    ]
    parts = [
        *map(sifted, number_parts),
        residual_df(len(m), 2, individuals_counted=int(m.sum()) - 2),
        critical_value(test),
        decision(test, "deviance"),
        ExplainPart("grouping", 2, ["large_groups", "binary"]),
    ]
    values = {"d": d, "expected": expected, "others": others, "test": test}
    dataset = Dataset({name: numbers[name] for name in "xmz"}, LOGISTIC, "binomial")
    return Question(parts, numbers | values | {"pearson": pearson, "r": r}, dataset=dataset)


GENERATORS = {
    "two-groups-in-full": drawn(propose_two_groups, pose_two_groups),
    "logistic-model-check": drawn(propose_logistic, pose_logistic),
}
