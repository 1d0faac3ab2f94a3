"""Runs the scripts that the lab writes in R itself, and compares what R prints and fits."""

import csv
import io
import os
import shutil
import subprocess

import numpy as np
import pytest

from study.lab.r_script import r_files

ODD = ["=1+1", 'say "hi"', "back\\slash", "'quoted", "None", "ת״א, יפו", '");stop("ran']
NAMES = ["מספר תביעות", "אזור", "if", 'a"b\\c', "2nd", "flag", "TRUE", "spoilt", "חשיפה"]
FREQUENCY = "claims ~ area + age + ncd + offset(log(exposure))"
CASES = {
    "poisson": ("motor", FREQUENCY, "poisson"),
    "quasipoisson": ("motor", "claims/exposure ~ area * fuel", "quasipoisson", None, "exposure"),
    "negative binomial": ("motor", FREQUENCY, "negative.binomial", None, None, None, 2.5),
    "tweedie": ("motor", "claims ~ age + log(exposure, base = 2)", "tweedie", None, None, 1.5),
    "gaussian": ("severity", "log(amount) ~ . - cover"),
    "gamma": ("severity", "amount ~ vehicle + I(vehicle_age^2)", "Gamma"),
    "known dispersion": ("severity", "amount ~ area", "Gamma", "log", None, None, None, 0.4),
    "exponential": ("severity", "amount ~ vehicle", "exponential", "log"),
    "inverse gaussian": ("severity", "amount ~ cover", "inverse.gaussian", "log"),
    "multinomial": ("severity", "vehicle ~ area + vehicle_age", "multinomial"),
    "binomial": ("lapse", 'payment ~ relevel(channel, ref = "online") + years', "binomial"),
    "quasibinomial": ("lapse", "cbind(lapsed, years) ~ channel", "quasibinomial", "probit"),
    "needs a start": ("lapse", "lapsed ~ channel + years", "binomial", "log"),
    "relevelled numbers": ("motor", "claims ~ relevel(ncd, 3) + factor(ncd > 9 | ncd < 2)"),
    "odd names": ("odd", "`מספר תביעות` ~ אזור + offset(log(חשיפה))", "poisson"),
    "odd terms": ("odd", '`מספר תביעות` ~ if + `a"b\\c` + X2nd + flag + `TRUE`', "poisson"),
    "odd text": ("odd", """חשיפה ~ I(אזור == '");stop("ran') + I(אזור == "back\\slash")"""),
    "odd weights": ("odd", "חשיפה ~ flag", "Gamma", "log", "2nd"),
}
# R escapes some characters where it prints a name, and the script spells these calls otherwise.
PRINTED_OTHERWISE = {
    "multinomial", "needs a start", "relevelled numbers", "odd terms", "odd text", "odd names",
}  # fmt: skip
PACKAGES = {"negative binomial": "MASS", "tweedie": "statmod", "multinomial": "nnet"}
RUNNER = """
for (folder in list.dirs(recursive = FALSE)) {
  here <- setwd(folder)
  try({
    capture.output(source("fit.R", encoding = "UTF-8"), file = "printed")
    writeLines(sprintf("%.17g", c(deviance(fit), t(coef(fit)))), "numbers")
  }, outFile = "error")
  setwd(here)
}
"""


def odd_file():
    rng, file = np.random.default_rng(1), io.StringIO()
    rows = [
        [rng.poisson(9), ODD[i % 7], i % 3, "xyz"[i % 4 % 3], 1 + i % 5, i % 2 == 0, rng.normal(),
         "?" if i == 5 else i, "" if i == 3 else f"{rng.uniform(1, 9):.2f}".replace(".", ",")]
        for i in range(70)
    ]  # fmt: skip
    csv.writer(file, delimiter=";").writerows([NAMES, *rows])
    return file.getvalue().encode("cp1255")


@pytest.fixture(scope="module")
def rscript():
    if not (found := shutil.which("Rscript")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No R: apt install r-base-core")
    return found


@pytest.fixture(scope="module")
def results(rscript, fit, read, tmp_path_factory):
    """One R runs every script, as starting it takes longer than they do."""
    root, fits = tmp_path_factory.mktemp("r"), {}
    odd = read(
        odd_file(), kinds={"if": "factor"}, bases={"אזור": "=1+1", "if": "2", "flag": "TRUE"}
    )
    for name, (source, *model) in CASES.items():
        fits[name] = fit(odd if source == "odd" else source, *model)
        (root / name).mkdir()
        for file, content in r_files(fits[name]).items():
            (root / name / file).write_bytes(content)
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run([rscript, "-"], input=RUNNER.encode(), cwd=root, env=environment, check=True)
    return root, fits


@pytest.mark.parametrize("name", CASES)
def test_r_repeats_the_fit(results, name):
    folder, fit = results[0] / name, results[1][name].fit
    if (folder / "error").exists():
        error = (folder / "error").read_text("utf-8")
        if "no package called" in error and name in PACKAGES:
            pytest.skip(f"R lacks the package {PACKAGES[name]}")
        pytest.fail(error)
    numbers = [float(x.replace("NA", "nan")) for x in (folder / "numbers").read_text().split()]
    expected = [fit.deviance, *fit.coefficients.ravel()]
    tolerance = 1e-4 if name in ("multinomial", "needs a start") else 1e-8
    assert numbers == pytest.approx(expected, tolerance, nan_ok=True)
    if name not in PRINTED_OTHERWISE:
        ours, printed = fit.summary(), (folder / "printed").read_text("utf-8")
        if name == "exponential":  # R has no AIC but the gamma's
            ours = ours.partition("AIC")[0]
        assert ours in printed


def test_a_hebrew_script_runs_as_a_file_where_r_has_no_locale(rscript, results):
    folder, environment = results[0] / "odd names", os.environ | {"LC_ALL": "C"}
    done = subprocess.run([rscript, "fit.R"], cwd=folder, env=environment, capture_output=True)
    deviance = results[1]["odd names"].fit.summary().split("Residual deviance")[1].split("\n")[0]
    assert done.returncode == 0, done.stderr
    assert deviance in done.stdout.decode() and "אזורת״א, יפו" in done.stdout.decode()
