"""Generalised linear models, with R's formulas and R's numbers. See docs/engine.md."""

from glm.comparison import Comparison, Selection, anova, anova_text, compare, drop1, step
from glm.families import FAMILY_NAMES, Family, family
from glm.fitting import fit
from glm.formula import Formula, parse_formula
from glm.irls import Iteration, Point
from glm.links import LINKS, Link
from glm.messages import GlmError, GlmWarning
from glm.result import Estimate, Fit, Prediction

__all__ = [
    "FAMILY_NAMES",
    "LINKS",
    "Comparison",
    "Estimate",
    "Family",
    "Fit",
    "Formula",
    "GlmError",
    "GlmWarning",
    "Iteration",
    "Link",
    "Point",
    "Prediction",
    "Selection",
    "anova",
    "anova_text",
    "compare",
    "drop1",
    "family",
    "fit",
    "parse_formula",
    "step",
]
