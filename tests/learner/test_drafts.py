import pytest

from study.learner.drafts import merge


@pytest.mark.parametrize(
    ("stored", "typed", "merged"),
    [
        ("a = 1|b = 2", "a = 1", "a = 1|b = 2"),
        ("a = 1|b = 2", "a = 1|c = 3", "a = 1|b = 2|c = 3"),
        ("a = 1|b = l", "a = 1|b = log(2)", "a = 1|b = log(2)"),
        ("a = 1|b = log(2)", "a = 1|b = l", "a = 1|b = log(2)"),
    ],
)
def test_no_line_of_either_tab_is_lost(stored, typed, merged):
    stored, typed, merged = ({"lines": text.replace("|", "\n")} for text in (stored, typed, merged))
    assert merge(stored, typed) == merged
    assert merge(stored, {}) == stored


def test_boxes_left_empty_keep_what_the_other_tab_saved():
    assert merge({"a": "1", "b": "2"}, {"b": "3"}) == {"a": "1", "b": "3"}
