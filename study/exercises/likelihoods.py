"""Writing a likelihood and maximising it by hand, for group means and for a covariate."""

from math import log

import numpy as np

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng, by_hand, drawn, pick
from study.exercises.members import after, value_of
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.sifting import draw_order, in_order, sifted
from study.marking.parts import ChoicePart, Earlier, FormulaPart, NumberPart

# For n observations that total y and share the predictor eta: the log-likelihood, less the terms
# free of eta, and for one observation its derivative in eta.
LIKELIHOODS = {
    ("poisson", "log"): ("{y} {eta} - {n} exp{eta}", "y - exp{eta}"),
    ("poisson", "identity"): ("{y} log{eta} - {n} {eta}", "y/{eta} - 1"),
    ("poisson", "sqrt"): ("2 * {y} log{eta} - {n} {eta}^2", "2 y/{eta} - 2 {eta}"),
    ("exponential", "log"): ("-{n} {eta} - {y} exp(-{eta})", "y exp(-{eta}) - 1"),
    ("exponential", "inverse"): ("{n} log{eta} - {y} {eta}", "1/{eta} - y"),
    ("exponential", "identity"): ("-{n} log{eta} - {y}/{eta}", "y/{eta}^2 - 1/{eta}"),
    ("binomial", "logit"): ("{y} {eta} - {n} log(1 + exp{eta})", "y - exp{eta}/(1 + exp{eta})"),
}
# The same, as each slip would have them.
MISTAKEN = {
    ("poisson", "log"): {"link_ignored": LIKELIHOODS["poisson", "identity"]},
    ("poisson", "identity"): {"canonical_assumed": LIKELIHOODS["poisson", "log"]},
    ("poisson", "sqrt"): {
        "link_ignored": LIKELIHOODS["poisson", "identity"],
        "canonical_assumed": LIKELIHOODS["poisson", "log"],
    },
    ("exponential", "log"): {
        "mean_for_rate": ("{n} {eta} - {y} exp{eta}", "1 - y exp{eta}"),
        "link_ignored": LIKELIHOODS["exponential", "identity"],
    },
    ("exponential", "inverse"): {"mean_for_rate": LIKELIHOODS["exponential", "identity"]},
    ("exponential", "identity"): {"mean_for_rate": LIKELIHOODS["exponential", "inverse"]},
    ("binomial", "logit"): {
        "failures_left_out": ("{y} {eta} - {y} log(1 + exp{eta})", "y/(1 + exp{eta})")
    },
}
TYPED_LINKS = {"log": "log({})", "inverse": "1/({})", "sqrt": "sqrt({})"}
FAMILIES = {"motor": "exponential", "home": "exponential", "health": "poisson", "lapse": "poisson"}
COVARIATE_CONTEXTS = {
    "poisson": ["motor", "health"],
    "exponential": ["motor", "home"],
    "binomial": ["lapse", "mortality"],
}


def propose_groups(rng: Rng) -> Numbers | None:
    """Two samples of counts, or of claim sizes in thousands."""
    context = pick(rng, list(FAMILIES))
    family = FAMILIES[context]
    sizes, means = rng.choice([3, 4, 5, 6], 2, replace=False), rng.permutation([2.4, 4.2])
    if family == "poisson":
        groups = [1 + rng.poisson(mean, size) for mean, size in zip(means, sizes, strict=True)]
    else:
        draws = zip(means, sizes, strict=True)
        groups = [(0.3 + rng.exponential(mean, size)).round(1) for mean, size in draws]
    first, second = (group.mean() for group in groups)
    if min(first, second) < 1.4 or not 0.2 < abs(log(second / first)) < 1.2:
        return None
    return {
        "context": context,
        "family": family,
        "link": pick(rng, ["log", "sqrt" if family == "poisson" else "inverse"]),
        "contrast": bool(rng.random() < 0.6),
        "groups": [group.tolist() for group in groups],
    }


