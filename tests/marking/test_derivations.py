"""The cases in derivations.jsonl are model-written and model-labelled."""

import json
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import pytest

from study.marking import Reason, Unreadable, mark_derivation, preview_line


def read(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


SCRIPTS = [
    (case["derivation"], case["note"], case["lines"], case["expect"], case["first_wrong_line"])
    for case in map(json.loads, read("derivations.jsonl").splitlines())
] + [
    (s["task"], s["note"], s["lines"].splitlines(), s["verdict"], s.get("first_wrong_line"))
    for s in tomllib.loads(read("scripts.toml"))["script"]
]
COMPLETE = [(id, lines) for id, _, lines, verdict, _ in SCRIPTS if verdict == "complete"]


@pytest.fixture
def poisson(tasks):
    return tasks["poisson-family"]


def statuses(marked):
    return [line.status for line in marked.lines]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: f"{script[0]}: {script[1]}")
def test_scripts(tasks, script):
    id, _, lines, verdict, first_wrong_line = script
    marked = mark_derivation(tasks[id], lines)
    assert (marked.verdict, marked.first_wrong_line) == (verdict, first_wrong_line)
    assert verdict != "complete" or marked.marks == tasks[id].marks


def test_no_line_of_a_half_written_script_is_wrong(tasks):
    for id, lines in COMPLETE:
        for count in range(len(lines)):
            assert mark_derivation(tasks[id], lines[:count]).verdict in ("incomplete", "complete")


def test_any_one_sign_changed_in_a_model_answer_is_caught_on_its_line(tasks):
    for task in tasks.values():
        for index, line in enumerate(task.model_answer):
            for sign in re.finditer("[-+]", line):
                lines = list(task.model_answer)
                lines[index] = line[: sign.start()] + "+-"[sign[0] == "+"] + line[sign.end() :]
                assert mark_derivation(task, lines).first_wrong_line == index + 1, lines[index]


def test_every_line_gets_a_status(poisson):
    marked = mark_derivation(
        poisson, ["", "# הערה", "θ = ln μ # why", "a = phi", "z = 1", "l = mu"]
    )
    assert statuses(marked) == [
        "unchecked",
        "unchecked",
        "true",
        "unchecked",
        "unreadable",
        "false",
    ]
    assert [line.comment for line in marked.lines[:3]] == ["", "הערה", "why"]
    assert marked.lines[2].tex == r"\theta = \ln(\mu)"
    assert marked.lines[3].reason == Reason("not_yet_defined", {"part": r"\phi"})
    assert [each.milestone.id for each in marked.milestones if each.earned] == ["theta"]
    assert (marked.marks, marked.first_wrong_line) == (1, 6)


def test_nothing_is_linked_across_an_unreadable_line(poisson):
    marked = mark_derivation(poisson, ["f = f", "l = ?", "= y log mu - mu - log y!"])
    assert statuses(marked) == ["true", "unreadable", "unchecked"]


def test_a_false_line_gets_a_counterexample_in_small_numbers(poisson):
    values = mark_derivation(poisson, ["mu^y = y mu"]).lines[0].reason.values
    assert (values["at"], values["left"], values["right"]) == (r"y = 3,\ \mu = 2", "8", "6")


@pytest.mark.parametrize(
    ("line", "code", "values"),
    [
        ("b = -e^theta", "parts_clash", {"line": 1, "found": "-2", "wanted": "2"}),
        ("b = theta", "wrong_b", {"found": "0.6931", "wanted": "2"}),
        ("a = 0", "wrong_a", {"found": "0", "wanted": "1"}),
        ("c = log y!", "wrong_c", {"found": "1.792", "wanted": "-1.792"}),
        ("c = -mu - log y!", "part_depends", {"symbol": r"\mu"}),
        ("b = log(-mu)", "side_undefined", {"at": r"\mu = 2"}),
    ],
)
def test_a_wrong_part_says_why(poisson, line, code, values):
    reason = mark_derivation(poisson, ["theta = log mu", line]).lines[1].reason
    assert reason.code == code
    assert values.items() <= reason.values.items()


def test_what_rests_on_a_slip_is_neither_blamed_nor_rewarded(poisson):
    marked = mark_derivation(poisson, ["theta = mu", "b = theta", "b'(theta) = mu"])
    assert [line.reason for line in marked.lines[1:]] == [Reason("rests_on_line", {"line": 1})] * 2
    assert marked.marks == 0


def test_the_usual_part_is_not_blamed_after_another_slip(poisson):
    marked = mark_derivation(poisson, ["theta = y log mu", "b = -mu", "a = 1"])
    assert marked.lines[2].status == "unchecked"


def test_a_missing_step_is_owned_up_to_only_once_the_goal_is_reached(poisson):
    parts = ["theta = log mu", "b = e^theta", "a = 1", "c = -log y!"]
    assert mark_derivation(poisson, parts).reason == Reason("step_not_found")
    assert mark_derivation(poisson, parts[:3]).reason is None


def test_the_best_scheme_is_shown(tasks):
    lines = ["K(t) = (b(theta + a t) - b)/a", "K'(0) = mu"]
    marked = mark_derivation(tasks["mean-from-cumulant"], lines)
    earned = {each.milestone.id: each.earned for each in marked.milestones}
    assert earned == {"generating": True, "first_moment": True, "goal": False}


def test_sixty_lines_are_marked_and_no_more(tasks):
    task = tasks["variance-from-cumulant"]
    padding = [f"{k} E[d2l/dtheta2] + {k} E[(dl/dtheta)^2] = 0 Var(Y)" for k in range(2, 56)]
    lines = [*padding, *task.model_answer]
    assert (len(lines), mark_derivation(task, lines).verdict) == (60, "complete")
    refused = mark_derivation(task, [*lines, "1 = 1"])
    assert (refused.verdict, refused.reason) == (
        "unreadable",
        Reason("too_many_lines", {"limit": 60}),
    )
    assert len(refused.lines) == 61


@pytest.mark.parametrize(
    "line", ["E[" * 12 + "y" + "]" * 12 + " = mu", "(y+1)" * 90 + "=" + "(1+y)" * 90], ids=len
)
def test_work_is_limited(tasks, line):
    assert mark_derivation(tasks["mean-from-cumulant"], [line]).reason == Reason("too_much_work")


def test_a_huge_number_spoils_only_its_own_line(poisson):
    marked = mark_derivation(poisson, ["9^9^9^9 = 1", "b = (10^9)!", "a = 1"])
    assert statuses(marked) == ["unreadable", "unreadable", "true"]


def test_threads_agree_and_leave_the_global_precision_alone(tasks):
    def mark(script):
        return mark_derivation(tasks[script[0]], script[2])

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(mark, SCRIPTS[::3])) == list(map(mark, SCRIPTS[::3]))
    assert mpmath.mp.dps == 15


def test_preview(poisson):
    assert preview_line(poisson, "c(y)=-logy! # c") == r"c(y) = -\log(y!)"
    assert preview_line(poisson, "# only a comment") == ""
    with pytest.raises(Unreadable):
        preview_line(poisson, "theta = log(")
