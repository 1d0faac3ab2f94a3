"""Tables that come with the app. All are simulated, from the models written here."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.random import Generator, default_rng
from scipy.special import expit

from glm.arrays import Floats
from study.exercises.model import Dataset
from study.lab.choices import Meaning, Specification


def _factor(rng: Generator, n: int, effects: Mapping[str, float]) -> tuple[list[str], Floats]:
    """A level for each row, and its effect on eta."""
    drawn = rng.integers(len(effects), size=n)
    return np.array(list(effects))[drawn].tolist(), np.array(list(effects.values()))[drawn]


def _motor() -> Dataset:
    rng, n = default_rng(4), 1000
    area, by_area = _factor(rng, n, {"rural": 0, "town": 0.2, "urban": 0.5})
    age, by_age = _factor(rng, n, {"17-24": 0.7, "25-39": 0.2, "40-64": 0, "65+": 0.15})
    fuel, _ = _factor(rng, n, {"diesel": 0, "petrol": 0})
    ncd, exposure = rng.integers(6, size=n), rng.uniform(5, 120, n).round(1)
    claims = rng.poisson(exposure * np.exp(-2.5 + by_area + by_age - 0.1 * ncd))
    columns: dict[str, Sequence[str] | Sequence[float]] = {"area": area, "age": age, "fuel": fuel}
    columns |= {"ncd": ncd.tolist(), "exposure": exposure.tolist(), "claims": claims.tolist()}
    formula = "claims ~ area + age + ncd + offset(log(exposure))"
    return Dataset(columns, formula, "poisson", base_levels={"age": "40-64"})


def _severity() -> Dataset:
    rng, n = default_rng(2), 600
    vehicle, by_vehicle = _factor(rng, n, {"small": 0, "family": 0.2, "luxury": 0.7, "van": 0.3})
    area, by_area = _factor(rng, n, {"rural": 0, "town": -0.1, "urban": -0.2})
    cover, _ = _factor(rng, n, {"basic": 0, "full": 0})
    age = rng.integers(16, size=n)
    amount = rng.gamma(2.5, np.exp(8 + by_vehicle + by_area - 0.03 * age) / 2.5).round()
    columns: dict[str, Sequence[str] | Sequence[float]] = {"vehicle": vehicle, "area": area}
    columns |= {"cover": cover, "vehicle_age": age.tolist(), "amount": amount.astype(int).tolist()}
    formula = "amount ~ vehicle + vehicle_age"
    return Dataset(columns, formula, "Gamma", "log", base_levels={"vehicle": "small"})


def _lapse() -> Dataset:
    rng, n = default_rng(3), 1000
    channel, by_channel = _factor(rng, n, {"agent": 0, "direct": 0.4, "online": 0.8})
    payment, _ = _factor(rng, n, {"annual": 0, "monthly": 0})
    years, rise = rng.integers(1, 13, n), rng.normal(5, 6, n).round(1)
    slope = np.where(np.array(channel) == "online", 0.16, 0.06)
    lapsed = rng.binomial(1, expit(-1.6 + by_channel - 0.1 * years + slope * rise))
    columns: dict[str, Sequence[str] | Sequence[float]] = {"channel": channel, "payment": payment}
    columns |= {"years": years.tolist(), "price_rise": rise.tolist(), "lapsed": lapsed.tolist()}
    return Dataset(columns, "lapsed ~ channel + years + price_rise", "binomial")


SAMPLES: dict[str, Callable[[], Dataset]] = {
    "motor": _motor,
    "severity": _severity,
    "lapse": _lapse,
}


def unpack(dataset: Dataset) -> tuple[bytes, Meaning, Specification]:
    """As if a learner had uploaded the table and then made these choices."""
    file = io.StringIO()
    rows = zip(*dataset.columns.values(), strict=True)
    csv.writer(file).writerows([dataset.columns, *rows])
    kinds = {name: "factor" for name, cells in dataset.columns.items() if isinstance(cells[0], str)}
    meaning = Meaning(".", kinds=kinds, bases=dict(dataset.base_levels))
    model = Specification(dataset.formula, dataset.family, dataset.link, dataset.weights)
    return file.getvalue().encode(), meaning, model
