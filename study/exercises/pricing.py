"""The models of a pricing office: frequency, severity and the pure premium."""

from math import exp, log, sqrt

import numpy as np

import glm
from study.exercises.drawing import Rng, drawn, pick, shuffled
from study.exercises.model import Dataset, Numbers, Question
from study.exercises.predicting import coefficients
from study.marking.parts import ChoicePart, ExplainPart, ModelPart, NumberPart, TablePart

# For each context: the factor's name, its levels with the base first, and the base rate's range.
GROUPS = {
    "motor": ("Age", ("Older", "Young"), (0.05, 0.09)),
    "home": ("Site", ("Inland", "Coastal"), (0.05, 0.08)),
    "health": ("Smoker", ("No", "Yes"), (0.12, 0.22)),
}
# The difference of two logarithms, each rounded to four figures, can be this far out.
CONTRAST_TOLERANCE = 0.001
LOG_CLAIM_SIZES = {"motor": (7200, 8000), "home": (6800, 7700), "health": (6500, 7400)}
# In thousandths, for frequency and then severity: the intercept, the second level of one factor,
# and the first and third levels of the other.
TARIFFS = {
    "motor": (
        [(-3100, -2400), (300, 650), (350, 750), (-300, -120)],
        [(7300, 8000), (-180, -40), (80, 250), (20, 90)],
    ),
    "home": (
        [(-3200, -2600), (250, 550), (-450, -200), (150, 400)],
        [(7200, 7900), (80, 260), (-300, -100), (150, 400)],
    ),
    "health": (
        [(-1900, -1300), (200, 450), (-600, -300), (450, 800)],
        [(6900, 7600), (50, 180), (-280, -90), (150, 400)],
    ),
}


def propose_two_years(rng: Rng) -> Numbers | None:
    """Claims N and exposures E of two years, for the base group and then the other."""
    context = pick(rng, list(GROUPS))
    E = rng.choice([200, 250], 4) * [1, 4, 1, 2]
    rates = rng.uniform(*GROUPS[context][2]) * np.repeat([1, rng.uniform(1.5, 2.2)], 2)
    N = rng.poisson(E * rates)
    right = N.reshape(2, 2).sum(axis=1) / E.reshape(2, 2).sum(axis=1)
    unweighted = (N / E).reshape(2, 2).mean(axis=1)
    weights_matter = (abs(unweighted / right - 1) > 0.04).all()
    if N.min() < 10 or not weights_matter or right[1] < 1.2 * right[0]:
        return None
    return {
        "context": context,
        "family": "poisson",
        "N": N.tolist(),
        "E": E.tolist(),
        "ways": shuffled(rng, ["by_exposure", "by_claims", "by_nothing", "both"]),
    }


def pose_offset_or_weights(numbers: Numbers) -> Question:
    factor, levels, _ = GROUPS[numbers["context"]]
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    data = Dataset(
        {factor: np.repeat(levels, 2).tolist(), "N": numbers["N"], "E": numbers["E"]},
        f"N ~ {factor} + offset(log(E))",
        "poisson",
        base_levels={factor: levels[0]},
    )
    base_first = {**data.columns, factor: ["a", "a", "b", "b"]}
    model = glm.fit(data.formula, base_first, family=data.family)
    rates, beta = (model.fitted / E)[::2], model.coefficients
    totals, unweighted = N.reshape(2, 2).sum(axis=1), (N / E).reshape(2, 2).mean(axis=1)
    parts = [
        ModelPart(
            "formula",
            2,
            data.formula,
            {"N": "number", "E": "number", factor: list(levels)},
            slips={
                "no_offset": f"N ~ {factor}",
                "offset_not_logged": f"N ~ {factor} + offset(E)",
                "offset_estimated": f"N ~ {factor} + log(E)",
            },
        ),
        *(
            NumberPart(name, 1, rate, slips={"plain_average": plain, "upside_down": 1 / rate})
            for name, rate, plain in zip(("rate_0", "rate_1"), rates, unweighted, strict=True)
        ),
        NumberPart(
            "beta_0",
            1,
            beta[0],
            routes=[lambda own: log(own["rate_0"])],
            slips={
                "no_offset": log(totals[0] / 2),
                "total_for_rate": log(totals[0]),
                "base_ten": beta[0] / log(10),
            },
        ),
        NumberPart(
            "beta_1",
            1,
            beta[1],
            routes=[
                lambda own: log(own["rate_1"] / own["rate_0"]),
                lambda own: log(own["rate_1"]) - own["beta_0"],
            ],
            slips={
                "no_offset": log(totals[1] / totals[0]),
                "not_a_contrast": log(rates[1]),
                "base_ten": beta[1] / log(10),
            },
            tolerance=CONTRAST_TOLERANCE,
        ),
        ChoicePart(
            "weights",
            1,
            "by_exposure",
            numbers["ways"],
            slips={
                "weights_forgotten": "by_nothing",
                "weighted_by_claims": "by_claims",
                "exposure_twice": "both",
            },
        ),
        ExplainPart("why", 1, ["proportional"]),
    ]
    values = {"factor": factor, "Y": N / E, "rates": rates, "unweighted": unweighted, "beta": beta}
    return Question(parts, numbers | values, dataset=data)


def propose_claim_sizes(rng: Rng) -> Numbers:
    """`spread` is the dispersion phi, or the shape alpha, as `given` says."""
    context, given = pick(rng, list(LOG_CLAIM_SIZES)), pick(rng, ("phi", "alpha"))
    return {
        "context": context,
        "family": "Gamma",
        "beta": coefficients(rng, [LOG_CLAIM_SIZES[context], (200, 600)]),
        "given": given,
        "spread": int(rng.integers(30, 85)) / 100 if given == "phi" else pick(rng, (1.5, 2, 3, 4)),
        "claims": pick(rng, (10, 16, 20, 25, 40, 50)),
    }


