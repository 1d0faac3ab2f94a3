"""The cases in both .jsonl files of derivations are model-written and model-labelled."""

import json
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import pytest

from study.marking import Reason, mark_derivation, split_block


def read(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


SCRIPTS = [
    (case["derivation"], case["note"], case["lines"], case["expect"], case["first_wrong_line"])
    for name in ("derivations.jsonl", "blind-derivations.jsonl")
    for case in map(json.loads, read(name).splitlines())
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
    for id, lines in COMPLETE[::3]:
        half = lines[: len(lines) // 2]
        assert mark_derivation(tasks[id], half).verdict in ("incomplete", "complete"), half


def test_any_one_sign_changed_in_a_model_answer_is_caught_on_its_line(tasks):
    for task in tasks.values():
        for index, line in enumerate(task.model_answer):
            for sign in re.finditer("[-+]", line):
                lines = list(task.model_answer)
                lines[index] = line[: sign.start()] + "+-"[sign[0] == "+"] + line[sign.end() :]
                # A constant has either sign, and a weaker inequality is still true.
                if not line[sign.end() :].startswith(" const") and not re.search("[<>]", line):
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
    assert (values["at"], values["left"], values["right"]) == (("y = 3", r"\mu = 2"), "8", "6")


@pytest.mark.parametrize(
    ("line", "code", "values"),
    [
        ("b = -e^theta", "parts_clash", {"line": 1, "found": "-2", "wanted": "2"}),
        ("b = theta", "wrong_b", {"at": (r"\mu = 2",), "found": "0.6931", "wanted": "2"}),
        ("a = 0", "wrong_a", {"found": "0", "wanted": "1"}),
        ("c = log y!", "wrong_c", {"found": "1.792", "wanted": "-1.792"}),
        ("c = -mu - log y!", "part_depends", {"symbol": r"\mu"}),
        ("b = log(-mu)", "side_undefined", {"at": (r"\mu = 2",)}),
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


FACTORS = ["dl_i/dtheta_i = (y_i - mu_i)/a(phi)", "dtheta_i/dmu_i = 1/V(mu_i)"]
SCORE = "dl/dbeta_j = sum((y_i - mu_i) x_ij/(a(phi) V(mu_i) g'(mu_i)))"


@pytest.mark.parametrize(
    ("lines", "claimable", "code"),
    [
        ([*FACTORS, SCORE], True, "step_not_found"),
        ([SCORE], False, "no_working"),
        (["By the chain rule", "1 = 1", "y_i = y_i + 0", SCORE, SCORE], False, "no_working"),
        (FACTORS, False, None),
        ([*FACTORS, "deta_i/dbeta_j = 1", SCORE], False, None),
        ([*FACTORS, "deta_i/dbeta_j = ?", SCORE], False, None),
    ],
)
def test_only_true_working_that_reaches_the_goal_is_claimable(tasks, lines, claimable, code):
    marked = mark_derivation(tasks["score-equations"], lines)
    assert (marked.claimable, marked.reason) == (claimable, code and Reason(code))


def test_the_last_line_alone_is_never_claimable(tasks):
    for task in tasks.values():
        marked = mark_derivation(task, task.model_answer[-1:])
        assert (marked.verdict, marked.claimable) == ("incomplete", False), task.id


def test_a_known_slip_is_named_on_the_first_false_line_however_it_is_written(tasks):
    lines = ["b''(θ) = ∂θ/∂μ", "dmu_i/deta_i = g'(mu_i)"]
    first, second = mark_derivation(tasks["score-equations"], lines).lines
    assert "reciprocal" in first.slip["en"]
    assert "ההופכי" in first.slip["he"]
    assert (second.status, second.slip) == ("false", None)
    assert mark_derivation(tasks["score-equations"], ["dθ/dμ = 2 V(μ)"]).lines[0].slip is None


def test_a_false_sum_gets_a_counterexample_in_small_numbers(tasks):
    (line,) = mark_derivation(tasks["poisson-rate-mle"], ["sum(N_i/E_i) = ΣN/ΣE"]).lines
    assert "N = (2, 5, 1)" in line.reason.values["at"]
    assert (line.reason.values["left"], line.reason.values["right"]) == ("5.5", "2")


@pytest.mark.parametrize(
    "words", ["Now take logs of both sides.", "ניקח log של שני האגפים", "Step 2: find theta"]
)
def test_words_are_not_checked_and_do_not_break_a_chain(poisson, words):
    marked = mark_derivation(poisson, ["l = log f", words, "= y log mu - mu - log y!"])
    assert statuses(marked) == ["true", "unchecked", "true"]
    assert marked.lines[1].reason == Reason("only_words")


def test_a_name_of_ones_own_may_be_given_a_new_meaning(poisson):
    lines = ["let u = mu^2", "sqrt(u) = mu", "let u = 2 mu", "u/2 = mu", "sqrt(u) = mu"]
    assert statuses(mark_derivation(poisson, lines)) == ["true"] * 4 + ["false"]
    assert mark_derivation(poisson, [*lines, "u = 1"]).lines[-1].tex == "u = 1"


def test_names_that_double_in_size_are_refused(poisson):
    lines = ["let u_0 = mu", *(f"let u_{n + 1} = u_{n} u_{n} + u_{n}" for n in range(50))]
    assert mark_derivation(poisson, lines).reason == Reason("too_much_work")


def test_sums_within_sums_are_refused(tasks):
    line = "sum(" * 30 + "N_i" + ")" * 30 + " = 1"
    assert mark_derivation(tasks["poisson-rate-mle"], [line]).reason == Reason("too_much_work")


def test_a_capital_that_changes_the_meaning_is_asked_about(poisson):
    (line,) = mark_derivation(poisson, ["L = y log mu - mu - log y!"]).lines
    assert (line.status, line.reason.code) == ("unreadable", "capital")


def test_a_block_pasted_from_word(poisson):
    block = (
        "1.\tLog f = y ln\u2061μ – μ\r\n\t– ln\u2061y!\r\n\r\n"
        "\uf0b7\t𝜃 = ln 𝜇\x0b•\tB(θ) = e^θ\u2028a(ϕ)\xa0=\xa01, c(y,ϕ) = –\r\nln y!\r\n"
    )
    lines = split_block(block)
    assert (len(lines), mark_derivation(poisson, lines).verdict) == (4, "complete")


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
    "line",
    ["E[" * 12 + "y" + "]" * 12 + " = mu", "=".join(["".join(f"(y+{n})" for n in range(60))] * 2)],
    ids=len,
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
        assert list(pool.map(mark, SCRIPTS[::9])) == list(map(mark, SCRIPTS[::9]))
    assert mpmath.mp.dps == 15


def test_each_line_is_shown_back_as_read(poisson):
    lines = mark_derivation(poisson, ["c(y)=-logy! # c", "# only a comment", "theta = log("]).lines
    assert [line.tex for line in lines] == [r"c(y) = -\log(y!)", None, None]


def test_a_counterexample_gives_tuples_and_only_of_what_the_line_uses(tasks):
    line = "D = sum(y_i log(y_i/mu_hat_i) - (y_i - mu_hat_i))"
    (marked,) = mark_derivation(tasks["poisson-deviance"], [line]).lines
    assert marked.reason.values["at"] == ("y = (2, 5, 1)", r"\hat{\mu} = (3, 4, 2)")


@pytest.mark.parametrize(
    "line",
    [
        "נציב mu_i = y_i ונקבל",
        "נציב mu_i = y_i ונקבל l_i = y_i log y_i - y_i - log y_i!",
        "כשנציב mu_i = y_i מתקבל l_i = y_i log y_i - y_i - log y_i!",
        "מציבים mu_i = y_i ומקבלים l_i = y_i log y_i - y_i - log y_i!",
        "phi = 1 וקיבלנו D = D*",
        "phi = 1 ולפיכך D = D*",
        "phi = 1 ומכאן ש-D = D*",
        "D = D* מאחר ש-phi = 1",
        "D = D* היות ו-phi = 1",
        "D = D* מכיוון ש phi = 1",
        "D = D* משום שמתקיים phi = 1",
        "D = D* כש-phi = 1",
        "D = D* וכאשר phi = 1",
        "phi = 1 ובנוסף D = D*",
        "phi = 1 ולבסוף D = D*",
        "phi = 1 וכן D = D*",
        "D = D* שהרי phi = 1",
        "l_i = y_i log mu_i - mu_i - log y_i! ונגזור",
        "l_fit = sum(l_i) ונשווה",
        "D* = 2(l_sat - l_fit) כידוע",
    ],
)
def test_hebrew_connecting_words_take_prefixes(tasks, line):
    (marked,) = mark_derivation(tasks["poisson-deviance"], [line]).lines
    assert marked.status == "true" or marked.reason == Reason("supposition")


@pytest.mark.parametrize(
    ("id", "line", "status"),
    [
        ("poisson-deviance", "If D = 0 then l_sat = l_fit", "unchecked"),
        ("poisson-deviance", "Now suppose that y_i = 0", "unchecked"),
        ("poisson-deviance", "assume D < 0", "unchecked"),
        ("poisson-deviance", "אם D = 0 אז l_sat = l_fit", "unchecked"),
        ("poisson-deviance", "נניח ש-l_sat = l_fit", "unchecked"),
        ("poisson-deviance", "If phi = 1 then D = D*", "true"),
        ("poisson-deviance", "if and only if D = 0", "false"),
        ("poisson-deviance", "D = 0 if phi = 1", "false"),
        ("poisson-family", "Suppose theta = mu", "false"),
        ("poisson-deviance", "Deviance = 2(l_sat - l_fit)", "true"),
        ("poisson-deviance", "Deviance = l_sat - l_fit", "false"),
        ("gamma-deviance", "So the deviance = phi D*", "true"),
        ("gamma-deviance", "Scaled deviance = 2(l_sat - l_fit)", "true"),
        ("gamma-deviance", "the deviance D = phi D*", "true"),
        ("gamma-deviance", "unit deviance = D", "unreadable"),
    ],
)
def test_how_a_line_opens(tasks, id, line, status):
    assert statuses(mark_derivation(tasks[id], [line])) == [status]


def test_a_supposition_neither_spoils_a_proof_nor_makes_one(tasks):
    task = tasks["offset-rate"]
    assert mark_derivation(task, ["Suppose E = 1", *task.model_answer]).verdict == "complete"
    assert mark_derivation(task, ["Suppose mu = exp(beta_0 + beta_1 x)"]).marks == 0


def test_the_first_step_from_the_right_is_not_yet_the_goal(tasks):
    marked = mark_derivation(tasks["offset-rate"], ["exp(beta_0 + beta_1 x) = exp(ln mu - ln E)"])
    assert [each.earned for each in marked.milestones] == [True, False]


def test_a_block_far_past_the_limit_is_not_joined_up():
    assert split_block("x = 1 +\n" + "1 +\n" * 3) == ["x = 1 + 1 + 1 + 1 +"]
    assert len(split_block("x = 1 +\n" + "1 +\n" * 60_000)) == 60_001
