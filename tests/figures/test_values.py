"""Each figure's numbers, against scipy or a closed form."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

import glm
from study.figures import PLOTS, deviance_drop, irls_steps, residual_plots
from study.figures.counts import draw_counts


def picture(figure_id, **changes):
    plot = PLOTS[figure_id]
    settings = plot.settings({name: str(value) for name, value in changes.items()})
    assert {name: settings[name] for name in changes} == changes
    return plot.draw(**settings)


def xy(mark):
    return mark.points.reshape(2, -1)


def poisson_coefficients(x, y):
    X = np.column_stack([np.ones_like(x), x])
    return optimize.root(lambda beta: X.T @ (y - np.exp(X @ beta)), [np.log(y.mean()), 0]).x


@pytest.mark.parametrize(
    ("family", "reference"),
    [
        (glm.family("poisson"), stats.poisson),
        (glm.family("negative.binomial", k=10), lambda mu: stats.nbinom(10, 10 / (10 + mu))),
    ],
)
def test_counts_are_fixed_quantiles_of_their_distribution(family, reference):
    mu = np.linspace(0.1, 80, 150)
    quantiles = np.random.default_rng(6).random(len(mu))
    assert draw_counts(family, mu, 6).tolist() == reference(mu).ppf(quantiles).tolist()


def test_the_line_goes_negative_where_the_poisson_curve_does_not():
    drawn = picture("line-on-counts")
    x, y = xy(drawn.legend["counts"])
    line = np.polyval(np.polyfit(x, y, 1), x)
    intercept, slope = poisson_coefficients(x, y)
    assert xy(drawn.legend["line"])[1] == approx(line)
    assert xy(drawn.legend["curve"])[1] == approx(np.exp(intercept + slope * x), rel=1e-5)
    assert drawn.values["negative"] == (line < 0).sum() > 5
    assert picture("line-on-counts", steepness=0).values["negative"] == 0


def test_a_small_move_changes_no_count_by_much():
    before, after = (picture("line-on-counts", steepness=each) for each in (0.3, 0.31))
    assert np.abs(xy(before.legend["counts"]) - xy(after.legend["counts"])).max() == 1


@pytest.mark.parametrize(
    ("settings", "reference", "n", "theta"),
    [
        ({"family": "gaussian", "gaussian_mean": -2, "variance": 4}, stats.norm(-2, 2), 1, -2),
        ({"family": "poisson", "poisson_mean": 2.5}, stats.poisson(2.5), 1, np.log(2.5)),
        (
            {"family": "binomial", "binomial_mean": 0.2, "trials": 7},
            stats.binom(7, 0.2),
            7,
            np.log(1 / 4),
        ),
        ({"family": "Gamma", "gamma_mean": 6, "shape": 3}, stats.gamma(3, scale=2), 1, -1 / 6),
    ],
)
def test_family_shapes(settings, reference, n, theta):
    drawn = picture("family-shapes", **settings)
    y, f = xy(drawn.panels[0].marks[1])
    assert f == approx(
        reference.pdf(y) if hasattr(reference, "pdf") else reference.pmf(np.rint(n * y))
    )
    mean = reference.mean() / n
    assert drawn.values["theta"] == approx(theta)
    assert drawn.values["var"] == approx(reference.var() / n**2)
    thetas, b = xy(drawn.panels[1].marks[0])
    assert np.interp(theta, thetas, np.gradient(b, thetas)) == approx(mean, rel=0.01)
    tangent = np.polyfit(*xy(drawn.legend["tangent"]), 1)
    assert tangent[0] == approx(mean)
    assert np.polyval(tangent, theta) == approx(np.interp(theta, thetas, b), abs=0.01)


@pytest.mark.parametrize(
    ("link", "inverse"),
    [
        ("identity", np.positive),
        ("log", np.exp),
        ("logit", special.expit),
        ("inverse", np.reciprocal),
    ],
)
def test_link_functions(link, inverse):
    means = picture("link-functions", link=link, intercept=-1.2, slope=0.5).values["means"]
    assert means == approx({x: inverse(-1.2 + 0.5 * x) for x in range(6)})


def test_the_inverse_link_has_no_mean_at_zero_and_its_branches_are_not_joined():
    drawn = picture("link-functions", link="inverse", intercept=-0.3, slope=0.1)
    assert list(drawn.values["means"]) == [0, 1, 2, 4, 5]
    branches = [xy(mark)[1] for mark in drawn.panels[1].marks if mark.kind == "line"]
    assert [set(np.sign(branch)) for branch in branches] == [{-1}, {1}]


@pytest.mark.parametrize("interaction", [0, -0.01])
def test_the_relativity_changes_with_age_only_under_an_interaction(interaction):
    drawn = picture("interaction", scale="response", interaction=interaction, area=0.5)
    (age, rural), (_, urban) = xy(drawn.legend["rural"]), xy(drawn.legend["urban"])
    assert urban / rural == approx(np.exp(0.5 + interaction * (age - 20)))
    assert drawn.values["oldest"] == approx(np.exp(0.5 + 50 * interaction))
    on_link_scale = picture("interaction", scale="link", interaction=interaction, area=0.5)
    assert xy(on_link_scale.legend["urban"])[1] == approx(np.log(urban))


def test_an_irls_step_is_newtons_under_the_canonical_link():
    X, start = np.column_stack([np.ones(5), irls_steps.X]), np.array([1.2, -0.4])
    mu = np.exp(X @ start)
    newton = start + np.linalg.solve(X.T * mu @ X, X.T @ (irls_steps.COUNTS - mu))
    values = picture("irls-steps", steps=1, intercept=1.2, slope=-0.4).values
    assert values["beta"] == approx(newton)
    assert values["height"] == approx(
        stats.poisson.logpmf(irls_steps.COUNTS, np.exp(X @ newton)).sum()
    )
    assert values["height"] < stats.poisson.logpmf(irls_steps.COUNTS, mu).sum()  # it overshoots


def test_every_start_reaches_the_maximum():
    best = poisson_coefficients(irls_steps.X, irls_steps.COUNTS)
    for settings in PLOTS["irls-steps"].extremes():
        drawn = picture("irls-steps", **{**settings, "steps": irls_steps.MOST_STEPS})
        assert drawn.values["beta"] == approx(best, abs=1e-7)


def test_each_contour_is_level():
    intercepts, slopes = irls_steps.contours()
    mu = np.exp(intercepts[..., None] + slopes[..., None] * irls_steps.X)
    heights = stats.poisson.logpmf(irls_steps.COUNTS, mu).sum(axis=-1)
    depths = picture("irls-steps").values["top"] - heights
    assert np.abs(depths - irls_steps.DEPTHS[:, None]).max() < 1e-3


@pytest.mark.parametrize(
    ("settings", "log_density", "deviance"),
    [
        ({"poisson_y": 0}, lambda mu: -mu, 10),
        ({"poisson_y": 3}, lambda mu: stats.poisson.logpmf(3, mu), 2 * (3 * np.log(0.6) + 2)),
        (
            {"family": "gaussian", "gaussian_y": 3, "variance": 9},
            lambda mu: stats.norm.logpdf(3, mu, 3),
            4,
        ),
        (
            {"family": "Gamma", "gamma_y": 3, "dispersion": 0.5},
            lambda mu: stats.gamma.logpdf(3, 2, scale=mu / 2),
            2 * (-0.4 - np.log(0.6)),
        ),
    ],
)
def test_the_scaled_deviance_is_twice_the_gap(settings, log_density, deviance):
    values = picture("deviance-gap", mu=5, **settings).values
    assert values["gap"] == approx(log_density(values["y"]) - log_density(5))
    assert values["scaled"] == approx(2 * values["gap"])
    assert values["deviance"] == approx(deviance)


@pytest.mark.parametrize(("added", "claims", "effect"), [(1, 2, 1), (3, 25, 1.5), (6, 40, 2)])
def test_the_simulated_drops_are_those_of_fitted_models(added, claims, effect):
    drops = deviance_drop.simulate(added, claims, effect)
    levels = np.repeat(list("abcdefg")[: added + 1], claims)
    for portfolio in (0, 1, 3999):
        sizes = deviance_drop.unit_claims()[: added + 1, :claims, portfolio].ravel()
        data = {"size": sizes * np.where(levels == "a", effect, 1), "level": levels}
        fit = glm.fit("size ~ level", data, "exponential", "log")
        assert drops[portfolio] == approx(fit.null_deviance - fit.deviance, abs=1e-5)


@pytest.mark.parametrize("added", [1, 3, 6])
def test_the_chi_square_holds_for_large_samples_only(added):
    drawn = picture("deviance-drop", added=added, claims=40)
    x, density = xy(drawn.legend["chi-square"])
    assert density == approx(stats.chi2.pdf(x, added))
    assert drawn.values["critical"] == approx(stats.chi2.ppf(0.95, added))
    assert drawn.values["rejected"] == approx(0.05, abs=0.01)
    assert picture("deviance-drop", added=added, claims=1).values["rejected"] > 0.065


def test_the_bars_areas_are_the_shares_that_they_stand_for():
    drawn = picture("deviance-drop", effect=1.2)
    areas = {}
    for name in ("kept", "rejected"):
        x, y = drawn.legend[name].points
        areas[name] = np.ptp(x, axis=1) @ y.max(axis=1)
    rejected = drawn.values["rejected"]
    assert areas == approx({"kept": 1 - rejected, "rejected": rejected}, abs=0.001)


@pytest.mark.parametrize("truth", ["right", "curved", "overdispersed"])
@pytest.mark.parametrize("residual", ["pearson", "deviance"])
def test_residuals(truth, residual):
    drawn = picture("residual-plots", truth=truth, residual=residual, average=5)
    x, y = residual_plots.X, residual_plots.simulate(truth, 5)
    mu = np.exp(np.polyval(poisson_coefficients(x, y)[::-1], x))
    expected = (y - mu) / np.sqrt(mu)
    if residual == "deviance":
        expected = np.sign(y - mu) * np.sqrt(2 * (special.xlogy(y, y / mu) - y + mu))
    assert xy(drawn.panels[0].marks[-1]) == approx(np.array([mu, expected]), abs=1e-4)
    quantiles, ordered = xy(drawn.panels[1].marks[-1])
    assert stats.norm.cdf(quantiles) == approx((np.arange(150) + 0.5) / 150)
    assert ordered == approx(np.sort(expected), abs=1e-4)


def test_each_fault_leaves_the_pattern_that_the_caption_names():
    thirds = {
        truth: xy(picture("residual-plots", truth=truth).panels[0].marks[-1])[1].reshape(3, -1)
        for truth in ("right", "curved", "overdispersed")
    }
    assert thirds["right"].mean(axis=1) == approx(0, abs=0.3)
    assert thirds["right"].std(axis=1) == approx(1, abs=0.2)
    low, middle, high = thirds["curved"].mean(axis=1)
    assert middle > max(low, high) + 1
    assert thirds["overdispersed"][2].std() > 1.5 * thirds["overdispersed"][0].std()


def test_the_chords_gaps():
    def gap(loss, a, b):
        return (loss(a) + loss(b)) / 2 - loss((a + b) / 2)

    values = picture("convexity", first=2, second=10).values
    assert values["canonical"] == approx(gap(lambda beta: beta - np.log(beta), 0.5, 0.1))
    assert values["other"] == approx(gap(lambda beta: 1 / beta + np.log(beta), 2, 10))
    assert values["other"] < 0 < values["canonical"]


@pytest.mark.parametrize(
    ("link", "second", "shaded"),
    [("identity", 18, True), ("identity", 2, False), ("log", 18, False)],
)
def test_only_the_identity_link_beyond_twice_the_claim_rises_above_a_chord(link, second, shaded):
    panels = picture("convexity", link=link, first=0.5, second=second).panels
    outlines = [xy(mark)[1] for panel in panels for mark in panel.marks if mark.name == "above"]
    assert [(y - y[::-1]).max() > 1e-9 for y in outlines] == [False, shaded]
