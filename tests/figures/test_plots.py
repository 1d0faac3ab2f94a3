"""What holds for every plot."""

import numpy as np
import pytest

from study.figures import PLOTS, Slider

every_plot = pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)


@every_plot
@pytest.mark.filterwarnings("error")
def test_every_extreme_is_finite_and_keeps_the_legend(plot):
    legend = list(plot.draw(**plot.settings({})).legend)
    for settings in plot.extremes():
        picture = plot.draw(**settings)
        assert list(picture.legend) == legend
        for mark in (mark for panel in picture.panels for mark in panel.marks):
            assert np.isfinite(mark.points).all(), settings


# A link's mean is unbounded, and is meant to leave its chart.
@pytest.mark.parametrize("figure_id", sorted(PLOTS.keys() - {"link-functions"}))
def test_no_dot_falls_off_its_chart(figure_id):
    for settings in PLOTS[figure_id].extremes():
        for panel in PLOTS[figure_id].draw(**settings).panels:
            for x, y in (mark.points for mark in panel.marks if mark.kind == "dots"):
                shares = np.array([panel.x.share(x), panel.y.share(y)])
                assert np.abs(shares - 0.5).max() <= 0.5 + 1e-9, settings


@every_plot
def test_the_same_settings_give_the_same_picture(plot):
    first, second = (plot.draw(**plot.settings({})).panels[0].marks for _ in range(2))
    assert [mark.points.tolist() for mark in first] == [mark.points.tolist() for mark in second]


@every_plot
def test_a_sliders_default_and_ends_are_positions_of_it(plot):
    for slider in plot.sliders:
        for value in (slider.low, slider.default, slider.high):
            assert slider.read(str(value)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.33", 0.3), ("7", 1), ("-1e999", -1), ("nan", 0.5), ("", 0.5), ("two", 0.5), ("-0.01", 0)],
)
def test_a_slider_takes_the_nearest_position_or_its_default(text, value):
    assert repr(float(Slider("x", -1, 1, 0.1, default=0.5).read(text))) == repr(float(value))
