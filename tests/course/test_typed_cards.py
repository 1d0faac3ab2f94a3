"""Each typed card: its formula against scipy or plain arithmetic, and the ways people write it."""

from decimal import Decimal
from math import exp, log

import numpy as np
import pytest
from scipy import optimize, special, stats

from study import course
from study.course.typed import own_answer
from study.marking import Unreadable
from study.notation.arithmetic import real, to_decimal
from study.notation.evaluate import Point
from study.notation.limits import Work
from study.notation.parser import read_formula
from study.notation.vocabulary import Vocabulary


def natural(log_density):
    """With a(phi) = 1, theta is what a step in y adds to the log-density, less c's share."""
    return log_density(1) - log_density(0)


def gamma_deviance(y, mu):
    return 2 * (stats.expon.logpdf(y, scale=y) - stats.expon.logpdf(y, scale=mu))


def columns(*levels, crossed):
    """The rank of the design matrix of two factors."""
    first, second = (np.eye(count) for count in levels)
    cells = [(a, b) for a in first for b in second]
    rows = [[*a, *b, *(np.outer(a, b).flat if crossed else [])] for a, b in cells]
    return np.linalg.matrix_rank(rows)


def best(log_likelihood):
    found = optimize.minimize_scalar(lambda x: -log_likelihood(x), bounds=(0.01, 9))
    return round(found.x, 4)


