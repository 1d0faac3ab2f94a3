"""Models on which plain IRLS fails or misleads, checked against R and against other optimisers."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import glm
from glm import separation

pytestmark = pytest.mark.filterwarnings("ignore::glm.GlmWarning")


def codes(fit):
    return [warning.code for warning in fit.warnings]


@pytest.mark.parametrize(
    ("name", "running_off"),
    [
        ("complete_separation", ["(Intercept)", "x"]),
        ("quasi_separation", ["gc"]),
        ("poisson_zero_level", ["gc"]),
    ],
)
def test_separation_is_named(hard, name, running_off):
    with pytest.warns(glm.GlmWarning, match="No finite estimate exists"):
        fit = hard[name].fit()
    (warning,) = fit.warnings
    limit, valid = hard[name]["r_tight"], ~np.isin(fit.names, running_off)
    assert warning.values["names"] == running_off
    assert warning.values["deviance"] == pytest.approx(limit["deviance"], abs=1e-9)
    assert_allclose(fit.coefficients[valid], np.array(limit["coef"])[valid], atol=1e-8)
    assert_allclose(fit.standard_errors[valid], np.array(limit["se"])[valid], rtol=1e-6)
    for values in (fit.wald_statistics, fit.p_values, fit.intervals().lower):
        assert list(np.isfinite(values)) == list(valid)
    line = next(line for line in fit.summary().splitlines() if line.startswith(running_off[-1]))
    assert line.split()[-2:] == ["NA", "NA"]
    assert "Warning: No finite estimate exists" in fit.summary()


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("log_binomial", "reference", "needs_start"),
        ("identity_poisson_interior", "reference", "needs_start"),
        ("gaussian_log_with_zero", "r_tight", "needs_start"),
        ("logit_overshoot", "r_tight", "restarted"),
    ],
)
def test_the_maximum_is_found_where_r_needs_a_start(hard, name, source, expected):
    fit, reference = hard[name].fit(), hard[name][source]
    assert codes(fit) == [expected]
    assert_allclose(fit.coefficients, reference["coef"], rtol=1e-6)
    assert fit.deviance == pytest.approx(reference["deviance"], rel=1e-10)
    assert (np.diff([step.deviance for step in fit.iterations]) <= 0).all()
    if "se" in reference:
        assert_allclose(fit.standard_errors, reference["se"], rtol=1e-5)


def test_a_maximum_on_the_boundary_is_returned_and_flagged(hard):
    fit = hard["identity_poisson_boundary"].fit()
    assert codes(fit) == ["needs_start", "boundary"]
    assert fit.warnings[1].values == {"row": 1, "mean": 0}
    assert_allclose(fit.coefficients, [0, 43 / 28], atol=1e-8)
    assert np.isnan(fit.p_values).all()


def test_longley_keeps_nine_digits(hard):
    fit, expected = hard["longley"].fit(), hard["longley"]["r_default"]
    assert codes(fit) == []
    assert_allclose(fit.coefficients, expected["coef"], rtol=1e-10)
    assert_allclose(fit.standard_errors, expected["se"], rtol=1e-10)


def test_a_raw_cubic_keeps_its_columns(hard):
    fit, centred = hard["raw_cubic_year"].fit(), hard["raw_cubic_year"]["reference"]
    assert codes(fit) == ["ill_conditioned"]
    assert "centring" in str(fit.warnings[0])
    assert fit.coefficients[-1] == pytest.approx(centred["top_coef"], rel=1e-6)
    assert fit.standard_errors[-1] == pytest.approx(centred["top_se"], rel=1e-6)


@pytest.mark.parametrize("degree", [5, 6, 8])
@pytest.mark.parametrize("family", ["poisson", "gaussian"])
def test_a_raw_quintic_or_worse_is_beyond_precision(hard, degree, family):
    formula = "N ~ " + " + ".join(f"I(year^{power})" for power in range(1, degree + 1))
    assert "precision_lost" in codes(glm.fit(formula, hard["raw_quintic_year"].data, family))


def test_a_centred_quintic_is_ordinary(hard):
    case = hard["raw_quintic_year"]
    fit = glm.fit(case["formula"].replace("year^", "(year - 2005)^"), case.data, "poisson")
    assert codes(fit) == []
    assert fit.coefficients[-1] == pytest.approx(case["reference"]["top_coef"], rel=1e-6)


@pytest.mark.parametrize(
    ("name", "code", "row", "words"),
    [("gamma_with_zero", "bad_response", 1, "y > 0"), ("zero_exposure", "not_finite", 2, "drop")],
)
def test_bad_data_is_refused_with_the_row_and_the_rule(hard, name, code, row, words):
    with pytest.raises(glm.GlmError, match=words) as caught:
        hard[name].fit()
    assert (caught.value.code, caught.value.values["row"]) == (code, row)


def test_a_zero_base_level_sends_every_level_of_its_factor_off():
    data = {"g": list("aabbcc"), "x": [1, 2, 1, 3, 2, 5], "y": [0, 0, 2, 3, 1, 4]}
    (warning,) = glm.fit("y ~ g + x", data, "poisson").warnings
    assert warning.values["names"] == ["(Intercept)", "gb", "gc"]


def test_a_class_that_a_level_never_takes_is_separation():
    data = {"g": list("aaaaaabbbb"), "y": list("pqrpqrpqpq")}
    fit = glm.fit("y ~ g", data, "multinomial")
    assert codes(fit) == ["separation"]
    assert fit.untestable.tolist() == [[False, False], [False, True]]
    assert fit.deviance == pytest.approx(12 * np.log(3) + 8 * np.log(2))


FORMULAS = ["y ~ z", "y ~ g", "y ~ x + z + g", "y ~ g * z", "y ~ g + I(z > 0)", "y ~ g * I(z > 0)"]


def random_table(rng, n):
    return {
        "x": rng.integers(0, 8, n) * 10.0 ** rng.integers(-2, 4),
        "z": rng.normal(size=n).round(1),
        "g": rng.permutation(np.resize(list("abc"), n)),
    }


def separable_rows(X, pull):
    """The most rows that one direction can move the way they pull, by linear programming."""
    X, edge = X / np.abs(X).max(axis=0), pull != 0
    m, p = edge.sum(), X.shape[1]
    found = optimize.linprog(
        np.r_[np.zeros(p), -np.ones(m)],
        A_ub=np.c_[-X[edge] * pull[edge, None], np.eye(m)],
        b_ub=np.zeros(m),
        A_eq=np.c_[X[~edge], np.zeros((len(X) - m, m))],
        b_eq=np.zeros(len(X) - m),
        bounds=[(None, None)] * p + [(0, 1)] * m,
    )
    return round(-found.fun)


@pytest.mark.parametrize("sample_rows", [4, separation.SAMPLE_ROWS])
@pytest.mark.parametrize("seed", range(60))
def test_separation_agrees_with_linear_programming(monkeypatch, seed, sample_rows):
    monkeypatch.setattr(separation, "SAMPLE_ROWS", sample_rows)
    rng = np.random.default_rng(seed)
    n = rng.integers(8, 40)
    data = random_table(rng, n)
    link = ["logit", "probit", "cloglog", "log"][seed % 4]
    mean = 1 / (1 + np.exp(rng.normal() - rng.uniform(0, 4) * data["z"]))
    y = data["y"] = rng.poisson(mean) if link == "log" else rng.binomial(1, mean)
    formula = rng.choice([*FORMULAS, "y ~ g + x - 1"])
    fit = glm.fit(formula, data, "poisson" if link == "log" else "binomial", link)
    pull = -1.0 * (y == 0) if link == "log" else 2.0 * y - 1
    found = [warning.values["count"] for warning in fit.warnings if warning.code == "separation"]
    X = fit.model.design.matrix()[:, np.isfinite(fit.coefficients)]
    assert sum(found) == separable_rows(X, pull)
    assert "not_converged" not in codes(fit)


def large_table(n=30_000):
    rng = np.random.default_rng(0)
    data = {"x": rng.normal(size=n), "g": rng.integers(0, 12, n), "h": rng.integers(0, 9, n)}
    return data | {"coin": rng.integers(0, 2, n), "row": np.arange(n)}


@pytest.mark.parametrize(
    ("response", "family", "exact", "running_off"),
    [
        ("I(x > g/10)", "binomial", lambda data: data["row"] >= 0, 21),
        ("I(coin * (g > 0))", "binomial", lambda data: data["g"] == 0, 12),
        ("I(coin * (h != 3))", "poisson", lambda data: data["h"] == 3, 1),
    ],
)
def test_large_separated_data_is_named_in_little_memory(response, family, exact, running_off):
    data = large_table()
    tracemalloc.start()
    fit = glm.fit(f"{response} ~ x + factor(g) + factor(h)", data, family)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    (warning,) = fit.warnings
    assert (warning.values["count"], fit.untestable.sum()) == (exact(data).sum(), running_off)
    assert peak < 2 * fit.model.design.matrix().nbytes


def test_separated_classes_reach_their_limit_on_large_data():
    data = large_table()
    fit = glm.fit("y ~ x", data | {"y": np.digitize(data["x"], [-0.5, 0.5])}, "multinomial")
    assert (codes(fit), fit.warnings[0].values["deviance"]) == (["separation"], 0)


def test_one_row_outside_the_sample_can_undo_separation():
    data = large_table()
    data["y"] = np.where(data["h"] == 3, 0, data["coin"])
    data["y"][np.flatnonzero(data["h"] == 3)[-1]] = 1
    data["y"][data["g"] == 5] = 0
    (warning,) = glm.fit("y ~ factor(g) + factor(h)", data, "binomial").warnings
    assert warning.values["names"] == ["factor(g)5"]


BOUNDED = [("poisson", "identity"), ("poisson", "sqrt"), ("binomial", "log")]
BOUNDED += [("binomial", "identity"), ("exponential", "identity"), ("exponential", "inverse")]


@pytest.mark.parametrize("seed", range(60))
def test_no_optimiser_improves_on_a_fit_with_a_bounded_link(seed):
    rng = np.random.default_rng(seed)
    family, link = BOUNDED[seed % len(BOUNDED)]
    n = rng.integers(10, 80)
    data = random_table(rng, n)
    mean = np.exp(rng.uniform(0.3, 2) * data["z"] + rng.normal())
    data["w"] = rng.integers(1, 10, n)
    mean = mean / (1 + mean) if family == "binomial" else mean
    y = data["y"] = glm.family(family).sample(rng, mean, w=data["w"])
    formula = rng.choice([*FORMULAS, "y ~ z + offset(z^2/50)"])
    fit = glm.fit(formula, data, family, link, weights="w")
    assert "not_converged" not in codes(fit)

    X = fit.model.design.matrix()[:, np.isfinite(fit.coefficients)]
    X = X / np.abs(X).max(axis=0)
    low, high = (-np.inf, 0) if link == "log" else (0, 1 if family == "binomial" else np.inf)

    def deviance(change):
        eta = np.clip(fit.linear_predictor + X @ change, low + 1e-13, high - 1e-13)
        return data["w"] @ fit.family.unit_deviance(y, fit.link.inverse(eta))

    room = (low - fit.linear_predictor, high - fit.linear_predictor)
    inside = optimize.LinearConstraint(X, *room)
    other = optimize.minimize(deviance, np.zeros(X.shape[1]), method="SLSQP", constraints=inside)
    feasible = (X @ other.x >= room[0] - 1e-9).all() and (X @ other.x <= room[1] + 1e-9).all()
    assert not feasible or fit.deviance <= other.fun * (1 + 1e-6) + 1e-6
    distance = np.minimum(-room[0], room[1]).min()
    assert ("boundary" in codes(fit)) == (distance < 1e-6 and family != "exponential")


def test_a_normal_level_below_zero_has_no_finite_logarithm():
    fit = glm.fit("y ~ g", {"g": list("aabb"), "y": [2, 4, -1, 0]}, link="log")
    assert codes(fit) == ["needs_start", "separation"]
    assert fit.warnings[1].values["names"] == ["gb"]


def test_extreme_working_weights_are_not_called_collinearity():
    data = {"x": [1, 2, 3, 4], "y": [1e-4, 1e-2, 1, 1e7]}
    assert "ill_conditioned" not in codes(glm.fit("y ~ x", data, link="log"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ g * x", "y ~ I(0 * x) - 1"])
@pytest.mark.parametrize("y", [[0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 1, 1]])
@pytest.mark.parametrize("family", ["gaussian", "poisson", "binomial", "multinomial"])
def test_degenerate_data_gives_a_result_or_a_refusal(family, y, formula):
    data = {"y": y, "x": [1, 2, 3, 4], "g": list("abab")}
    for link in glm.family(family).links:
        try:
            fit = glm.fit(formula, data, family, link.name)
        except glm.GlmError as error:
            assert error.code in ("no_valid_start", "one_level")
        else:
            assert fit.deviance >= 0
            assert fit.summary()
            assert len(fit.cooks_distance) == len(fit.predict().value) == 4
