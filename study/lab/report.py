"""All that a page shows of a fit. Each part is worked out when it is first shown, and then kept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from study.lab import annotating, comparing, effects, equation, plots, prediction, r_script, remarks
from study.lab.fitting import Fitted
from study.lab.messages import Note, Refusal

QUICK_SIZE = 1_000_000  # rows x coefficients x terms: up to here a page waits for every part
STEP_COLUMNS, STEP_ROWS, MOST_STEPS = 12, 6, 30


@dataclass(frozen=True)
class Outline:
    """A model's column in a table of several."""

    family: str  # with its link, and any weights or known dispersion
    rows: int
    rank: int
    df_residual: int
    deviance: float
    dispersion: float
    aic: float
    estimates: dict[str, tuple[float, float]]  # with its standard error, by name


@dataclass(frozen=True)
class Step:
    number: int
    deviance: float
    halvings: int
    coefficients: list[float]


class Report:
    def __init__(self, fitted: Fitted) -> None:
        self.fitted, self.fit = fitted, fitted.fit
        self.scale = effects.RATIOS.get(self.fit.link.name)
        self.is_entangled = effects.are_entangled(self.fit.formula)
        self.size = len(self.fit.rows) * self.fit.coefficients.size
        self.is_quick = self.size * len(self.fit.formula.terms) <= QUICK_SIZE
        self._anova: str | Refusal | None = None

    @property
    def memory(self) -> int:
        """Roughly the bytes that it keeps alive, once every part has been shown."""
        written_out = self.fit.model.design.written_out + 2 * len(self.fit.classes) ** 2
        return len(self.fit.rows) * (130 + 16 * written_out) + self.fitted.table.cells.memory

    @cached_property
    def remarks(self) -> list[Note]:
        return remarks.all_remarks(self.fitted)

    @cached_property
    def summary(self) -> list[annotating.Piece]:
        return annotating.annotated_summary(self.fit)

    @cached_property
    def equation(self) -> list[list[equation.Piece]]:
        return equation.equation(self.fit)

    @cached_property
    def effects(self) -> list[effects.Effect]:
        return effects.effects(self.fit)

    @cached_property
    def ruler(self) -> plots.Ruler:
        return plots.ruler(self.effects, ratios=self.scale is not None)

    @property
    def anova(self) -> str | Refusal:
        # Python 3.11's cached_property has one lock for all reports, which would wait for this one.
        if self._anova is None:
            try:
                self._anova = comparing.analysis_of_deviance(self.fitted)
            except Refusal as refusal:
                self._anova = refusal.with_traceback(None)
        return self._anova

    @cached_property
    def plots(self) -> plots.Plots | None:
        return plots.diagnostic_plots(self.fitted)

    @cached_property
    def fields(self) -> list[prediction.Field]:
        return prediction.fields(self.fitted)

    @cached_property
    def r_call(self) -> str:
        return r_script.r_call(self.fitted)

    @property
    def names(self) -> list[str]:
        """Of every coefficient."""
        if not self.fitted.is_multinomial:
            return self.fit.names
        return [f"{outcome}: {name}" for outcome in self.fit.classes[1:] for name in self.fit.names]

    @property
    def steps(self) -> list[Step]:
        """A long search is shown by its first steps and its last."""
        steps = [
            Step(n, step.deviance, step.halvings, step.coefficients.ravel()[:STEP_COLUMNS].tolist())
            for n, step in enumerate(self.fit.iterations, 1)
        ]
        return steps[:-1][: MOST_STEPS - 1] + steps[-1:]

    @cached_property
    def working(self) -> list[tuple[int, list[tuple[float, float]]]]:
        """For the first rows, the working response and weight in each of the first three steps."""
        if self.fitted.is_multinomial:
            return []
        rows = self.fitted.table.rows[self.fit.model.weighted.rows[:STEP_ROWS]].tolist()
        values = [
            (step.working_response[:STEP_ROWS], step.working_weights[:STEP_ROWS])
            for step in self.fit.iterations[:3]
        ]
        return list(zip(rows, np.transpose(values, (2, 0, 1)).tolist(), strict=True))

    @property
    def outline(self) -> Outline:
        fit = self.fit
        pairs = zip(
            fit.coefficients.ravel().tolist(), fit.standard_errors.ravel().tolist(), strict=True
        )
        estimates = dict(zip(self.names, pairs, strict=True))
        figures = fit.rank, fit.df_residual, fit.deviance, fit.dispersion, fit.aic
        chosen = vars(self.fitted.specification)
        options = ("link", "power", "k", "dispersion", "weights")
        details = ", ".join(f"{name} = {chosen[name]}" for name in options if chosen[name])
        return Outline(f"{fit.family.name}, {details}", len(fit.rows), *figures, estimates)
