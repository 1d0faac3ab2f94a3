"""What a learner should know about a fit before reading its numbers."""

import numpy as np
from scipy.special import chdtrc

from glm.families import Poisson
from study.lab.fitting import Fitted, as_note
from study.lab.messages import Note, listed
from study.lab.rounding import short

OVERDISPERSED = 1.2  # in a large table a smaller ratio is significant, but changes little


def remarks(fitted: Fitted) -> list[Note]:
    """Apart from the engine's warnings, which its summary prints."""
    fit = fitted.fit
    notes = [note for name in fitted.names if (note := fitted.table[name].note)]
    if dropped := fit.specification.dropped_rows:
        notes.append(_dropped(fitted, dropped))
    if weightless := int(np.count_nonzero(fit.model.w == 0)):
        rows = listed(fitted.rows[fit.model.w == 0])
        notes.append(Note("lab_zero_weights", count=f"{weightless:,}", rows=rows))
    aliased = np.isnan(np.atleast_2d(fit.coefficients)[0])
    if aliased.any():
        notes.append(Note("lab_aliased", names=listed(np.array(fit.names)[aliased])))
    if fit.family.name == "poisson" and np.isinf(fit.aic):
        notes.append(Note("lab_not_counts"))
    if fit.df_residual == 0:
        notes.append(Note("lab_saturated"))
    if ratio := overdispersion(fitted):
        root, family = short(ratio**0.5, 3), f"quasi{fit.family.name}"
        notes.append(Note("lab_overdispersed", ratio=short(ratio, 3), root=root, family=family))
    return notes


def all_remarks(fitted: Fitted) -> list[Note]:
    return [*map(as_note, fitted.fit.warnings), *remarks(fitted)]


def overdispersion(fitted: Fitted) -> float | None:
    """Pearson's X^2 / (n - p), where the family says it is 1 and it is clearly more."""
    fit, model = fitted.fit, fitted.fit.model
    if fit.family.name not in ("poisson", "binomial") or fit.df_residual == 0:
        return None
    variance = 2.0 * fit.df_residual
    if isinstance(fit.family, Poisson):  # small means make X^2 vary more than a chi-square does
        variance += float((1 / np.maximum(model.w * fit.fitted, 0.01))[model.w > 0].sum())
    elif (model.trials if model.cbind else model.w).max() <= 1 or np.isin(model.y, (0, 1)).all():
        return None  # a response of 0 or 1 has only one possible variance
    ratio = float(fit.pearson_residuals @ fit.pearson_residuals) / fit.df_residual
    df = 2 * fit.df_residual**2 / variance  # of the chi-square with that relative variance
    return ratio if ratio > OVERDISPERSED and chdtrc(df, ratio * df) < 0.025 else None


def _dropped(fitted: Fitted, count: int) -> Note:
    table = fitted.table
    return Note(
        "lab_rows_dropped",
        count=f"{count:,}",
        total=f"{len(table.rows):,}",
        names=listed(name for name in fitted.names if table[name].missing_count),
        rows=listed(np.delete(table.rows, fitted.fit.rows)),
    )
