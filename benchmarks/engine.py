"""Time the engine against R's glm, statsmodels and glum. docs/engine-speed.md has the method.

python -m benchmarks.engine [speed] [memory] [scaling] [separation]
"""

import os

# One thread each. This comes before numpy loads, and R and other child processes inherit it.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import ctypes
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import glum
import numpy as np
import pandas as pd
import statsmodels.api as sm

import glm

ROUNDS = 5
ROUND_SECONDS = 0.2  # quick fits are repeated to fill this
SLOW_SECONDS = 3  # a tool that takes longer than this for one fit gets only one round
MOTOR_LEVELS = (6, 12, 11, 2, 14, 10)
TEXT = {
    "str": lambda column: column.astype(str),  # held by Arrow
    "objects": lambda column: column.astype(object),  # rows share their strings, as from read_csv
    "unshared objects": lambda column: column.astype(str).astype(object),
    "lists": lambda column: column.astype(str),  # every column becomes one, with unshared strings
}


class Workload(NamedTuple):
    rows: int
    levels: tuple[int, ...]  # of each factor
    numeric: int
    family: str
    offset: bool = False
    text: str = ""  # a key of TEXT, if factors arrive as text for each tool to code

    @property
    def link(self):
        return "logit" if self.family == "binomial" else "log"

    @property
    def factors(self):
        return [f"f{i}" for i in range(len(self.levels))]

    @property
    def terms(self):
        return self.factors + [f"x{i}" for i in range(self.numeric)]

    @property
    def formula(self):
        return "y ~ " + " + ".join(self.terms + ["offset(log(E))"] * self.offset)

    def __str__(self):
        columns = 1 + sum(self.levels) - len(self.levels) + self.numeric
        factors = f"{len(self.levels)} factors{f' as {self.text}' if self.text else ''}"
        return f"{self.rows:,} x {columns}, {self.family}, {factors}, {self.numeric} numeric"

    def table(self):
        rng = np.random.default_rng(1)
        data, eta = {}, np.zeros(self.rows)
        for i, count in enumerate(self.levels):
            codes = rng.permutation(np.arange(self.rows) % count)
            data[f"f{i}"] = pd.Categorical.from_codes(codes, [f"L{j:02}" for j in range(count)])
            eta += rng.normal(0, 0.2, count)[codes]
        for i in range(self.numeric):
            data[f"x{i}"] = rng.normal(size=self.rows)
            eta += rng.normal(0, 0.1) * data[f"x{i}"]
        data["E"] = rng.uniform(0.05, 1, self.rows)
        mean = 0.1 * data["E"] * np.exp(eta) if self.offset else 10 * np.exp(eta)
        mean = 1 / (1 + np.exp(-eta)) if self.family == "binomial" else mean
        data["y"] = glm.family(self.family).sample(rng, mean, 0.5 if self.family == "Gamma" else 1)
        table = pd.DataFrame(data)
        if self.text:
            table = table.assign(**{name: TEXT[self.text](table[name]) for name in self.factors})
        return table.to_dict("list") if self.text == "lists" else table


MOTOR = [Workload(680_000, MOTOR_LEVELS, numeric, "poisson", offset=True) for numeric in (0, 2)]
LARGE = [workload._replace(text=text) for text in ("", *TEXT) for workload in MOTOR]
WORKLOADS = [
    Workload(12, (3, 4), 0, "poisson"),
    Workload(12, (3, 4), 0, "poisson", text="str"),
    Workload(1_000, (3, 4), 4, "Gamma", text="str"),
    Workload(1_000, (), 9, "binomial"),
    Workload(100_000, (5, 7, 10), 10, "poisson"),
    Workload(100_000, (), 29, "binomial"),
    *LARGE,
]


def log_exposure(workload, table):
    return np.log(table["E"].to_numpy()) if workload.offset else None


def with_engine(workload, table):
    fit = glm.fit(workload.formula, table, workload.family, workload.link)
    return fit.coefficients, fit.standard_errors, fit.deviance


def with_statsmodels(workload, table):
    """Through get_dummies, which is quicker than its formula interface."""
    X = pd.get_dummies(table[workload.terms], drop_first=True).to_numpy(float)
    family = {
        "poisson": sm.families.Poisson,
        "binomial": sm.families.Binomial,
        "Gamma": partial(sm.families.Gamma, sm.families.links.Log()),
    }[workload.family]()
    X = np.column_stack([np.ones(len(X)), X])
    fit = sm.GLM(table["y"].to_numpy(), X, family, offset=log_exposure(workload, table)).fit()
    return fit.params, fit.bse, fit.deviance


def with_glum(workload, table):
    """Unpenalised, on categorical columns, which is its fast path."""
    if workload.text == "lists":  # straight to their types, which is quicker than DataFrame(table)
        factors = {name: pd.Categorical(table[name]) for name in workload.factors}
        numbers = {name: np.array(table[name], float) for name in table.keys() - factors}
        table = pd.DataFrame(factors | numbers, copy=False)
    X, y, offset = table[workload.terms], table["y"].to_numpy(), log_exposure(workload, table)
    if workload.text:
        X = X.astype(dict.fromkeys(workload.factors, "category"))
    model = glum.GeneralizedLinearRegressor(
        family=workload.family.lower(), link=workload.link, alpha=0, drop_first=True
    ).fit(X, y, offset=offset)
    mu = model.predict(X, offset=offset)
    phi = None if workload.family == "Gamma" else 1.0
    errors = model.std_errors(X, y, mu=mu, dispersion=phi, robust=False, expected_information=True)
    return model.coef_, errors, model.family_instance.deviance(y, mu)


