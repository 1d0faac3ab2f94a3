"""One straight linear predictor, and the mean that each link makes of it."""

import numpy as np

import glm
from glm.arrays import Floats
from study.figures.model import Choice, Picture, Plot, Slider
from study.typeset.charts import Axis, Dots, Line, Mark, Panel, below_zero, level

X, ETA = Axis("x", 0, 5), Axis("eta", -6, 6)
MEAN_AXES = {
    "identity": Axis("mu", -6, 6),
    "log": Axis("mu", -1, 8),
    "logit": Axis("mu", -0.15, 1.15, step=0.25),
    "inverse": Axis("mu", -6, 6),
}
GRID, STEPS = np.linspace(0, 5, 201), np.arange(6.0)


def draw(link: str, intercept: float, slope: float) -> Picture:
    inverse, axis = glm.LINKS[link].inverse, MEAN_AXES[link]

    def eta(x: Floats) -> Floats:
        return np.round(intercept + slope * x, 9)  # so that a zero is exactly zero

    # The inverse link has no mean at eta = 0, and a separate branch on each side of it.
    has_pole = link == "inverse"
    branches = [GRID[eta(GRID) < 0], GRID[eta(GRID) > 0]] if has_pole else [GRID]
    steps = STEPS[eta(STEPS) != 0] if has_pole else STEPS
    means = inverse(eta(steps))
    predictor = [
        Line(STEPS, eta(STEPS), "first"),
        Dots(STEPS, eta(STEPS), "ink large", "steps"),
    ]
    response: list[Mark] = [below_zero(X, axis, "negative")]
    if link == "logit":
        response.append(level(X, 1, "ink thin dotted"))
    response += [Line(x, inverse(eta(x)), "first") for x in branches]
    response.append(Dots(steps, means, "ink large"))
    values = {"means": dict(zip(steps.tolist(), means.tolist(), strict=True))}
    return Picture([Panel(X, ETA, predictor), Panel(X, axis, response)], values)


PLOT = Plot(
    draw,
    choices=[Choice("link", list(MEAN_AXES), default="log")],
    sliders=[
        Slider("intercept", -3, 3, 0.1, default=-2),
        Slider("slope", -1.5, 1.5, 0.05, default=0.8),
    ],
)
