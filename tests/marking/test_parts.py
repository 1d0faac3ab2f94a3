from math import log

import pytest

from study.marking.answers import mark_parts
from study.marking.number_parts import slips_stand_apart
from study.marking.parts import ChoicesPart, ExplainPart, FormulaPart, NumberPart, TablePart


def last(parts, final=False, **answers):
    marked = mark_parts(parts, answers, final)[parts[-1].id]
    return marked.verdict, marked.marks, marked.slip


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((typed, "right") for typed in ("1.2341", "1.23", "1.24", "1.2355", "1,234", "1.2341*1")),
        *((typed, "wrong") for typed in ("1.25", "1.22", "1.24001", "-1.23")),
        ("1.2", "more_figures"),
    ],
)
def test_a_number_may_be_carried_at_four_figures_and_then_rounded(typed, verdict):
    assert last([NumberPart("x", 1, 1.2341)], x=typed)[0] == verdict


def test_decimals_hold_a_large_number_to_its_last_digits():
    aic = [NumberPart("x", 2, 1234.56, decimals=1, slips={"intercept": 1232.56})]
    assert last(aic, x="1234.6") == last(aic, x="1,234.56") == ("right", 2, None)
    assert last(aic, x="1232.6") == ("wrong", 0, "intercept")
    assert last(aic, x="1233.9") == last(aic, x="1235.0") == ("wrong", 0, None)
    assert last(aic, x="1235") == ("more_figures", 0, None)
    assert last(aic, final=True, x="1235") == ("more_figures", 2, None)
    assert slips_stand_apart(aic[0])
    assert not slips_stand_apart(NumberPart("x", 2, 1234.56, slips={"intercept": 1232.56}))


def test_a_table_earns_marks_by_the_cell_and_follows_through():
    rate = NumberPart("a", 1, 0.05, slips={"upside_down": 20})
    table = [TablePart("t", 2, [rate, NumberPart("b", 1, log(0.05), [lambda own: log(own["a"])])])]
    assert last(table, a="0.05", b="-2.996") == ("right", 2, None)
    assert last(table, a="20", b="2.996") == ("wrong", 1, "upside_down")
    assert last(table, a="0.05") == ("unfinished", 1, None)
    assert last(table, a="-1", b="1") == ("wrong", 0, None)
    assert mark_parts(table, {}) == {}


def test_a_formula_follows_from_an_earlier_one():
    mu = {"mu": "positive"}
    parts = [
        FormulaPart("V", 1, "mu^2", mu),
        FormulaPart("var", 1, "mu^2/4", mu, routes=[lambda own: f"{own['V']}/4"]),
    ]
    assert last(parts, V="V(mu) = mu + 1", var="0.25 mu + 0.25") == ("follows", 1, None)
    assert last(parts, V="mu^2", var="0.25 mu + 0.25")[:2] == ("wrong", 0)
    assert last(parts, V="mu + (", var="mu^2/4") == ("right", 1, None)


def test_each_wrong_tick_costs_a_mark():
    part = [ChoicesPart("c", 2, ["a", "b"], ["a", "b", "c", "d"], slips={"coded": "c"})]
    assert last(part, c="b a") == ("right", 2, None)
    assert last(part, c="a b c") == ("wrong", 1, "coded")
    assert last(part, c="a b c d") == ("wrong", 0, "coded")
    assert last(part, c="a") == ("wrong", 1, None)


def test_words_earn_only_what_the_learner_ticks():
    part = [ExplainPart("why", 2, ["a", "b", "c"])]
    assert last(part, why="Because") == ("to_self_mark", 0, None)
    assert last(part, why="Because", **{"why-points": "none"}) == ("self_marked", 0, None)
    assert last(part, why="Because", **{"why-points": "a b c z"}) == ("self_marked", 2, None)
    assert mark_parts(part, {"why-points": "a b"}) == {}


def test_a_slip_may_be_to_answer_in_another_parts_symbols():
    parts = [
        FormulaPart("mean", 1, "-1/theta", {"theta": "negative"}),
        FormulaPart("V", 1, "mu^2", {"mu": "positive"}, slips={"in_theta": "1/theta^2"}),
    ]
    assert last(parts, V="theta^(-2)") == ("wrong", 0, "in_theta")
    assert last(parts, V="theta")[0] == "unreadable"
    assert last(parts, V="mu") == ("wrong", 0, None)