def _group_formulas(numbers: Numbers) -> list[FormulaPart]:
    model, contrast = (numbers["family"], numbers["link"]), numbers["contrast"]
    names = ["beta_0", "beta_1"] if contrast else ["alpha", "beta"]
    separate = [f"({name})" for name in names]
    added = [separate[0], f"({' + '.join(names)})"]
    etas = added if contrast else separate

    def likelihood(term: str, etas: list[str]) -> str:
        terms = (
            term.format(eta=eta, n=len(group), y=f"{sum(group):g}")
            for eta, group in zip(etas, numbers["groups"], strict=True)
        )
        return " + ".join(terms).replace("+ -", "- ")

    term = LIKELIHOODS[model][0]
    slips = {slip: likelihood(wrong, etas) for slip, (wrong, _) in MISTAKEN[model].items()}
    g = TYPED_LINKS[numbers["link"]].format
    level, difference = g("y_bar_2"), f"{g('y_bar_2')} - {g('y_bar_1')}"
    mixed_up = "not_a_contrast" if contrast else "contrast_for_level"
    return [
        FormulaPart(
            "likelihood",
            2,
            likelihood(term, etas),
            dict.fromkeys(names, "positive"),
            slips=slips | {mixed_up: likelihood(term, separate if contrast else added)},
        ),
        FormulaPart(
            "estimator",
            2,
            difference if contrast else level,
            dict.fromkeys(["y_bar_1", "y_bar_2"], "positive"),
            slips={
                mixed_up: level if contrast else difference,
                "mean_not_linked": "y_bar_2 - y_bar_1" if contrast else "y_bar_2",
            }
            | ({"wrong_base": f"{g('y_bar_1')} - {g('y_bar_2')}"} if contrast else {}),
        ),
    ]


def pose_group_means(numbers: Numbers) -> Question:
    groups, contrast = [np.array(group) for group in numbers["groups"]], numbers["contrast"]
    g = glm.LINKS[numbers["link"]].g
    y, sizes = np.concatenate(groups), [len(group) for group in groups]
    columns = {"y": y.tolist(), "group": np.repeat(["first", "second"], sizes).tolist()}
    formula = "y ~ group" if contrast else "y ~ group - 1"
    dataset = Dataset(columns, formula, numbers["family"], numbers["link"])
    means = np.array([group.mean() for group in groups])

    def coefficients(etas: Floats) -> Floats:
        return np.diff(etas, prepend=0) if contrast else etas

    etas = g(means)
    beta = coefficients(etas)
    wrong = {
        "mean_not_linked": coefficients(means),
        "mean_of_links": coefficients(np.array([g(group).mean() for group in groups])),
        "overall_divisor": coefficients(g(means * sizes / len(y))),
        "total_for_mean": coefficients(g(means * sizes)),
    } | ({"base_ten": beta / log(10)} if numbers["link"] == "log" else {})
    first, second = ({slip: values[j] for slip, values in wrong.items()} for j in (0, 1))
    mixed_up = {"not_a_contrast": etas[1], "wrong_base": -beta[1]}
    parts = [
        *_group_formulas(numbers),
        sifted(NumberPart("first", 1, beta[0], slips=first)),
        sifted(
            NumberPart(
                "second",
                1,
                beta[1],
                routes=[lambda own: value_of(own["estimator"], y_bar_1=means[0], y_bar_2=means[1])]
                + [lambda own: etas[1] - own["first"]] * contrast,
                also_right=by_hand(
                    lambda r: coefficients(np.array([r(g(np.array([r(m)]))[0]) for m in means]))[1]
                ),
                slips=(mixed_up if contrast else {"contrast_for_level": etas[1] - etas[0]})
                | second,
                tolerance=0.001 * contrast * (numbers["link"] != "inverse"),
            )
        ),
    ]
    return Question(parts, numbers | {"means": means, "beta": beta}, dataset=dataset)


def propose_equations(rng: Rng) -> Numbers | None:
    """A few observations, and trial values of the two parameters."""
    family, link = pick(rng, list(LIKELIHOODS))
    x = np.sort(rng.choice(np.arange(1, 8), 5 if family == "binomial" else 4, replace=False))
    low, high = {"poisson": (2.5, 9), "exponential": (1.6, 4.5), "binomial": (0.25, 0.7)}[family]
    ends = glm.LINKS[link].g(np.array([low, high]) * rng.uniform(0.85, 1.15, 2))
    beta = round(float(ends[1] - ends[0]) / 6, 2)
    alpha = round(float(ends[0]) - beta, 1)
    if (alpha + beta * x).min() < 0.1 and link == "inverse":
        return None
    mu = glm.LINKS[link].inverse(alpha + beta * x)
    y = glm.family(family).sample(rng, mu).round(1)
    # Outcomes that change only once along x have no finite estimates.
    if np.count_nonzero(np.diff(y)) < 2 or (family != "binomial" and y.min() < 0.5):
        return None
    numbers: Numbers = {
        "context": pick(rng, COVARIATE_CONTEXTS[family]),
        "family": family,
        "link": link,
        "x": x.tolist(),
        "y": y.tolist(),
        "alpha": alpha,
        "beta": beta,
        "order": draw_order(rng),
    }
    _, slopes, tolerance = _slopes(numbers)
    return numbers if abs(slopes @ x) > 40 * tolerance else None