# Values for the symbols and what the answer then is; right ways to write it; a likely slip.
CARDS = {
    "poisson-theta": ({"mu": 2}, natural(stats.poisson(2).logpmf), "ln μ; θ = logmu", "e^mu"),
    "poisson-b": ({"theta": 1}, -stats.poisson.logpmf(0, exp(1)), "b(θ)=e^θ", "log theta"),
    "poisson-variance-function": ({"mu": 3}, stats.poisson.var(3), "V(mu) = mu; μ", "mu^2"),
    "binomial-theta": (
        {"mu": 0.3}, natural(stats.bernoulli(0.3).logpmf), "ln mu - ln(1-mu); logit(mu)", "log(mu)"
    ),
    "binomial-b": (
        {"theta": 1}, -stats.bernoulli.logpmf(0, special.expit(1)), "ln(e^theta+1)", "1+e^theta"
    ),
    "binomial-a": ({"n": 5}, stats.binom.var(5, 0.3) / 25 / 0.21, "a(phi) = n^-1", "n"),
    "binomial-variance-function": ({"mu": 0.3}, stats.bernoulli.var(0.3), "mu - mu^2", "mu"),
    "gamma-theta": ({"mu": 4}, natural(stats.expon(scale=4).logpdf), "-mu^-1; −1/μ", "1/mu"),
    "gamma-b": (
        {"theta": -0.25}, -stats.expon.logpdf(0, scale=4), "log(-1/theta)", "-log(theta)"
    ),
    "gamma-a": ({"alpha": 4}, stats.gamma.var(4) / stats.gamma.mean(4) ** 2, "1/α", "alpha"),
    "normal-b": (
        {"theta": 3}, stats.norm.logpdf(0) - stats.norm.logpdf(0, 3), "0.5theta^2; ½θ²", "theta^2"
    ),
    "negative-binomial-theta": (
        {"p": 0.3}, natural(stats.nbinom(1, 0.3).logpmf), "ln(1 - p)", "log(p)"
    ),
    "negative-binomial-b": (
        {"k": 3, "theta": log(0.7)}, -stats.nbinom.logpmf(0, 3, 0.3),
        "k log(1/(1-e^theta)); -kln(1-e^θ)", "k log(1-e^theta)",
    ),
    "logit-link-definition": ({"mu": 0.2}, special.logit(0.2), "g(mu)=-ln(1/mu-1)", "mu/(1-mu)"),
    "logit-link-undone": ({"eta": 2}, special.expit(2), "mu = e^eta/(1+e^eta)", "1/(1+e^eta)"),
    "log-link-several-units": (
        {"k": 3, "beta": 0.2}, exp(0.2 * 8) / exp(0.2 * 5), "(e^beta)^k; e^(βk)", "k e^beta"
    ),
    "count-two-main-effects": (
        {"k": 3, "m": 4}, columns(3, 4, crossed=False), "1+(k-1)+(m-1)", "k+m"
    ),
    "count-interaction-adds": (
        {"k": 3, "m": 4}, columns(3, 4, crossed=True) - columns(3, 4, crossed=False),
        "km-k-m+1; (k-1) x (m-1)", "km-1",
    ),
    "count-crossed-factors": ({"k": 3, "m": 4}, columns(3, 4, crossed=True), "mk; k×m", "k+m"),
    "count-factor-by-variable": ({"k": 3}, 3 + 3, "k+k; 2*k", "k+1"),
    "count-residual-df": ({"n": 20, "p": 3}, 17, "df = n - p", "n-p-1"),
    "predict-no-claim": (
        {"eta_hat": -1}, stats.poisson.pmf(0, exp(-1)),
        "P(Y=0) = e^(-e^etahat); exp(-exp(eta)); exp(-exp(η̂))", "exp(-etahat)",
    ),
    "severity-coefficient-of-variation": (
        {"phi": 0.25}, stats.gamma.std(4) / stats.gamma.mean(4),
        "CV = phi^0.5; √φ; sqrt(phi mu^2)/mu", "phi",
    ),
    "pure-premium-relativity": (
        {"beta": 0.2, "gamma": 0.5}, exp(0.2) * exp(0.5), "e^beta e^gamma; e^(β+γ)", "beta+gamma"
    ),
    "odds-definition": ({"mu": 0.2}, 1 / 4, "odds = μ/(1−μ)", "(1-mu)/mu"),
    "lognormal-mean": (
        {"eta": 1, "sigma": 0.5}, stats.lognorm.mean(0.5, scale=exp(1)),
        "E[Y] = exp(eta + 0.5 sigma^2)", "e^eta",
    ),
    "by-hand-contrast": (
        {"y_bar_1": 2, "y_bar_2": 5}, log(5) - log(2),
        r"log(ybar2) - log(ybar1); ln(y2bar/y1bar); \log(\bar y_2/\bar y_1)", "ybar2/ybar1",
    ),
    "scaled-deviance-definition": (
        {"l_S": -3, "l_M": -5}, 4, "D* = 2(lS - lM); -2(ℓ_M-ℓ_S); 2(ls-lm)", "l_S-l_M"
    ),
    "deviance-scaled-and-unscaled": ({"D": 6, "phi": 2}, 3, "D* = D/φ", "D w/phi"),
    "deviance-of-gamma": (
        {"y": 3, "mu_hat": 2}, gamma_deviance(3, 2),
        "2(y/muhat - 1 - ln(y/muhat)); 2[log(mu/y) + (y-mu)/mu]", "2(y/muhat - log(y/muhat))",
    ),
    "deviance-gamma-scaling": (
        {"alpha": 4, "D": gamma_deviance(3, 2)},
        2 * (stats.gamma.logpdf(3, 4, scale=3 / 4) - stats.gamma.logpdf(3, 4, scale=2 / 4)),
        "D alpha; αD", "D/alpha",
    ),
    "deviance-zero-count": ({"mu_hat": 1.5}, -2 * stats.poisson.logpmf(0, 1.5), "2muhat; 2mu", "0"),
    "nested-likelihood-ratio": ({"l_1": -5, "l_2": -3}, 4, "-2(l1 - l2)", "2(l1-l2)"),
    "nested-f-statistic": (
        {"D_1": 20, "D_2": 8, "p_1": 2, "p_2": 5, "phi_hat": 0.5}, 8,
        "F = (D1-D2)/(phihat (p2-p1))", "(D1-D2)/phihat",
    ),
    "aic-definition": ({"l": -10, "k": 3}, 26, "AIC = 2k - 2l; 2(k-ℓ)", "2l+2k"),
    "aic-counts-dispersion": ({"p": 3}, 4, "k = 1+p", "p"),
    "residual-pearson-poisson": (
        {"y": 5, "mu_hat": 2}, 3 / stats.poisson.std(2), "(y - muhat)/muhat^0.5", "(y-muhat)/muhat"
    ),
    "residual-pearson-exponential": (
        {"y": 5, "mu_hat": 2}, 3 / stats.expon.std(scale=2),
        "y/muhat - 1; (Y_i-mu_i)/mu_i", "(y-muhat)/muhat^2",
    ),
    "residual-dispersion-estimate": (
        {"X": 6, "n": 20, "p": 2}, 2, "phihat = X²/(n-p)", "X^2/n"
    ),
    "residual-deviance-definition": (
        {"y": 1, "mu_hat": 2, "d": 4}, -2, "sgn(y-muhat) d^0.5", "sqrt(d)"
    ),
    "standard-error-log-rate": (
        {"N": 25}, stats.poisson.std(25) / 25, "sqrt(1/N); N^(-1/2); 1/sqrt(n)", "1/N"
    ),
    "area-rate-estimate": (
        {"N": 9, "E": 4}, best(lambda rate: stats.poisson.logpmf(9, 4 * rate)),
        "lambdahat = N/E", "E/N",
    ),
    "area-degrees-of-freedom": ({"k": 4}, columns(4, 1, crossed=False) - 1, "k − 1", "k"),
    "trap-df-from-residual-df": ({}, 46 - 42, "46-42 = 4; df = 4", "42"),
    "trap-zero-predictor": ({}, special.expit(0), "0.5; 50%; .5", "0"),
    "self-test-three-factors-df": ({}, (2 - 1) + (3 - 1) + (4 - 1), "1+2+3", "9"),
    "self-test-normal-saturated": (
        {"n": 3, "sigma": 2}, 3 * stats.norm.logpdf(0, scale=2),
        "-n log(sigma sqrt(2pi)); -0.5 n ln(2πσ²)", "0",
    ),
    "sigmoid-slope": (
        {"mu": 0.2}, stats.logistic.pdf(special.logit(0.2)), "dmu/deta = (1-mu)mu", "mu"
    ),
    "cloglog-from-poisson": (
        {"mu": stats.poisson.sf(0, exp(0.3))}, 0.3, "ln(ln(1/(1-mu)))", "log(-log(mu))"
    ),
    "binomial-count-link": (
        {"mu": 2, "n": 10}, special.logit(0.2), "logit(mu/n); ln mu - ln(n-mu)", "logit(mu)"
    ),
    "binomial-count-mean": (
        {"n": 10, "eta": 1}, stats.binom.mean(10, special.expit(1)),
        "n e^eta/(1+e^eta)", "1/(1+e^-eta)",
    ),
    "inverse-gaussian-link-in-r": ({"mu": 2}, 0.25, "mu^-2", "-1/(2mu^2)"),
    "multinomial-logit": (
        dict(zip(("mu_1", "mu_k"), special.softmax([0, 0.7, 2]), strict=False)), 0.7,
        "eta_k = log mu_k - log mu1", "log(mu_k/(1-mu_k))",
    ),
    "multinomial-parameter-count": ({"K": 3, "p": 4}, 8, "pK - p; p(k-1)", "K p"),
}  # fmt: skip


