"""Drills for the traps of §9 that concern tests and residuals."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri, fdtri

import glm
from study.exercises.comparing import critical_value, decision, draw_drop, draw_p_value
from study.exercises.drawing import Rng, by_hand, drawn, pick, rounded, shuffled
from study.exercises.fitting import LEVEL, chi_square_test
from study.exercises.frequency import CONTEXTS
from study.exercises.model import Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.exercises.verdicts import count_part, decision_part
from study.marking.parts import ChoicePart, Earlier, NumberPart

# What the question says of the dispersion, and the family that it is said of.
DISPERSIONS = {
    "shape_known": "Gamma",
    "variance_known": "gaussian",
    "estimated": "Gamma",
    "scaled": "Gamma",
}
KNOWN_DISPERSION = dict.fromkeys(CONTEXTS, "poisson") | {
    "mortality": "poisson",
    "lapse": "binomial",
}
RESIDUAL_JOBS = {
    "deviance": ["qq_plot", "histogram", "r_default", "likelihood"],
    "pearson": ["fit_test", "skewed", "rescaled", "spread"],
}


def propose_scaling(rng: Rng) -> Numbers:
    """`given` is the gamma's shape or the normal's variance, or else the estimate of phi."""
    case = pick(rng, [*DISPERSIONS, "estimated", "shape_known"])
    df, residual_df = int(rng.integers(2, 5)), pick(rng, [30, 40, 60])
    shape = int(rng.integers(3, 7))
    given, phi = {
        "shape_known": (shape, 1 / shape),
        "variance_known": (shape, shape),
        "estimated": (round(rng.uniform(0.2, 0.45), 2),) * 2,
        "scaled": (shape, 1),
    }[case]
    p_value = draw_p_value(rng, bool(rng.random() < 0.55))
    drop = df * fdtri(df, residual_df, 1 - p_value) if case == "estimated" else chdtri(df, p_value)
    larger = phi * residual_df * rng.uniform(0.92, 1.08)
    return {"context": pick(rng, CONTEXTS), "family": DISPERSIONS[case], "case": case} | {
        "given": given,
        "deviances": [round(float(larger + phi * drop), 2), round(larger, 2)],
        "residual_df": [residual_df + df, residual_df],
    }


def pose_scaling(numbers: Numbers) -> Question:
    case, given, (smaller, larger) = numbers["case"], numbers["given"], numbers["deviances"]
    residual_df = numbers["residual_df"][1]
    df, drop = numbers["residual_df"][0] - residual_df, smaller - larger
    phi = 1 / given if case in ("shape_known", "scaled") else given
    points = {"chi_square": float(chdtri(df, LEVEL)), "f": float(fdtri(df, residual_df, 1 - LEVEL))}
    test, misjudged = "chi_square", {"f_for_chi_square": "f"}
    divisor, slips = phi, {"unscaled_drop": drop, "times_phi": drop * phi}
    critical = critical_value(chi_square_test(drop / phi, df))
    if case == "scaled":
        divisor, slips = 1, {"scaled_twice": drop / phi, "times_phi": drop * phi}
    elif case == "estimated":
        test, misjudged, divisor = "f", {"chi_square_for_f": "chi_square"}, df * phi
        slips |= {"drop_undivided": drop / phi}
        swapped = {"df_swapped": float(fdtri(residual_df, df, 1 - LEVEL))}
        critical = NumberPart("critical", 1, points["f"], slips=swapped)

    def for_own_test(own: Earlier) -> float:
        return float(
            drop / divisor * (df if test == "f" else 1) / (df if own["test"] == "f" else 1)
        )

    # An F test may also estimate phi from the larger model's deviance, as R's drop1 does.
    by_deviance = drop / df / (larger / residual_df)
    routes, also_right = (
        [for_own_test],
        by_hand(lambda r: r(smaller / divisor) - r(larger / divisor)),
    )
    if test == "f":
        also_right.append(by_deviance)
    else:
        routes.append(lambda own: by_deviance if own["test"] == "f" else drop / divisor)
    statistic = NumberPart(
        "statistic",
        2,
        drop / divisor,
        routes=routes,
        also_right=also_right,
        slips=slips,
    )
    rejects = statistic.answer > critical.answer
    parts = [
        ChoicePart("test", 1, test, list(points), slips=misjudged),
        sifted(statistic),
        replace(critical, routes=[lambda own: points[own["test"]]]),
        decision_part(rejects, lambda own: own["statistic"] > own["critical"]),
    ]
    values = {"df": df, "drop": drop, "statistic": statistic.answer, "critical": critical.answer}
    return Question(parts, numbers | values | {"rejects": rejects, "by_deviance": by_deviance})


def _added(numbers: Numbers) -> int:
    a, b, c = (levels - 1 for levels in numbers["levels"])
    return int({"factor": b, "factors": b + c, "crossed": b + a * b, "slopes": a}[numbers["added"]])


def propose_counting(rng: Rng) -> Numbers:
    """The first model is x + A. `levels` are those of A, B and C."""
    context = pick(rng, list(KNOWN_DISPERSION))
    numbers: Numbers = {
        "context": context,
        "family": KNOWN_DISPERSION[context],
        "levels": rng.integers([3, 3, 2], [6, 6, 5]).tolist(),
        "added": pick(rng, ["factor", "factors", "crossed", "slopes"]),
        "n": 20 * int(rng.integers(6, 16)),
    }
    drop = draw_drop(rng, _added(numbers), bool(rng.random() < 0.5))
    return numbers | {"drop": round(drop, 2)}


def pose_counting(numbers: Numbers) -> Question:
    (a, b, c), n, added = numbers["levels"], numbers["n"], numbers["added"]
    test = chi_square_test(numbers["drop"], _added(numbers))
    p = a + 1 + test.df
    terms, levels = {
        "factor": (1, b),
        "factors": (2, b + c),
        "crossed": (2, b + a * b),
        "slopes": (1, a),
    }[added]
    slips = {"levels_for_df": levels, "terms_for_df": terms, "all_parameters": p}
    if added == "crossed":
        slips |= {"interaction_cells": a * b, "main_effect_uncounted": (a - 1) * (b - 1)}
    parts = [
        count_part("df", 2, test.df, **slips, residual_df=n - p),
        NumberPart(
            "left",
            1,
            n - p,
            routes=[lambda own: n - a - 1 - own["df"]],
            slips={"intercept_uncounted": n - p + 1, "only_added": n - test.df},
            exact=True,
        ),
        critical_value(test),
        decision(test),
    ]
    return Question(parts, numbers | {"test": test, "p": p})


def propose_direction(rng: Rng) -> Numbers:
    """Three separate pieces of evidence, so that no answer can be guessed from another."""
    context, df = pick(rng, list(KNOWN_DISPERSION)), int(rng.integers(2, 7))
    significant, fits, larger_wins = (bool(each) for each in rng.random(3) < 0.5)
    deviance, aic = rng.uniform(30, 70), rng.uniform(200, 600)
    gap = rng.uniform(1.5, 5) * (-1 if larger_wins else 1)
    return {"context": context, "family": KNOWN_DISPERSION[context], "df": df} | {
        "deviances": np.round([deviance + draw_drop(rng, df, significant), deviance], 1).tolist(),
        "order": draw_order(rng),
        "aic": [round(aic, 1), round(aic + gap, 1)],
        "p_value": rounded(draw_p_value(rng, not fits), 2),
    }


def pose_direction(numbers: Numbers) -> Question:
    smaller, larger = numbers["deviances"]
    test = chi_square_test(smaller - larger, numbers["df"])
    by_aic = ["model_c", "model_d"][:: 1 if numbers["aic"][0] < numbers["aic"][1] else -1]
    verdicts = ["poor_fit", "no_misfit"][:: 1 if numbers["p_value"] < LEVEL else -1]
    hypotheses = in_order(numbers, ["smaller_enough", "larger_needed", "larger_fits", "all_zero"])
    parts = [
        ChoicePart(
            "hypothesis",
            1,
            "smaller_enough",
            hypotheses,
            slips={"hypotheses_swapped": "larger_needed"},
        ),
        ChoicePart(
            "by_test",
            2,
            "model_b" if test.rejects else "model_a",
            ["model_a", "model_b"],
            slips={"useful_term_dropped": "model_a"}
            if test.rejects
            else {"smallest_deviance": "model_b"},
        ),
        ChoicePart("by_aic", 1, by_aic[0], sorted(by_aic), slips={"largest_aic": by_aic[1]}),
        ChoicePart("fit", 1, verdicts[0], sorted(verdicts), slips={"fit_reversed": verdicts[1]}),
    ]
    return Question(parts, numbers | {"test": test})


def propose_residuals(rng: Rng) -> Numbers:
    n, p, phi = int(rng.integers(25, 70)), int(rng.integers(3, 7)), rng.uniform(0.4, 0.9)
    gamma, mu = glm.family("Gamma"), np.ones(n)
    y = gamma.sample(rng, mu, phi)
    mu *= y.mean()
    jobs = [job for each in RESIDUAL_JOBS.values() for job in each]
    return {"context": pick(rng, CONTEXTS), "family": "Gamma", "n": n, "p": p} | {
        "pearson": round(float(((y - mu) ** 2 / gamma.V(mu)).sum()), 2),
        "deviance": round(float(gamma.unit_deviance(y, mu).sum()), 2),
        "jobs": shuffled(rng, jobs)[:3],
    }


def pose_residuals(numbers: Numbers) -> Question:
    def choice(job: str) -> ChoicePart:
        right, other = sorted(RESIDUAL_JOBS, key=lambda kind: job not in RESIDUAL_JOBS[kind])
        options = ["raw", "pearson", "deviance"]
        return ChoicePart(job, 1, right, options, slips={f"{other}_residuals_misused": other})

    n, df = numbers["n"], numbers["n"] - numbers["p"]
    slips = {
        "phi_from_deviance": numbers["deviance"] / df,
        "divisor_n": numbers["pearson"] / n,
    }
    phi = NumberPart("phi", 2, numbers["pearson"] / df, slips=slips)
    return Question([*map(choice, numbers["jobs"]), phi], numbers)


GENERATORS = {
    "trap-scaled-deviance": drawn(propose_scaling, pose_scaling),
    "trap-degrees-of-freedom": drawn(propose_counting, pose_counting),
    "trap-decision-direction": drawn(propose_direction, pose_direction),
    "trap-which-residual": drawn(propose_residuals, pose_residuals),
}
