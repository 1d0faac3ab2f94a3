"""Choosing between models: tests of nested ones, analysis of deviance, and stepwise AIC."""

from typing import NamedTuple

import numpy as np
from scipy import special

from glm.arrays import quietly
from glm.families import Gaussian
from glm.formula import Formula, Term, parse_formula
from glm.least_squares import independent_columns, triangle
from glm.messages import GlmError, check_option
from glm.result import Fit
from glm.summary import anova_table

SPAN_TOLERANCE = 1e-8


class Comparison(NamedTuple):
    """A smaller model against a larger one."""

    term: str  # what the larger one adds
    df: int
    drop: float  # in the unscaled deviance
    test: str  # "Chisq" or "F"
    statistic: float  # the drop in scaled deviance, or F
    p_value: float  # NaN when df is 0
    residual_df: int  # of the model that this row of a table describes
    residual_deviance: float
    aic: float = np.nan  # of that model, in drop1


class Selection(NamedTuple):
    change: str  # "- term" or "+ term"; empty for the model that the search began with
    fit: Fit


def compare(smaller: Fit, larger: Fit, test: str | None = None) -> Comparison:
    """Test a model against one that contains it, with phi from the larger: R's anova(a, b)."""
    _check_nested(smaller, larger)
    terms = [term for term in larger.formula.terms if term not in smaller.formula.terms]
    df, drop = larger.rank - smaller.rank, smaller.deviance - larger.deviance
    label = " + ".join(map(larger.formula.label, terms))
    tested = _test(larger, test, df, drop)
    return Comparison(label, *tested, larger.df_residual, larger.deviance)


def anova(fit: Fit, test: str | None = None) -> list[Comparison]:
    """Add the terms one at a time, from the null model on: R's anova(fit)."""
    table = []
    terms = fit.formula.terms
    previous, previous_rank = fit.deviance_with(())
    for count, label in enumerate(fit.formula.labels, 1):
        deviance, rank = fit.deviance_with(terms[:count])
        tested = _test(fit, test, rank - previous_rank, previous - deviance)
        table.append(Comparison(label, *tested, fit.df_residual + fit.rank - rank, deviance))
        previous, previous_rank = deviance, rank
    return table


def anova_text(fit: Fit, test: str | None = None) -> str:
    """The table that R prints for anova(fit, test = ...), without its heading."""
    return anova_table(fit, anova(fit, test), _chosen_test(fit, test))


@quietly
def drop1(fit: Fit, test: str | None = None) -> list[Comparison]:
    """Leave out, in turn, each term that no other contains: R's drop1(fit)."""
    table = []
    for term in _droppable(fit.formula):
        deviance, rank = fit.deviance_with(set(fit.formula.terms) - {term})
        df, drop = fit.rank - rank, deviance - fit.deviance
        if _chosen_test(fit, test) == "F":  # here, unlike anova, R takes phi as deviance / df
            scaled = np.divide(drop, fit.deviance) * fit.df_residual
        else:
            scaled = _likelihood_ratio(fit, deviance)
        tested = _test(fit, test, df, drop, scaled)
        aic = _nearby_aic(fit, deviance, rank)
        table.append(
            Comparison(fit.formula.label(term), *tested, fit.df_residual + df, deviance, aic)
        )
    return table


def step(
    fit: Fit, upper: str | None = None, lower: str = "~ 1", direction: str = "both"
) -> list[Selection]:
    """Drop or add the term that lowers AIC most, until none does: R's step(). The last is chosen.

    Terms are added from `upper` and those of `lower` are kept. Each is written as `~ terms`, where
    a dot stands for the terms of `fit`. Without `upper`, terms are only dropped.
    """
    directions = ("both", "backward", "forward")
    check_option("direction", direction, direction in directions, "both, backward or forward")
    if not np.isfinite(fit.aic):
        raise GlmError("no_finite_aic", aic=fit.aic)
    widest = _scope(fit, upper if upper and direction != "backward" else "~ 1")
    kept = _scope(fit, lower).terms
    path = [Selection("", fit)]
    while best := _best_change(fit, widest, fit.formula.terms if direction == "forward" else kept):
        visited = (set(old.fit.formula.terms) for old in path)
        if best.fit.aic >= fit.aic + 1e-7 or set(best.fit.formula.terms) in visited:
            break
        path.append(best)
        fit = best.fit
    return path


