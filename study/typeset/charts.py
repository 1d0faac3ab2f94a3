"""Charts as SVG that fits any width.

Marks are drawn in a square that stretches, with strokes that do not. Text is placed by
percentages outside it, and so keeps its size. static/css/figures.css defines the styles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from glm.arrays import Floats

SIDE = 4000  # of the square: enough for whole numbers to draw a smooth curve
MOST_TICK_GAPS = 6


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    step: float | None = None  # between ticks; by default a round number that suits the range

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        return np.asarray(np.subtract(values, self.low) / (self.high - self.low))

    @property
    def ticks(self) -> list[float]:
        least = (self.high - self.low) / MOST_TICK_GAPS
        power = 10.0 ** floor(log10(least))
        step = self.step or next(m * power for m in (1, 2, 5, 10) if m * power >= least - 1e-9)
        first, last = ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9)
        return [round(count * step, 9) for count in range(first, last + 1)]


@dataclass(frozen=True)
class Mark:
    """x and y are broadcast together. If that gives rows, each row is a stroke of its own."""

    x: ArrayLike
    y: ArrayLike
    style: str
    name: str = ""  # its entry in the legend, if it has one

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def points(self) -> Floats:
        """x and y, each with a row for every stroke."""
        return np.array(np.broadcast_arrays(*np.atleast_2d(self.x, self.y)), dtype=float)


class Line(Mark):
    pass


class Area(Mark):
    """The inside of an outline."""


class Dots(Mark):
    pass


@dataclass(frozen=True)
class Tag:
    """A number written beside a point."""

    x: float
    y: float
    number: int


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    tags: Sequence[Tag] = ()


def level(axis: Axis, y: float, style: str, name: str = "") -> Line:
    """A horizontal line along the whole of `axis`."""
    return Line([axis.low, axis.high], y, style, name)


def below_zero(x: Axis, y: Axis, name: str) -> Area:
    return Area([x.low, x.high, x.high, x.low], [0, 0, y.low, y.low], "barred", name)


def uprights(x: ArrayLike, low: ArrayLike, high: ArrayLike, style: str, name: str = "") -> Line:
    ends = np.column_stack(np.broadcast_arrays(low, high))
    return Line(np.reshape(x, (-1, 1)), ends, style, name)


def between(x: Floats, low: ArrayLike, high: ArrayLike, style: str, name: str = "") -> Area:
    _, low, high = np.broadcast_arrays(x, low, high)
    return Area(np.append(x, x[::-1]), np.append(high, low[::-1]), style, name)


def bars(edges: Floats, heights: Floats, style: str, name: str = "") -> Area:
    shown = heights > 0
    corners = np.column_stack([edges[:-1], edges[:-1], edges[1:], edges[1:]])
    return Area(corners[shown], np.outer(heights[shown], [0, 1, 1, 0]), style, name)


def chart(panel: Panel) -> Markup:
    strokes = "".join(_drawn(mark, panel) for mark in panel.marks if not isinstance(mark, Dots))
    dots = "".join(_drawn(mark, panel) for mark in panel.marks if isinstance(mark, Dots))
    square = f'viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none"'
    tags = "".join(
        f'<text class="tag" x="{panel.x.share(tag.x):.1%}" y="{1 - panel.y.share(tag.y):.1%}" '
        f'dx="8" dy="-7">{tag.number}</text>'
        for tag in panel.tags
    )
    return Markup(
        f'<svg class="chart" aria-hidden="true">{_axes(panel)}<svg {square}>{strokes}</svg>'
        f'<svg class="unclipped" {square}>{dots}</svg>{tags}</svg>'
    )


def swatch(mark: Mark) -> Markup:
    """A sample of the mark, for a legend."""
    outline = {"line": "M1 7h22", "area": "M3 1h18v12h-18z", "dots": "M12 7h.1"}[mark.kind]
    return Markup(f'<svg class="swatch" aria-hidden="true">{_path(mark, outline)}</svg>')


def _axes(panel: Panel) -> str:
    parts = []
    for tick in panel.y.ticks:
        y = f"{1 - panel.y.share(tick):.1%}"
        parts.append(f'<line class="grid" x2="100%" y1="{y}" y2="{y}"/>')
        parts.append(f'<text class="y" x="-8" y="{y}" dy=".32em">{_number(tick)}</text>')
    for tick in panel.x.ticks:
        x = f"{panel.x.share(tick):.1%}"
        parts.append(f'<line class="grid" x1="{x}" x2="{x}" y2="100%"/>')
        parts.append(f'<text x="{x}" y="100%" dy="1.3em">{_number(tick)}</text>')
    return "".join(parts) + '<line x2="100%" y1="100%" y2="100%"/><line y2="100%"/>'


def _number(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def _drawn(mark: Mark, panel: Panel) -> str:
    x, y = mark.points
    if not x.size:
        return ""
    shares = np.stack([panel.x.share(x), 1 - panel.y.share(y)], axis=-1)
    # Browsers lose strokes that run very far out of sight.
    strokes = np.rint(SIDE * shares.clip(-20, 20)).astype(int)
    if isinstance(mark, Dots):  # each is the cap of a stroke too short to see, so it stays round
        inside = ((strokes >= 0) & (strokes <= SIDE)).all(axis=-1)
        return _path(mark, "".join(f"M{x} {y}h.1" for x, y in strokes[inside].tolist()))
    moves = np.diff(strokes, axis=1, prepend=0).reshape(len(strokes), -1).tolist()
    outline = "".join(f"M{x} {y}l{' '.join(map(str, rest)) or '0 0'}" for x, y, *rest in moves)
    return _path(mark, outline.replace(" -", "-"))


def _path(mark: Mark, outline: str) -> str:
    path = f'<path class="{mark.kind} {mark.style}" d="{outline}"/>'
    return path + f'<path class="dots hole" d="{outline}"/>' * ("ring" in mark.style.split())
