import os

import numpy as np
from scipy import stats

from tests.exercises.posing import solved

SEEDS = int(os.environ.get("GLM_STUDY_SEEDS", "100"))


def patterns_in(plots):
    """What the drawn points show, judged from them alone."""
    (fitted, r), (month, _) = (plot.marks[-1].points[:, 0] for plot in plots)
    low, _, high = np.array_split(r[np.argsort(fitted)], 3)
    if np.abs(r).min() > 0.35:
        return {"stripes"}
    spread = stats.iqr(high) / stats.iqr(low)
    curve = np.polynomial.Polynomial.fit(np.log(fitted), r, 2)(np.log(fitted))
    signs = {
        "curve": curve.var() > 0.4 * r.var(),
        "widening": spread > 1.9,
        "narrowing": spread < 1 / 1.9,
        "trend": stats.pearsonr(month, r)[0] > 0.6,
        "outlier": np.diff(np.sort(r))[-1] > 2,
        "wide": np.mean(np.abs(r) > 2) > 0.35,
    }
    is_tidy = np.mean(np.abs(r) > 2) < 0.1 and np.abs(r).max() < 3
    return {name for name, seen in signs.items() if seen} or ({"even"} if is_tidy else set())


def test_each_residual_plot_shows_its_pattern_and_no_other_that_is_offered():
    seen = set()
    for each in solved("residual-patterns", max(SEEDS, 100)):
        offered = set(each.question.parts[0].options)
        assert patterns_in(each.question.plots) & offered == {each.answers["pattern"]}
        seen.add(each.answers["pattern"])
    assert len(seen) == 8


def test_each_qq_plot_leaves_its_line_as_its_shape_requires():
    sides = {"straight": [0, 0], "right": [1, 1], "left": [-1, -1], "heavy": [-1, 1]}
    verdicts = set()
    for each in solved("reading-qq-plot", max(SEEDS, 100)):
        line, dots = (mark.points[:, 0] for mark in each.question.plots[0].marks)
        gaps = dots[1] - np.interp(dots[0], *line)
        ends = np.array([gaps[:3].mean(), gaps[-3:].mean()])
        assert (np.sign(ends) * (np.abs(ends) > 0.35)).tolist() == sides[each.answers["shape"]]
        verdicts.add(each.answers["verdict"])
    assert len(verdicts) == 3