def _scope(fit: Fit, text: str) -> Formula:
    return parse_formula(f"1 {text}" if text.lstrip().startswith("~") else text, dot=fit.formula)


def _best_change(fit: Fit, widest: Formula, kept: tuple[Term, ...]) -> Selection | None:
    formula = fit.formula
    options = [(fit.aic, "", formula)]
    for term in reversed(_droppable(formula)):
        if term not in kept:
            deviance, rank = fit.deviance_with(set(formula.terms) - {term})
            aic = _nearby_aic(fit, deviance, rank) if rank < fit.rank else -np.inf  # aliased
            options.append((aic, f"- {formula.label(term)}", formula.without(term)))
    absent = [term for term in widest.terms if term not in formula.terms]
    for term in absent:
        if not any(other < term for other in absent):
            wider = fit.refit(formula.plus(term, widest))
            aic = _nearby_aic(fit, wider.deviance, wider.rank) if wider.rank > fit.rank else np.inf
            options.append((aic, f"+ {wider.formula.label(term)}", wider.formula))
    _, change, best = min(options, key=lambda option: option[0])
    return Selection(change, fit.refit(best)) if change else None


def _droppable(formula: Formula) -> list[Term]:
    return [term for term in formula.terms if not any(term < other for other in formula.terms)]


@quietly
def _likelihood_ratio(fit: Fit, deviance: float) -> float:
    """2 ln L of the fit, less that of a model with this deviance."""
    if isinstance(fit.family, Gaussian) and not fit.known_phi:
        return float(len(fit.rows) * np.log(np.divide(deviance, fit.deviance)))
    return float(np.divide(deviance - fit.deviance, fit.dispersion))


def _nearby_aic(fit: Fit, deviance: float, rank: int) -> float:
    """R's AIC of a neighbouring model. It holds an estimated phi fixed, but for the normal."""
    return fit.aic + _likelihood_ratio(fit, deviance) + 2 * (rank - fit.rank)


def _chosen_test(fit: Fit, test: str | None) -> str:
    check_option("test", test, test in (None, "Chisq", "F"), "Chisq or F")
    return test or ("Chisq" if fit.known_phi else "F")


@quietly
def _test(
    fit: Fit, test: str | None, df: int, drop: float, scaled: float | None = None
) -> tuple[int, float, str, float, float]:
    """Test a drop in deviance. Unless given, the `scaled` drop uses the dispersion of `fit`."""
    test = _chosen_test(fit, test)
    if df == 0:
        return df, 0.0, test, np.nan, np.nan
    exact_phi = scaled is None and fit.known_phi  # then F has infinite df below: a chi-square
    scaled = max(float(np.divide(drop, fit.dispersion) if scaled is None else scaled), 0.0)
    if test == "Chisq" or exact_phi:
        p_value = special.chdtrc(df, scaled)
    else:
        p_value = special.fdtrc(df, fit.df_residual, scaled / df)
    return df, max(drop, 0.0), test, scaled / df if test == "F" else scaled, float(p_value)


def _check_nested(smaller: Fit, larger: Fit) -> None:
    """Nested means that the larger model can give every eta that the smaller can, however spelt."""
    settings = [(fit.family, fit.link, fit.known_phi) for fit in (smaller, larger)]
    if settings[0] != settings[1]:
        raise GlmError("different_family")
    small, large = smaller.model.weighted, larger.model.weighted
    for first, second in ((small.rows, large.rows), (small.y, large.y), (small.w, large.w)):
        if first.shape != second.shape or not np.allclose(first, second, rtol=1e-12, atol=0):
            raise GlmError("different_data")
    same = np.isclose(small.offset, large.offset, rtol=1e-12, atol=1e-12)
    if same.all() and all(
        any(map(block.same_as, large.design.blocks)) for block in small.design.blocks
    ):
        return  # the usual case, which on large data saves seconds
    shift = np.where(same, 0, small.offset - large.offset)
    R = triangle(
        np.column_stack([X, small.design.matrix(rows), shift[rows]])
        for rows, X in large.design.chunks()
    )
    spanning = independent_columns(R[:, : large.design.p])
    both = R[:, [*spanning, *range(large.design.p, len(R))]]
    if (independent_columns(both, SPAN_TOLERANCE) >= len(spanning)).any():
        raise GlmError("not_nested", smaller=smaller.formula.text, larger=larger.formula.text)
