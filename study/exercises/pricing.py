"""The models of a pricing office: frequency, severity, the pure premium and lapses."""

import numpy as np

import glm
from study.exercises.model import Generator, Numbers, Question

GROUPS = ["Older", "Older", "Young", "Young"]


def draw_two_years(seed: int) -> Numbers:
    """Claims N and exposures E of two years, for each of the groups."""
    if seed == 0:
        return {"N": [18, 48, 16, 44], "E": [200, 800, 100, 400]}
    rng = np.random.default_rng(seed)
    while True:
        E = rng.choice([200, 250], 4) * [1, 4, 1, 2]
        N = rng.poisson(E * rng.uniform(0.05, 0.09) * np.repeat([1, rng.uniform(1.5, 2.2)], 2))
        numbers = {"N": N.tolist(), "E": E.tolist()}
        right, unweighted = _group_rates(numbers, "E"), _group_rates(numbers, None)
        weights_matter = (abs(unweighted / right - 1) > 0.04).all()
        if N.min() >= 10 and weights_matter and right[1] > 1.2 * right[0]:
            return numbers


def pose_offset_or_weights(numbers: Numbers) -> Question:
    N, E = np.array(numbers["N"]), np.array(numbers["E"])
    counts = glm.fit("N ~ Age + offset(log(E))", {"Age": GROUPS, **numbers}, family="poisson")
    values = {
        "Y": N / E,
        "with_offset": (counts.fitted / E)[::2],
        "with_weights": _group_rates(numbers, "E"),
        "unweighted": _group_rates(numbers, None),
        "beta": counts.coefficients,
        "relativity": counts.relativities().value[1],
    }
    return Question([], numbers | values)


def _group_rates(numbers: Numbers, weights: str | None) -> np.ndarray:
    """Each group's fitted rate, when the response is the observed rate."""
    data = {"Age": GROUPS, "Y": np.divide(numbers["N"], numbers["E"]), **numbers}
    return glm.fit("Y ~ Age", data, family="quasipoisson", weights=weights).fitted[::2]


def draw_claim_sizes(seed: int) -> Numbers:
    """The coefficients for a small and a large car, phi, and the claims in one average."""
    if seed == 0:
        return {"beta": [7.6, 0.405], "phi": 0.64, "claims": 25}
    rng = np.random.default_rng(seed)
    beta = rng.integers([7200, 200], [8000, 600]) / 1000
    phi, claims = rng.choice([0.36, 0.49, 0.64, 0.81]), rng.choice([16, 25, 36, 64, 100])
    return {"beta": beta.tolist(), "phi": float(phi), "claims": int(claims)}


def pose_severity_spread(numbers: Numbers) -> Question:
    gamma = glm.family("Gamma")
    eta = np.cumsum(numbers["beta"])
    mu = np.round(gamma.link("log").inverse(eta))
    sd = np.sqrt(gamma.a(numbers["phi"]) * gamma.V(mu))
    sd_of_average = np.sqrt(gamma.a(numbers["phi"], numbers["claims"]) * gamma.V(mu[1]))
    values = {"eta": eta, "mu": mu, "sd": sd, "cv": sd[0] / mu[0], "sd_of_average": sd_of_average}
    return Question([], numbers | values)


def draw_tariff(seed: int) -> Numbers:
    """Each model's coefficients: the intercept, urban, young and senior."""
    if seed == 0:
        return {
            "frequency": [-2.996, 0.588, 0.47, -0.223],
            "severity": [7.601, -0.105, 0.182, 0.049],
        }
    rng = np.random.default_rng(seed)
    frequency = rng.integers([-3100, 300, 350, -300], [-2400, 650, 750, -120]) / 1000
    severity = rng.integers([7300, -180, 80, 20], [8000, -40, 250, 90]) / 1000
    return {"frequency": frequency.tolist(), "severity": severity.tolist()}


def pose_tariff(numbers: Numbers) -> Question:
    mean_of = glm.LINKS["log"].inverse
    coefficients = np.array([numbers["frequency"], numbers["severity"]])
    total = coefficients.sum(axis=0)
    # A tariff is published rounded, and its premiums are worked from what is published.
    base = np.round(mean_of(total[0]), 2)
    urban, young, senior = np.round(mean_of(total[1:]), 4)
    eta = coefficients @ [1, 1, 1, 0]
    rate, size = mean_of(eta)
    values = {
        "total": total,
        "base": base,
        "urban": urban,
        "young": young,
        "senior": senior,
        "premiums": base * np.outer([young, 1, senior], [1, urban]),
        "eta": eta,
        "rate": np.round(rate, 5),
        "size": np.round(size, 1),
    }
    return Question([], numbers | values)


def draw_lapses(seed: int) -> Numbers:
    """The coefficients of rise + monthly, and the rise in premium in percentage points."""
    if seed == 0:
        return {"beta": [-1.9, 0.06, 0.7], "rise": 10}
    rng = np.random.default_rng(seed)
    beta = rng.integers([-220, 4, 45], [-140, 9, 95]) / 100
    return {"beta": beta.tolist(), "rise": int(rng.integers(5, 13))}


def pose_lapse_odds(numbers: Numbers) -> Question:
    beta, rise = np.array(numbers["beta"]), numbers["rise"]
    eta = np.array([[1, rise, 0], [1, rise, 1]]) @ beta
    mu = np.round(glm.family("binomial").link().inverse(eta), 4)
    values = {
        "eta": eta,
        "mu": mu,
        "odds_ratio": np.exp(beta[2]),
        "rise_odds_ratio": np.exp(rise * beta[1]),
        "probability_ratio": mu[1] / mu[0],
    }
    return Question([], numbers | values)


GENERATORS = {
    "offset-or-weights": Generator(draw_two_years, pose_offset_or_weights),
    "severity-spread": Generator(draw_claim_sizes, pose_severity_spread),
    "pure-premium-tariff": Generator(draw_tariff, pose_tariff),
    "lapse-odds": Generator(draw_lapses, pose_lapse_odds),
}