def _slopes(numbers: Numbers) -> tuple[Floats, Floats, float]:
    """The trial means, each term's derivative in eta, and how far rounding can move the score."""
    x, y, link = np.array(numbers["x"]), np.array(numbers["y"]), glm.LINKS[numbers["link"]]
    mu = link.inverse(numbers["alpha"] + numbers["beta"] * x)
    scale = 1 / (glm.family(numbers["family"]).V(mu) * link.derivative(mu))
    return mu, (y - mu) * scale, 0.0005 * float(np.abs(scale) * np.maximum(y, mu) @ x)


def pose_equations(numbers: Numbers) -> Question:
    model, x = (numbers["family"], numbers["link"]), np.array(numbers["x"])
    symbols = {"alpha": "positive", "beta": "positive", "x": "positive"}
    symbols["y"] = {"poisson": "count", "exponential": "positive", "binomial": "unit"}[model[0]]

    def typed(formula: str) -> str:
        return formula.replace("{n} ", "").format(eta="(alpha + beta x)", y="y")

    term, slope = map(typed, LIKELIHOODS[model])
    wrong_terms = {slip: typed(wrong) for slip, (wrong, _) in MISTAKEN[model].items()}
    wrong_slopes = {slip: typed(wrong) for slip, (_, wrong) in MISTAKEN[model].items()}
    wrong_slopes = {"least_squares": "y - alpha - beta x"} | wrong_slopes
    mu, slopes, tolerance = _slopes(numbers)
    score = slopes @ x
    misses = np.array(numbers["y"]) - numbers["alpha"] - numbers["beta"] * x

    def own_score(own: Earlier) -> float:
        trial = {name: numbers[name] for name in ("alpha", "beta")}
        rows = zip(numbers["x"], numbers["y"], strict=True)
        return sum(value_of(own["by_beta"], x=x, y=y, **trial) for x, y in rows)

    methods = {"least_squares": "regression", "regression_on_link": "transformed"}
    parts = [
        FormulaPart(
            "term",
            2,
            term,
            symbols,
            slips=wrong_terms,
            also_right=[f"{term} - log(y!)"] * (model[0] == "poisson"),
        ),
        FormulaPart(
            "by_alpha",
            2,
            slope,
            symbols,
            routes=[
                after("term", wrong, symbols, wrong_slopes[slip])
                for slip, wrong in wrong_terms.items()
            ],
            slips=wrong_slopes,
        ),
        FormulaPart(
            "by_beta",
            1,
            f"x ({slope})",
            symbols,
            routes=[lambda own: f"x * ({own['by_alpha']})"],
            slips={"covariate_missing": slope}
            | {slip: f"x ({wrong})" for slip, wrong in wrong_slopes.items()},
        ),
        sifted(
            NumberPart(
                "score",
                2,
                score,
                routes=[own_score],
                slips={"covariate_missing": slopes.sum(), "lost_sign": -score}
                | {"least_squares": misses @ x},
                tolerance=tolerance,
            )
        ),
        ChoicePart(
            "method",
            1,
            "numerical",
            in_order(numbers, ["numerical", "means", *methods.values()]),
            slips=methods,
        ),
    ]
    dataset = Dataset({"x": numbers["x"], "y": numbers["y"]}, "y ~ x", *model)
    values = {"mu": mu, "slopes": slopes, "score": score}
    return Question(parts, numbers | values, dataset=dataset)


GENERATORS = {
    "group-means-by-hand": drawn(
        propose_groups,
        pose_group_means,
        first={"context": "motor", "family": "exponential", "link": "log", "contrast": True}
        | {"groups": [[3.3, 3.1, 0.6, 0.4, 2.2], [1.6, 2.6, 3.1, 3.7]]},
    ),
    "likelihood-equations": drawn(propose_equations, pose_equations),
}
