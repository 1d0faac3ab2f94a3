"""Testing one model against a larger one: by chi-square, by the quick rule, and by F."""

from scipy.special import chdtrc, chdtri, fdtrc, fdtri

from study.exercises.comparing import (
    FAMILIES,
    added_df,
    critical_value,
    decision,
    draw_drop,
    draw_p_value,
    parameters,
)
from study.exercises.drawing import Rng, drawn, pick
from study.exercises.fitting import LEVEL, Significance, chi_square_test
from study.exercises.model import Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.marking.parts import ChoicePart, ExplainPart, NumberPart

# The smaller and the larger model, by what is added. x is numerical.
PAIRS = {
    "factor": ("x", "x+A"),
    "factors": ("x", "x+A+B"),
    "slopes": ("x+A", "x*A"),
    "interaction": ("A+B", "A*B"),
}
# About what one policy, or one claim in pounds, adds to each.
PER_OBSERVATION = {
    "deviances": {"poisson": 0.6, "binomial": 0.92, "Gamma": 1.08},
    "log_likelihoods": {"poisson": -0.45, "binomial": -0.46, "Gamma": -8.4},
}


def _draw_pair(rng: Rng, most_levels: int = 4) -> Numbers:
    levels = dict(zip("AB", rng.integers(3, most_levels + 1, 2).tolist(), strict=True))
    return {"added": pick(rng, list(PAIRS)), "levels": levels}


def _sizes(numbers: Numbers) -> list[int]:
    return [parameters(model, numbers["levels"]) for model in PAIRS[numbers["added"]]]


def _df_part(numbers: Numbers) -> NumberPart:
    return added_df("df", *PAIRS[numbers["added"]], numbers["levels"], numbers["n"])


def _values(numbers: Numbers, test: Significance) -> Numbers:
    return numbers | {"models": PAIRS[numbers["added"]], "p": _sizes(numbers), "test": test}


def propose_likelihood_ratio(rng: Rng) -> Numbers:
    context, given = pick(rng, list(FAMILIES)), pick(rng, list(PER_OBSERVATION))
    numbers = _draw_pair(rng) | {"context": context, "family": FAMILIES[context], "given": given}
    n, (p_1, p_2) = 50 * int(rng.integers(8, 20)), _sizes(numbers)
    larger = n * PER_OBSERVATION[given][FAMILIES[context]] * rng.uniform(0.95, 1.05)
    drop = draw_drop(rng, p_2 - p_1, rng.random() < 0.55)
    smaller = larger + (drop if given == "deviances" else -drop / 2)
    return numbers | {
        "n": n,
        "fits": [round(smaller, 2), round(larger, 2)],
        "order": draw_order(rng),
    }


def pose_likelihood_ratio(numbers: Numbers) -> Question:
    (smaller, larger), df = numbers["fits"], _df_part(numbers)
    if numbers["given"] == "deviances":
        drop = smaller - larger
        slips = {"deviance_doubled": 2 * drop}
    else:
        drop = 2 * (larger - smaller)
        slips = {"lost_two": drop / 2}
    test = chi_square_test(drop, int(df.answer))
    wrong = {
        "hypotheses_swapped": "swapped",
        "every_coefficient_differs": "all_differ",
        "null_model_tested": "all_zero",
    }
    parts = [
        ChoicePart(
            "hypotheses", 1, "added", in_order(numbers, ["added", *wrong.values()]), slips=wrong
        ),
        NumberPart("drop", 2, drop, slips=slips | {"sign_reversed": -drop}),
        df,
        critical_value(test),
        decision(test, "drop"),
    ]
    return Question(parts, _values(numbers, test))


def propose_quick_rule(rng: Rng) -> Numbers:
    """Where the rule and the test are far apart, half of the drops fall between them."""
    context = pick(rng, list(FAMILIES))
    numbers = _draw_pair(rng, 6) | {"context": context, "family": FAMILIES[context]}
    n, (p_1, p_2) = 100 * int(rng.integers(8, 30)), _sizes(numbers)
    low, high = sorted([2 * (p_2 - p_1), float(chdtri(p_2 - p_1, LEVEL))])
    drop = pick(rng, [low * rng.uniform(0.4, 0.75), high * rng.uniform(1.3, 2.2)])
    if high - low > 1.7 and rng.random() < 0.5:
        drop = low + (high - low) * rng.uniform(0.35, 0.6)
    larger = n * PER_OBSERVATION["deviances"][FAMILIES[context]] * rng.uniform(0.95, 1.05)
    fits = [round(larger, 1) + round(drop, 1), larger]
    return numbers | {"n": n, "fits": [round(each, 1) for each in fits], "order": draw_order(rng)}


