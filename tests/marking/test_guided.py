import pytest

from study.marking import Reason, mark_guided


def filled(task, **blanks):
    """The model answer, with line 2 replaced by the argument `line2`, and so on."""
    return [blanks.get(f"line{n}", text) for n, text in enumerate(task.model_answer, start=1)]


def test_a_blank_shows_only_its_lead_in(tasks):
    guided = tasks["poisson-family"].guided
    assert [(line.text, line.blank) for line in guided[:3]] == [
        ("f(y) = e^(-mu) mu^y/y!", False),
        ("=", True),
        ("theta =", True),
    ]


def test_untouched_blanks_are_unchecked_and_earn_nothing(tasks):
    for task in tasks.values():
        marked = mark_guided(task, [line.text for line in task.guided])
        assert (marked.verdict, marked.marks, marked.claimable) == ("incomplete", 0, False), task.id
        for guide, line in zip(task.guided, marked.lines, strict=True):
            assert line.status in (("unchecked",) if guide.blank else ("true", "unchecked"))


def test_no_blank_can_be_filled_from_a_neighbour(tasks):
    for task in tasks.values():
        model = task.model_answer
        for at, guide in enumerate(task.guided):
            neighbours = [*model[max(at - 1, 0) : at], *model[at + 1 : at + 2]]
            ends = [guide.text + line.rpartition("=")[2] for line in neighbours]
            # A family's parts may rightly be equal, as a(phi) and phi are.
            copies = neighbours if task.setting.family else ends
            for copy in copies if guide.blank else ():
                lines = [*model[:at], copy, *model[at + 1 :]]
                assert mark_guided(task, lines).verdict != "complete", (task.id, at + 1, copy)


def test_a_blank_may_be_filled_in_other_words(tasks):
    task = tasks["poisson-deviance"]
    marked = mark_guided(task, filled(task, line1="l_sat = Σ y(ln y - 1) - Σ ln y!"))
    assert (marked.verdict, marked.marks) == ("complete", task.marks)


@pytest.mark.parametrize("text", ["= D", "= 1*sum(y_i^2 - 2 y_i mu_hat_i + mu_hat_i^2) + 0"])
def test_a_true_line_that_does_no_work_is_told_so(tasks, text):
    task = tasks["normal-deviance"]
    marked = mark_guided(task, filled(task, line5=text))
    assert (marked.lines[4].status, marked.lines[4].reason) == ("true", Reason("does_no_work"))
    assert (marked.verdict, marked.marks) == ("incomplete", task.marks - 1)


def test_a_given_line_is_never_blamed_nor_read_from_the_learner(tasks):
    task = tasks["normal-deviance"]
    marked = mark_guided(task, filled(task, line3="D = 2 RSS"))
    assert [line.status for line in marked.lines[2:4]] == ["false", "unchecked"]
    assert (marked.verdict, marked.first_wrong_line) == ("wrong", 3)
    assert mark_guided(task, filled(task, line4="1 = 2")).verdict == "complete"