def test_every_typed_card_is_listed_here():
    assert {card.id for card in course.load().cards.values() if card.typed} == CARDS.keys()


@pytest.mark.parametrize("card_id", CARDS)
def test_a_typed_card_has_the_right_value_and_knows_its_spellings(card_id):
    typed = course.load().cards[card_id].typed
    values, expected, right, slip = CARDS[card_id]
    assert float(value_of(typed, values)) == pytest.approx(expected)
    for answer in right.split("; "):
        assert typed.mark(answer).verdict == "equal", answer
        assert typed.read(answer)
    assert typed.mark(slip).verdict == "different"


def value_of(typed, values):
    point = Point({name: real(Decimal(float(value))) for name, value in values.items()}, Work())
    return to_decimal(point.value(read_formula(typed.formula, Vocabulary(tuple(values)))), 15)


def test_a_symbol_spelt_loosely_is_never_taken_for_another():
    typed = own_answer("(mu - muhat)/K + k")
    assert typed.mark("(muhat - mu)/K + k").verdict == "different"
    assert typed.mark("(mu - muhat)/k + K").verdict == "different"


@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        (r"$\theta=\log\frac{\mu}{1-\mu}$", "ln mu - ln(1-mu)", "log(mu)"),
        ("-log(-theta)", "log(-1/theta)", "-log(theta)"),
        ("log(mu/(n-mu))", "log mu - log(n-mu)", "log(mu/n)"),
        ("log(a/b)", "log a - log b", "log(b/a)"),
        ("abs(x)", "sqrt(x^2)", "x"),
        (r"\hat\beta_0 + \hat\beta_1 \bar x", "xbar betahat1 + beta0hat", "betahat0"),
        ("(y_i-μ̂)²", "(muhat - y_i)^2", "y_i^2"),
        ("exp(-lambda) lambda^y/y!", "λ^y e^-λ/Gamma(y+1)", "lambda^y/y!"),
        ("Gamma(alpha+1)", "alpha Gamma(alpha)", "alpha"),
        ("gamma x", "xγ", "x"),
        ("3.841", "3841/1000", "3.84"),
    ],
)
def test_a_learners_formula_needs_no_list_of_symbols(formula, right, wrong):
    answer = own_answer(formula)
    assert (answer.mark(right).verdict, answer.mark(wrong).verdict) == ("equal", "different")


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("1/2x", "ambiguous"),
        ("log(-1-x^2)", "no_value"),
        ("Poisson", "card_words"),
        ("sum(x)", "card_words"),
        ("פואסון", "hebrew_letters"),
        ("(x", "bracket_open"),
        ("+".join(f"x_{n}" for n in range(13)), "card_symbols"),
        ("x+" * 501, "too_long"),
    ],
)
def test_a_formula_that_could_not_be_marked_is_refused(formula, code):
    with pytest.raises(Unreadable) as refusal:
        own_answer(formula)
    assert refusal.value.reason.code == code