def pose_quick_rule(numbers: Numbers) -> Question:
    (smaller, larger), df = numbers["fits"], _df_part(numbers)
    test = chi_square_test(smaller - larger, int(df.answer))

    def rule(threshold: float) -> str:
        return "keep" if test.statistic > threshold else "leave"

    slips = {"twice_all_parameters": 2 * _sizes(numbers)[1], "df_not_doubled": test.df}
    wrong = {"rule_as_exact": "exact", "rule_as_strict": "strict", "rule_as_lenient": "lenient"}
    verdict = rule(2 * test.df)
    parts = [
        NumberPart("drop", 1, test.statistic, slips={"deviance_doubled": 2 * test.statistic}),
        df,
        NumberPart(
            "threshold", 1, 2 * test.df, [lambda own: 2 * own["df"]], slips=slips, exact=True
        ),
        ChoicePart(
            "rule",
            1,
            verdict,
            ("keep", "leave"),
            routes=[lambda own: "keep" if own["drop"] > own["threshold"] else "leave"],
            slips={"decision_reversed": "leave" if verdict == "keep" else "keep"},
        ),
        critical_value(test),
        decision(test, "drop"),
        ChoicePart("nature", 1, "aic", in_order(numbers, ["aic", *wrong.values()]), slips=wrong),
    ]
    values = {"keeps": verdict == "keep", "rule_level": chdtrc(test.df, 2 * test.df)}
    return Question(parts, _values(numbers, test) | values)


def propose_severity(rng: Rng) -> Numbers:
    """Unscaled deviances of claim sizes. The residual df is one that the tables list."""
    family = pick(rng, ["Gamma", "Gamma", "gaussian"])
    numbers = _draw_pair(rng) | {"context": pick(rng, ["motor", "home", "health"])}
    (p_1, p_2), residual_df = _sizes(numbers), pick(rng, [20, 24, 30, 40, 60, 120])
    # Pounds are in thousands for the normal, whose dispersion has units.
    phi = rng.uniform(0.2, 0.6) if family == "Gamma" else rng.uniform(1.4, 4)
    larger = phi * residual_df
    if family == "Gamma" and rng.random() < 0.6:
        numbers["pearson"] = round(larger, 2)
        larger *= pick(rng, [0.92, 1.08]) * rng.uniform(0.97, 1.03)
    F = fdtri(p_2 - p_1, residual_df, 1 - draw_p_value(rng, rng.random() < 0.55))
    fits = [round(float(larger + F * (p_2 - p_1) * phi), 2), round(larger, 2)]
    return numbers | {"family": family, "n": p_2 + residual_df, "fits": fits}


def pose_severity(numbers: Numbers) -> Question:
    (smaller, larger), n, (p_1, p_2) = numbers["fits"], numbers["n"], _sizes(numbers)
    df, left, drop = p_2 - p_1, n - p_2, smaller - larger
    misfit = numbers.get("pearson", larger)
    phi = misfit / left
    F = drop / df / phi
    test = Significance(F, df, float(fdtri(df, left, 1 - LEVEL)), float(fdtrc(df, left, F)))
    left_slips = {"smaller_model": n - p_1, "intercept_uncounted": left + 1, "one_lost": n - 1}
    phi_slips = {
        "smaller_model": smaller / (n - p_1),
        "deviance_for_pearson": larger / left,
        "divided_by_n": misfit / n,
    }
    F_slips = {
        "drop_undivided": F * df,
        "times_phi": drop * phi / df,
        "unscaled_drop": drop / df,
        "raw_drop": drop,
    }
    critical_slips = {
        "chi_square_for_f": chdtri(df, LEVEL),
        "df_swapped": fdtri(left, df, 1 - LEVEL),
        "two_tails": fdtri(df, left, 1 - LEVEL / 2),
    }
    number_parts = [
        _df_part(numbers),
        NumberPart("left", 1, left, slips=left_slips, exact=True),
        NumberPart("phi", 1, phi, [lambda own: misfit / own["left"]], phi_slips),
        NumberPart("F", 2, F, [lambda own: drop / own["df"] / own["phi"]], F_slips),
        NumberPart(
            "critical",
            1,
            test.critical,
            [lambda own: float(fdtri(own["df"], own["left"], 1 - LEVEL))],
            critical_slips,
        ),
    ]
    parts = [
        *map(sifted, number_parts),
        decision(test, "F"),
        ExplainPart("why", 2, ["unscaled", "estimated"]),
    ]
    values = {"left": left, "phi": phi, "misfit": misfit, "has_pearson": "pearson" in numbers}
    return Question(parts, _values(numbers, test) | values)


GENERATORS = {
    "lapse-likelihood-ratio": drawn(
        propose_likelihood_ratio,
        pose_likelihood_ratio,
        first={"context": "lapse", "family": "binomial", "added": "factor", "levels": {"A": 5}}
        | {"n": 700, "given": "log_likelihoods", "fits": [-324.16, -317.17], "order": 0},
    ),
    "quick-rule": drawn(propose_quick_rule, pose_quick_rule),
    "severity-f-test": drawn(
        propose_severity,
        pose_severity,
        first={"context": "motor", "family": "Gamma", "added": "factor", "levels": {"A": 5}}
        | {"n": 66, "fits": [26.28, 20.77], "pearson": 23.11},
    ),
}
