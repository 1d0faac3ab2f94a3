import pytest

from study.course.filling import figures, places


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (0.125, 2, "0.13"),
        (0.12499999999999, 2, "0.13"),
        (-2.9957, 3, "-2.996"),
        (-1e-15, 3, "0.000"),
    ],
)
def test_places_rounds_as_by_hand(value, decimals, text):
    assert places(value, decimals) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.05000000000076, "0.05"),
        (1 / 15, "0.06667"),
        (1.80004, "1.800"),
        (75.0, "75"),
        (12345.6, "12346"),
    ],
)
def test_figures_pads_only_what_was_rounded(value, text):
    assert figures(value) == text
