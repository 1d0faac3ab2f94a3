from xml.etree import ElementTree

import pytest

from study.typeset.charts import Axis, Dots, Line, Panel, chart


def paths(*marks):
    svg = ElementTree.fromstring(chart(Panel(Axis("x", 0, 4), Axis("y", -1, 1), marks)))
    return [path.get("d") for path in svg.iter("path")]


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis("a", -6, 6), [-6, -4, -2, 0, 2, 4, 6]),
        (Axis("a", 0, 0.3), [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]),
        (Axis("a", 3, 84), [20, 40, 60, 80]),
        (Axis("a", -0.7, 1.4, step=0.5), [-0.5, 0, 0.5, 1]),
    ],
)
def test_ticks_are_round(axis, ticks):
    assert axis.ticks == ticks


def test_y_runs_upwards_and_each_row_is_a_stroke():
    assert paths(Line([0, 1], [[-1, 0], [1, 1]], "ink")) == ["M0 4000l1000-2000M0 0l1000 0"]


def test_what_is_empty_or_off_the_chart_is_left_out():
    assert paths(Line([], [], "ink"), Dots([2, 5], 0, "ink")) == ["M2000 2000h.1"]
