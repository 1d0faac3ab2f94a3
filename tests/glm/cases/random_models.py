"""Write random data and random models for reference.R to fit.

python random_models.py FOLDER SEED MODELS
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

MODELS_PER_TABLE = 25
# response, family, links, and the weights and offsets that suit it
KINDS = [
    ("normal", "gaussian", ["identity", "log", "inverse"], [None, "w", "w0"], False),
    ("count", "poisson", ["log", "log", "sqrt", "identity"], [None, "w", "w0"], True),
    ("count/E", "quasipoisson", ["log"], ["E"], False),
    ("spread", "negative.binomial", ["log", "sqrt"], [None, "w"], True),
    ("lapsed", "binomial", ["logit", "probit", "cloglog"], [None, "w"], False),
    ("status", "binomial", ["logit"], [None, "w0"], True),
    ("cbind(s, n - s)", "binomial", ["logit", "probit", "cloglog", "log"], [None, "w"], False),
    ("s/n", "quasibinomial", ["logit"], ["n"], False),
    ("size", "Gamma", ["inverse", "log", "identity"], [None, "w", "w0"], True),
    ("size", "exponential", ["inverse", "log"], [None], False),
    ("size", "inverse.gaussian", ["1/mu^2", "log"], [None, "w"], False),
    ("loss", "tweedie", ["log"], [None, "E"], True),
    ("plan", "multinomial", ["logit"], [None, "w"], False),
]
VARIABLES = [
    *("a", "b", "a", "b", "flag", "x", "z", "gappy", "twin", "אזור", "`car age`"),
    *("factor(band)", 'relevel(factor(a), ref = "south")', "log(z)", "sqrt(z)", "exp(x/10)"),
    *("I(x^2)", "I(2 * x - z/3)", "I(z > 2.5)", "I((x + 1)^2 * 1e-4)", "log(z, base = 2)"),
]
SHAPES = ["{} + {}"] * 4 + ["{} * {}", "{}:{}", "{}/{}", "({} + {})^2", "{} + {} %in% {}"]
SHAPES += ["({} + {} + {})^2", "{} * {} - {}", "{} + {}:({} + {})"]


def table(rng, n):
    a = rng.choice(["north", "south", "West"], n)
    x, z, exposure = rng.normal(size=n), rng.uniform(1, 4, n), rng.uniform(0.5, 2, n).round(2)
    eta = 0.15 * x + 0.1 * z + 0.3 * (a == "south")
    mean, p = 4 * np.exp(eta), 1 / (1 + np.exp(1 - eta))
    trials = rng.integers(1, 40, n)
    size = rng.gamma(8, mean / 8) * 10.0 ** rng.integers(-1, 4)
    return pd.DataFrame(
        {
            "a": a,
            "b": rng.choice(["F", "M"], n),
            "אזור": rng.choice(["עיר", "כפר"], n),
            "band": rng.choice([1, 2, 10], n),
            "flag": np.where(rng.random(n) < 0.5, "TRUE", "FALSE"),
            "x": x.round(2),
            "twin": (3 * x.round(2) + 1).round(2),
            "z": z.round(2),
            "car age": rng.integers(0, 20, n),
            "gappy": np.where(rng.random(n) < 0.05, np.nan, rng.normal(50, 20, n).round()),
            "E": exposure,
            "w": rng.integers(1, 5, n),
            "w0": rng.integers(0, 6, n),
            "normal": rng.normal(mean, 0.7).round(3),
            "count": rng.poisson(mean * exposure),
            "spread": rng.negative_binomial(2, 2 / (2 + mean)),
            "lapsed": rng.binomial(1, p),
            "status": np.where(rng.random(n) < p, "stayed", "left"),
            "n": trials,
            "s": rng.binomial(trials, p),
            "size": size.round(4),
            "loss": rng.gamma(2 * rng.poisson(mean / 3), 100).round(2),
            "plan": rng.choice(["basic", "gold", "silver"], n),
        }
    )


def model(rng, kind):
    def pick(options):
        return options[rng.integers(len(options))]

    response, family, links, weights, takes_offset = kind
    link = pick(links)
    parts = [pick(SHAPES).format(*rng.choice(VARIABLES, 4)), *rng.choice(VARIABLES, pick([0, 1]))]
    if takes_offset and link in ("log", "logit") and rng.random() < 0.5:
        parts.append("offset(log(E))")
    right = pick(["{}"] * 6 + ["{} - 1", "0 + {}"]).format(" + ".join(rng.permutation(parts)))
    return {
        "formula": f"{response} ~ {right}",
        "family": family,
        "link": link,
        "weights": pick(weights),
        "power": pick([1.2, 1.5, 1.8]) if family == "tweedie" else None,
        "k": pick([1, 2.5]) if family == "negative.binomial" else None,
    }


def main(folder, seed, count):
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    models = []
    for index in range(count):
        name = f"table{index // MODELS_PER_TABLE}.csv"
        if index % MODELS_PER_TABLE == 0:
            table(rng, rng.integers(50, 120)).to_csv(folder / name, index=False, na_rep="NA")
        kind = KINDS[index % len(KINDS)]
        models.append({"id": f"{kind[1]}_{index}", "data": name, **model(rng, kind)})
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in models)
    (folder / "cases.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
