"""Which test, if any, decides between two models, and why it is that one."""

from dataclasses import dataclass
from math import isfinite

import numpy as np
from scipy.special import chdtri, fdtri

import glm
from glm.families import Binomial, Gaussian, NegativeBinomial, Poisson
from glm.printing import SMALLEST_P
from study.lab.fitting import Fitted, engine_refusals
from study.lab.messages import Note, Refusal
from study.lab.remarks import overdispersion
from study.lab.rounding import short

LEVEL = 0.05
MOST_WORK = 1.5e10  # in multiplications, roughly: a quarter of a minute


@dataclass(frozen=True)
class Verdict:
    test: str | None  # "Chisq", "F", "AIC", or None when nothing can compare the models
    reasoning: list[Note]
    conclusion: Note | None = None


def compare(models: dict[str, Fitted]) -> Verdict:
    """Two models, by what a sentence should call them."""
    (small, smaller), (large, larger) = sorted(models.items(), key=lambda pair: pair[1].fit.rank)
    if reason := _different_data(smaller, larger):
        return Verdict(None, [reason])
    try:
        test = glm.compare(smaller.fit, larger.fit)
    except glm.GlmError as error:
        if error.code == "not_nested":
            why = Note("lab_why_not_nested")
        elif error.code == "different_family":
            why = Note("lab_why_other_family")
        else:
            why = Note("lab_why_other_weights")
        return _by_aic(models, why)
    if test.df == 0:
        return Verdict(None, [Note("lab_why_same_model")])
    if not isfinite(test.p_value):
        return _by_aic(models, Note("lab_why_no_dispersion", large=large))
    names, phi = {"small": small, "large": large}, short(larger.fit.dispersion)
    numbers = {"drop": short(test.drop), "phi": phi, "statistic": short(test.statistic)}
    numbers |= {
        "df": str(test.df),
        "p": "< 2e-16" if test.p_value < SMALLEST_P else short(test.p_value, 3),
    }
    if test.test == "Chisq":
        critical = short(chdtri(test.df, LEVEL))
        reasoning = [
            Note("lab_why_chi_square", **names, phi=phi),
            Note("lab_chi_square", **numbers, critical=critical),
        ]
    else:
        critical = short(fdtri(test.df, test.residual_df, 1 - LEVEL))
        reasoning = [
            Note("lab_why_f", **names),
            Note("lab_f", **numbers, residual_df=test.residual_df, critical=critical),
        ]
    if overdispersion(larger):
        family = f"quasi{larger.fit.family.name}"
        reasoning.append(Note("lab_test_overdispersed", large=large, family=family))
    if test.p_value < LEVEL:
        return Verdict(test.test, reasoning, Note("lab_prefer_larger", **names))
    return Verdict(test.test, reasoning, Note("lab_prefer_smaller", **names))


def analysis_of_deviance(fitted: Fitted) -> str:
    """R's anova(), which fits the model again for each of its terms."""
    design, terms = fitted.fit.model.design, len(fitted.fit.formula.terms)
    width = fitted.fit.rank if fitted.is_multinomial else design.written_out
    if not terms:
        raise Refusal("lab_anova_no_terms")
    if (terms - 1) * (design.n * (150 + width**2 / 6) + design.p**3 / 4) > MOST_WORK:
        raise Refusal("lab_anova_too_large", count=terms)
    with engine_refusals(fitted.table):
        return glm.anova_text(fitted.fit)


def _different_data(first: Fitted, second: Fitted) -> Note | None:
    if not np.array_equal(first.fit.rows, second.fit.rows):
        return Note("lab_why_other_rows", first=len(first.rows), second=len(second.rows))
    y, other = first.fit.model.y, second.fit.model.y
    if y.shape != other.shape or not np.allclose(y, other, rtol=1e-12, atol=0):
        return Note("lab_why_other_response")
    return None


def _by_aic(models: dict[str, Fitted], why: Note) -> Verdict:
    (best, better), (other, worse) = sorted(models.items(), key=lambda pair: pair[1].fit.aic)
    fits = better.fit, worse.fit
    if not np.array_equal(better.fit.model.w, worse.fit.model.w):
        return Verdict(None, [Note("lab_why_other_weights")])
    if not all(isfinite(fit.aic) for fit in fits):
        return Verdict(None, [why, Note("lab_no_aic")])
    if len({_likelihood_kind(fit) for fit in fits}) > 1:
        return Verdict(None, [why, Note("lab_aic_unlike")])
    names = {"best": best, "other": other, "gap": short(worse.fit.aic - better.fit.aic)}
    if worse.fit.aic - better.fit.aic < 2:
        return Verdict("AIC", [why, Note("lab_why_aic")], Note("lab_aic_close", **names))
    return Verdict("AIC", [why, Note("lab_why_aic")], Note("lab_aic_clear", **names))


def _likelihood_kind(fit: glm.Fit) -> str:
    """AICs of different kinds are on different scales."""
    weighted = bool((fit.model.w != 1).any())
    if isinstance(fit.family, Binomial) and weighted:
        return "probability of a count, not of the proportion"
    if isinstance(fit.family, Poisson | NegativeBinomial | Binomial) or fit.coefficients.ndim > 1:
        return "probability"
    # R reads a normal model's weights as precisions, and the others' as repeats of a row.
    return "density with precisions" if isinstance(fit.family, Gaussian) and weighted else "density"