@pytest.mark.parametrize(
    "typed",
    [
        "y_i log(y_i/muhat_i)",
        r"y_{i} \log(y_i/\hat{\mu}_i)",
        "D* = yᵢ ln(yᵢ/μ̂ᵢ)",
        "y log(y/hat(mu))",
        "y log(y/mu_hat)",
    ],
)
def test_a_plain_symbol_may_be_written_with_its_index_and_its_hat(typed):
    part = FormulaPart("d", 1, "y log(y/mu)", {"y": "positive", "mu": "positive"})
    assert last([part], d=typed)[0] == "right"


@pytest.mark.parametrize("typed", ["40 days", "40 ימים", "x > 40", "40 claims per year", "40df"])
def test_a_number_may_come_with_its_unit(typed):
    assert last([NumberPart("x", 1, 40)], x=typed)[0] == "right"


@pytest.mark.parametrize("typed", ["40 thousand", "40 per thousand", "p < 40"])
def test_words_that_change_a_number_are_not_dropped(typed):
    assert last([NumberPart("x", 1, 40)], x=typed)[0] == "unreadable"


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.1111 mu^2", "right"),
        ("Var = phi mu^2 = mu^2/9", "right"),
        ("0.11 mu^2", "wrong"),
        ("0.1112 mu^2", "wrong"),
    ],
)
def test_a_fraction_may_be_rounded_and_working_may_use_other_names(typed, verdict):
    assert last([FormulaPart("V", 1, "mu^2/9", {"mu": "positive"})], V=typed)[0] == verdict


def test_a_table_names_every_slip_in_it():
    cells = [NumberPart(name, 1, 1, slips={f"{name}_slip": 2}) for name in "ab"]
    marked = mark_parts([TablePart("t", 2, cells)], {"a": "2", "b": "2"})["t"]
    assert marked.slips == ["a_slip", "b_slip"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("y/mu - 1 = 0", "right"),
        ("dl/dmu = y/mu - 1 = 0", "right"),
        ("0 = y/mu - 1", "right"),
        ("y/mu - 1 + const", "right"),
        ("y/mu + 1 = 0", "wrong"),
        ("U = 0", "wrong"),
    ],
)
def test_a_score_may_be_set_to_zero(typed, verdict):
    part = FormulaPart("U", 1, "y/mu - 1", {"y": "count", "mu": "positive"})
    assert last([part], U=typed)[0] == verdict


def test_b_may_stand_for_beta():
    symbols = dict.fromkeys(("beta_0", "beta_1", "x"), "real")
    assert last([FormulaPart("eta", 1, "beta_0 + beta_1 x", symbols)], eta="b0 + b_1 x")[1] == 1


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        *(
            ("y - mu", typed)
            for typed in (
                *("y-hat(mu)", "y-hat{mu}", r"y-\widehat{\mu}", "y-mu^hat", "y-mu-hat"),
                *("y_i - mu_i =  0", "y - mu  +  Const"),
            )
        ),
        ("mu (1 - mu)", "mu-hat(1 - mu-hat)"),
        ("exp(mu)", "e^hat(mu)"),
        ("y - beta_1", "y-hat(beta_1)"),
        *(
            ("beta_0 + beta_1 y", typed)
            for typed in (
                *("beta_0 + beta_1 y_i", "hat(beta)_0 + hat(beta)_1 y", "β̂₀ + β̂₁y", "b₀ + b₁y"),
                *(r"\hat{\beta}_0 + \hat{\beta}_1 y", "beta_hat_0 + beta_hat_1 y"),
            )
        ),
    ],
)
def test_taking_off_a_hat_or_an_index_changes_nothing_else(answer, typed):
    symbols = dict.fromkeys(("y", "mu", "beta_0", "beta_1"), "positive")
    assert last([FormulaPart("d", 1, answer, symbols)], d=typed)[0] == "right"


def test_a_critical_value_may_have_both_signs_but_an_interval_is_no_number():
    part = [NumberPart("x", 1, 2.447)]
    assert {last(part, x=typed)[0] for typed in ("±2.447", "t = +/- 2.447")} == {"right"}
    assert last(part, x="2.447 ± 0.1")[0] == "unreadable"
