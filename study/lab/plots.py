"""The plots that check a model, and the scale on which its effects are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import floor, isfinite, log10

import numpy as np
from scipy.special import ndtri

from glm.arrays import Floats, Ints, quietly
from study.lab.effects import Effect
from study.lab.fitting import Fitted
from study.typeset.charts import Axis, Dots, Line, Mark, Panel, Tag, level

FEW_POINTS, MOST_POINTS = 50, 2000
EXTREMES = 50  # which a sample always includes, as they are what the plots are for
TAGGED = 3
COOK_CONTOURS = (0.5, 1)
MOST_CLASSES, GROUPS = 8, 10


@dataclass(frozen=True)
class Plots:
    panels: dict[str, Panel]
    shown: int
    rows: int
    classes: dict[str, Panel] = field(default_factory=dict)  # of a multinomial
    extremes: int = EXTREMES


@quietly
def diagnostic_plots(fitted: Fitted) -> Plots | None:
    """As R's plot() has them, but for deviance residuals against the fitted means in the first."""
    fit = fitted.fit
    if not (fit.df_residual and fit.rank and fit.dispersion > 0):
        return None
    used, h = fit.model.w > 0, fit.leverage
    rows, residuals = fitted.rows[used], fit.deviance_residuals[used]
    shown = min(len(rows), MOST_POINTS)
    if fitted.is_multinomial:
        leverage = _scatter(h, residuals, fit.cooks_distance, rows, 0)
        y, mu, w = fit.model.y[used], fit.fitted[used], fit.model.w[used]
        commonest = sorted(_largest(w @ y, MOST_CLASSES))
        classes = {fit.classes[k]: _calibration(y[:, k], mu[:, k], w) for k in commonest}
        return Plots({"unsigned": leverage}, shown, len(rows), classes)
    scale = np.where(h < 1, np.sqrt(fit.dispersion * (1 - h)), np.nan)
    pearson = fit.pearson_residuals[used] / scale
    against_fitted = _scatter(fit.fitted[used], residuals, abs(residuals), rows)
    panels = {
        "residuals": against_fitted,
        "quantiles": _against_normal(residuals / scale, rows),
        "leverage": _with_contours(_scatter(h, pearson, fit.cooks_distance, rows, 0), fit.rank),
    }
    return Plots(panels, shown, len(rows))


def _calibration(y: Floats, mu: Floats, w: Floats) -> Panel:
    """Observed shares against mean fitted probabilities. Rows that tie stay in one group."""
    ranked = mu.round(10)
    edges = np.quantile(ranked, np.arange(1, GROUPS) / GROUPS, method="lower")
    groups = np.unique(np.searchsorted(edges, ranked), return_inverse=True)[1]
    expected, observed = (np.bincount(groups, w * v) / np.bincount(groups, w) for v in (mu, y))
    axis = _axis(np.append(expected, observed))
    ends = [axis.low, axis.high]
    return Panel(axis, axis, [Line(ends, ends, "second thin"), _dots(expected, observed)], [])


def _largest(sizes: Floats, count: int) -> Ints:
    sizes = np.nan_to_num(sizes, nan=-1)
    largest = np.argpartition(-sizes, min(count, len(sizes) - 1))[:count]
    return largest[np.argsort(-sizes[largest])]


def _sample(sizes: Floats) -> Ints:
    if len(sizes) <= MOST_POINTS:
        return np.arange(len(sizes))
    extremes = _largest(sizes, EXTREMES)
    drawn = np.random.default_rng(0).choice(len(sizes), MOST_POINTS, replace=False)
    return np.append(extremes, drawn[~np.isin(drawn, extremes)])[:MOST_POINTS]