IN_PYTHON = {"engine": with_engine, "statsmodels": with_statsmodels, "glum": with_glum}


def time_in_python(tool, workload, table, repeats):
    start = time.process_time()
    for _ in range(repeats):
        deviance = tool(workload, table)[-1]
    return (time.process_time() - start) / repeats, deviance


@contextmanager
def r_timer(workload, table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table.to_csv(path, index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), path, workload.formula]
        command += [workload.family, workload.link, "text" if workload.text else "factors"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text="str", **pipes) as process:

            def timer(repeats):
                print(repeats, file=process.stdin, flush=True)
                return tuple(map(float, process.stdout.readline().split()))

            yield timer


def race(timers):
    """Each tool's median seconds and its deviance, after a warm-up, with rounds interleaved."""
    first = {name: timer(1) for name, timer in timers.items()}
    quick = {name: timer for name, timer in timers.items() if first[name][0] < SLOW_SECONDS}
    repeats = {
        name: 1 + int(ROUND_SECONDS / max(timer(2)[0], 1e-3)) for name, timer in quick.items()
    }
    times = {name: [] if name in quick else [first[name][0]] for name in timers}
    for _ in range(ROUNDS):
        for name, timer in quick.items():
            times[name].append(timer(repeats[name])[0])
    return {name: (statistics.median(times[name]), first[name][1]) for name in timers}


def speed():
    print("| Model | engine | statsmodels | glum | R | Lead |\n|---|--:|--:|--:|--:|--:|")
    for workload in WORKLOADS:
        table = workload.table()
        timers = {
            name: partial(time_in_python, f, workload, table) for name, f in IN_PYTHON.items()
        }
        with ExitStack() as stack:
            if workload in LARGE and workload.text:  # only glum is near enough to matter
                del timers["statsmodels"]
            else:
                timers["R"] = stack.enter_context(r_timer(workload, table))
            results = race(timers)
        (ours, *theirs), deviances = zip(*results.values(), strict=True)
        np.testing.assert_allclose(deviances, deviances[0], rtol=1e-6)
        cells = " | ".join(milliseconds(results.get(name)) for name in (*IN_PYTHON, "R"))
        print(f"| {workload} | {cells} | {min(theirs) / ours:.1f}x |", flush=True)


def milliseconds(result):
    return f"{1000 * result[0]:,.{2 if result[0] < 0.1 else 0}f}" if result else ""


def resident_megabytes(field):
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def growth(tool, workload):
    tool(workload, workload._replace(rows=20_000).table())  # loads whatever it imports late
    table = workload.table()
    ctypes.CDLL(None).malloc_trim(0)  # or the fit would reuse freed memory without being charged
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident_megabytes("VmRSS")
    tool(workload, table)
    return resident_megabytes("VmHWM") - before


def peak_megabytes(tool, workload):
    """How far one fit raises the resident memory of a fresh process, on Linux."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(growth, (tool, workload))


def memory():
    print("| Model | engine | glum |\n|---|--:|--:|")
    for workload in LARGE:
        ours, theirs = (peak_megabytes(tool, workload) for tool in (with_engine, with_glum))
        print(f"| {workload} | {ours:.0f} | {theirs:.0f} |", flush=True)


def scaling():
    print("| Model | Time for 10x the rows | Memory for 10x the rows |\n|---|--:|--:|")
    for large in (MOTOR[1], Workload(500_000, (), 29, "binomial")):
        both = (large._replace(rows=large.rows // 10), large)
        times = race({w: partial(time_in_python, with_engine, w, w.table()) for w in both})
        small_peak, large_peak = (peak_megabytes(with_engine, workload) for workload in both)
        time_ratio = times[large][0] / times[both[0]][0]
        print(f"| up to {large} | {time_ratio:.1f}x | {large_peak / small_peak:.1f}x |", flush=True)


SEPARATED = {
    "A level with no claims": ("poisson", lambda t: t.y * (t.f1 != "L03")),
    "The base level with no claims": ("poisson", lambda t: t.y * (t.f1 != "L00")),
    "A level with no successes": ("binomial", lambda t: (t.y > 0) & (t.f1 != "L03")),
    "Complete separation": ("binomial", lambda t: t.x0 + t.x1 / 2 + (t.f0 == "L01") > 0.2),
}


def separation():
    warnings.simplefilter("ignore", glm.GlmWarning)
    print("| Data | Rows | Seconds | Megabytes |\n|---|--:|--:|--:|")
    for name, (family, response) in SEPARATED.items():
        for rows in (68_000, 680_000):
            workload = MOTOR[1]._replace(rows=rows)
            table = workload.table().assign(y=response)
            workload = workload._replace(family=family, offset=family == "poisson")
            seconds, _ = time_in_python(with_engine, workload, table, 1)
            tracemalloc.start()
            with_engine(workload, table)
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            print(f"| {name} | {rows:,} | {seconds:.2f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, memory, scaling, separation)}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
