"""Data frames for writing R about: a response, a variable, and a factor coded 1, 2 and 3."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

import glm
from glm.arrays import Floats
from study.exercises.drawing import Rng
from study.exercises.model import Numbers
from study.marking.models import Columns

CODES = [1, 2, 3]
STRENGTH = 4.5  # of an effect that is real, in standard errors
GAMMA_PHI = 0.1  # with much more, R would at times need start= for the inverse link


class Case(NamedTuple):
    context: str
    family: str
    link: str
    y: str
    x: str
    span: tuple[int, int]  # of x
    factor: str
    mean: float  # in the middle of the span, for each unit of `size`
    trend: float  # over the span, on the log or logit scale
    rows: int
    size: str | None = None  # the column of exposures or of trials

    @property
    def coded(self) -> str:
        return f"factor({self.factor})"

    @property
    def main_effects(self) -> str:
        return f"{self.x} + {self.coded}"

    @property
    def offset(self) -> str:
        return f" + offset(log({self.size}))" * (self.family == "poisson")

    @property
    def response(self) -> str:
        has_trials = self.family == "binomial" and self.size
        return f"cbind({self.y}, {self.size} - {self.y})" if has_trials else self.y

    @property
    def family_in_r(self) -> str:
        is_default = self.link == glm.family(self.family).default_link
        return self.family if is_default else f'{self.family}(link = "{self.link}")'

    @property
    def columns(self) -> Columns:
        columns: dict[str, Any] = {self.y: "number", self.x: "number", self.factor: CODES}
        if self.size:
            return columns | {self.size: "total"}
        return columns | {self.y: [0, 1]} if self.family == "binomial" else columns

    def formula(self, terms: str) -> str:
        return f"{self.response} ~ {terms}{self.offset}"

    def call(self, terms: str) -> str:
        return f"glm({self.formula(terms)}, family = {self.family_in_r}, data = data)"

    def calls_on_rates(self, terms: str) -> list[str]:
        """Rates weighted by exposure give the same estimates as counts with an offset."""
        call = f"glm({self.y}/{self.size} ~ {terms}, poisson, data, weights = {self.size})"
        return [call] if self.offset else []

    def fit(self, terms: str, data: Numbers) -> glm.Fit:
        return glm.fit(self.formula(terms), data, self.family, self.link)


CASES = {
    "motor_counts": Case(
        "motor", "poisson", "log", "claims", "age", (20, 70), "zone", 0.1, -1, 60, "years"
    ),
    "home_counts": Case(
        "home", "poisson", "log", "claims", "rooms", (2, 12), "zone", 0.06, 0.9, 60, "years"
    ),
    "health_counts": Case(
        "health", "poisson", "log", "claims", "age", (20, 70), "plan", 0.15, 1.2, 60, "years"
    ),
    "motor_amounts": Case("motor", "Gamma", "log", "amount", "age", (1, 15), "zone", 3, -1, 120),
    "home_amounts": Case(
        "home", "Gamma", "inverse", "amount", "rooms", (2, 12), "zone", 4, 0.8, 120
    ),
    "health_amounts": Case("health", "Gamma", "log", "amount", "age", (20, 70), "plan", 2, 1, 120),
    "lapses": Case("lapse", "binomial", "logit", "lapsed", "term", (1, 15), "sale", 0.2, -1.5, 600),
    "deaths": Case(
        "mortality", "binomial", "logit", "deaths", "age", (55, 75), "job", 0.02, 1.8, 60, "lives"
    ),
}


def case_numbers(name: str) -> Numbers:
    return {"case": name, "context": CASES[name].context, "family": CASES[name].family}


def draw_rows(rng: Rng, case: Case, n: int, effects: Collection[str]) -> tuple[Numbers, Floats]:
    """The columns but for the response, and each row's mean for one unit of its size.

    `effects` are those that are real, besides the trend: "factor", "square" or "interaction".
    """
    low, high = case.span
    x, codes = rng.permutation(np.linspace(low, high, n).round()), np.resize(CODES, n)
    size = np.rint(rng.uniform(36, 44, n) / case.mean) if case.size else np.ones(n)
    along = (x - low) / (high - low) - 0.5
    shapes = {
        "factor": rng.permutation([0, 0.2, 1])[codes - 1],
        "square": along**2,
        "interaction": along * (codes == rng.choice(CODES)),
    }
    family, mean = glm.family(case.family), np.array([case.mean])
    link = glm.LINKS["logit" if case.family == "binomial" else "log"]
    phi = GAMMA_PHI if case.family == "Gamma" else 1
    error = np.sqrt(phi * family.V(mean) / size.sum()) * link.derivative(mean)
    eta = link.g(mean) + case.trend * along
    for shape in (shapes[name] for name in effects):
        eta = eta + STRENGTH * error * (shape - shape.mean()) / shape.std()
    columns = {case.x: x, case.factor: codes} | ({case.size: size} if case.size else {})
    return columns, link.inverse(eta)


def draw_frame(rng: Rng, case: Case, effects: Collection[str]) -> Numbers:
    columns, mu = draw_rows(rng, case, case.rows, effects)
    size = columns.get(case.size or "", 1)
    y = size * glm.family(case.family).sample(
        rng, mu, GAMMA_PHI if case.family == "Gamma" else 1, size
    )
    return columns | {case.y: y if case.family == "Gamma" else np.rint(y)}