def _scatter(x: Floats, y: Floats, sizes: Floats, rows: Ints, *x_also: float) -> Panel:
    shown = _sample(sizes)
    shown = shown[np.isfinite(x[shown] * y[shown])]
    across, up = _axis(np.append(x[shown], x_also)), _axis(np.append(y[shown], 0))
    marks = [level(across, 0, "second thin"), _dots(x[shown], y[shown])]
    return Panel(across, up, marks, _tags(x, y, _largest(sizes, TAGGED), rows, across, up))


def _dots(x: Floats, y: Floats) -> Dots:
    return Dots(x, y, "first small" if len(x) > FEW_POINTS else "first large")


def _against_normal(residuals: Floats, rows: Ints) -> Panel:
    order = np.argsort(residuals)[: np.count_nonzero(np.isfinite(residuals))]
    n, y = len(order), residuals[order]
    shift = 3 / 8 if n <= 10 else 1 / 2  # R's ppoints
    x = ndtri((np.arange(1, n + 1) - shift) / (n + 1 - 2 * shift))
    shown = _sample(abs(x))
    across, up = _axis(x), _axis(np.append(y, [x.min(initial=0), x.max(initial=0)]))
    ends = [across.low, across.high]
    marks = [Line(ends, ends, "second thin"), _dots(x[shown], y[shown])]
    return Panel(across, up, marks, _tags(x, y, _largest(abs(y), TAGGED), rows[order], across, up))


def _with_contours(panel: Panel, rank: int) -> Panel:
    """Cook's distance is r^2 h / (p (1 - h))."""
    h = np.linspace(max(panel.x.low, panel.x.high / 200), min(panel.x.high, 1), 60)
    reach = np.sqrt(np.outer(COOK_CONTOURS, rank * (1 - h) / h))
    contours: Mark = Line(h, np.vstack([reach, -reach]), "ink thin dashed")
    return Panel(panel.x, panel.y, [contours, *panel.marks], panel.tags)


def _tags(x: Floats, y: Floats, places: Ints, rows: Ints, across: Axis, up: Axis) -> list[Tag]:
    """Leaves out a number that would be written over an earlier one."""
    tags: list[Tag] = []
    for place in places[np.isfinite(x[places] * y[places])]:
        gaps = (
            (across.share(x[place]) - across.share(tag.x), up.share(y[place]) - up.share(tag.y))
            for tag in tags
        )
        if all(abs(dx) > 0.15 or abs(dy) > 0.06 for dx, dy in gaps):
            tags.append(Tag(x[place], y[place], int(rows[place])))
    return tags


def _axis(values: Floats) -> Axis:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    margin = 0.06 * (high - low) if high - low > 1e-4 * size else 0.1 * size or 1
    margin = max(margin, 1e-8)  # ticks are rounded to nine places
    return Axis("", low - margin, high + margin, _round_step((high - low + 2 * margin) / 5))


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= least)


@dataclass(frozen=True)
class Ruler:
    """Places effects along a line, with no effect in its middle. Ratios go by their logarithms."""

    ratios: bool
    reach: float  # from the middle to each end

    def percent(self, value: float) -> float:
        position = np.log(max(value, 1e-300)) if self.ratios else value
        return float(np.clip(50 + 44 * position / self.reach, 0, 100).round(1))

    @property
    def ticks(self) -> list[float]:
        far = 0.75 * self.reach
        if not self.ratios:
            return [side * float(f"{far:.1g}") for side in (-1, 0, 1)]
        if far > 1:
            return [float(f"{np.exp(side * far):.1g}") for side in (-1, 0, 1)]
        return [1 + float(f"{np.expm1(side * far):.1g}") for side in (-1, 0, 1)]


@quietly
def ruler(effects: Sequence[Effect], ratios: bool) -> Ruler:
    ends = np.array([(each.lower, each.upper) for each in effects if each.parts]).ravel()
    sizes = abs(np.log(ends) if ratios else ends)
    reach = max(filter(isfinite, sizes), default=0) or 1.0
    return Ruler(ratios, float(min(reach, 9) if ratios else reach))