def pose_severity_spread(numbers: Numbers) -> Question:
    gamma, claims = glm.family("Gamma"), numbers["claims"]
    phi = numbers["spread"] if numbers["given"] == "phi" else 1 / numbers["spread"]
    eta = np.cumsum(numbers["beta"])
    mu = gamma.link("log").inverse(eta)
    sd = np.sqrt(gamma.a(phi) * gamma.V(mu))
    sd_of_average = np.sqrt(gamma.a(phi, claims) * gamma.V(mu))[1]
    cv = sqrt(phi)
    parts = [
        NumberPart("mean_0", 1, mu[0], slips={"predictor_for_mean": eta[0]}),
        NumberPart(
            "mean_1",
            1,
            mu[1],
            routes=[lambda own: own["mean_0"] * exp(numbers["beta"][1])],
            slips={"predictor_for_mean": eta[1], "intercept_omitted": exp(numbers["beta"][1])},
        ),
        NumberPart("cv", 1, cv, slips={"not_rooted": phi, "shape_for_dispersion": 1 / cv}),
        NumberPart(
            "sd",
            1,
            sd[1],
            routes=[lambda own: own["cv"] * own["mean_1"], lambda own: cv * own["mean_1"]],
            slips={"not_rooted": sd[1] ** 2, "variance_as_poisson": sqrt(phi * mu[1])},
        ),
        NumberPart(
            "sd_of_average",
            2,
            sd_of_average,
            routes=[lambda own: own["sd"] / sqrt(claims)],
            slips={
                "weight_left_out": sd[1],
                "weight_not_rooted": sd[1] / claims,
                "total_for_average": sd[1] * sqrt(claims),
            },
        ),
        ExplainPart("why_log", 2, ["positive", "multiplies"]),
    ]
    values = {"eta": eta, "mu": mu, "sd": sd, "cv": cv, "sd_of_average": sd_of_average}
    return Question(parts, numbers | values)


def propose_tariff(rng: Rng) -> Numbers:
    """`row` is the first or the last of the three levels: that of the risk priced in full."""
    context = pick(rng, list(TARIFFS))
    frequency, severity = (coefficients(rng, ranges) for ranges in TARIFFS[context])
    row = pick(rng, (0, 2))
    return {"context": context, "frequency": frequency, "severity": severity, "row": row}


def pose_tariff(numbers: Numbers) -> Question:
    mean_of = glm.LINKS["log"].inverse
    both, row = np.array([numbers["frequency"], numbers["severity"]]), numbers["row"]
    total = both.sum(axis=0)
    base, *relativities = mean_of(total)
    premiums = base * np.outer([relativities[1], 1, relativities[2]], [1, relativities[0]])
    eta = both @ [1, 1, row == 0, row == 2]
    rate, size = mean_of(eta)
    names = ("column", "first", "last")

    def relativity(term: int) -> NumberPart:
        slips = {
            "link_scale": total[term],
            "frequency_alone": exp(both[0, term]),
            "relativities_added": mean_of(both[:, term]).sum(),
        }
        return NumberPart(names[term - 1], 1, relativities[term - 1], slips=slips)

    def cell(at: int, column: int) -> NumberPart:
        applied = [*["first"] * (at == 0), *["last"] * (at == 2), *["column"] * column]
        loadings = [relativities[names.index(name)] - 1 for name in applied]
        return NumberPart(
            f"cell_{at}{column}",
            1,
            premiums[at, column],
            routes=[lambda own: own["base"] * float(np.prod([own[name] for name in applied]))],
            slips={"loadings_added": base * (1 + sum(loadings))} if len(applied) > 1 else {},
        )

    blanks = [(at, column) for at in range(3) for column in range(2)]
    parts = [
        NumberPart("rate", 1, rate, slips={"predictor_for_mean": eta[0]}),
        NumberPart("size", 1, size, slips={"predictor_for_mean": eta[1]}),
        NumberPart(
            "premium",
            1,
            rate * size,
            routes=[lambda own: own["rate"] * own["size"]],
            slips={"predictor_for_mean": eta.sum()},
        ),
        ExplainPart("assumed", 1, ["independent"]),
        NumberPart("base", 1, base, slips={"predictor_for_mean": total[0]}),
        TablePart("relativities", 3, [relativity(term) for term in (1, 2, 3)]),
        TablePart("tariff", 4, [cell(*at) for at in blanks if at not in ((1, 0), (row, 1))]),
    ]
    values = {
        "total": total,
        "base": base,
        "relativities": relativities,
        "premiums": premiums,
        "eta": eta,
        "rate": rate,
        "size": size,
    }
    return Question(parts, numbers | values)


GENERATORS = {
    "offset-or-weights": drawn(
        propose_two_years,
        pose_offset_or_weights,
        first={
            "context": "motor",
            "family": "poisson",
            "N": [18, 48, 16, 44],
            "E": [200, 800, 100, 400],
            "ways": ["by_nothing", "by_claims", "by_exposure", "both"],
        },
    ),
    "severity-spread": drawn(
        propose_claim_sizes,
        pose_severity_spread,
        first={
            "context": "motor",
            "family": "Gamma",
            "beta": [7.6, 0.405],
            "given": "phi",
            "spread": 0.64,
            "claims": 25,
        },
    ),
    "pure-premium-tariff": drawn(
        propose_tariff,
        pose_tariff,
        first={
            "context": "motor",
            "frequency": [-2.996, 0.588, 0.47, -0.223],
            "severity": [7.601, -0.105, 0.182, 0.049],
            "row": 0,
        },
    ),
}
