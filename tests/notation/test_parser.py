import pytest

from study.notation.lines import line_tex, read_line, split_comment
from study.notation.parser import formula_readings, read_formula
from study.notation.reason import Unreadable
from study.notation.source import Source
from study.notation.tex import to_tex
from study.notation.vocabulary import Vocabulary

NAMES = Vocabulary(
    symbols=(
        "x",
        "y",
        "n",
        "k",
        "p",
        "mu",
        "mu_hat",
        "mu_hat_i",
        "beta_1",
        "theta",
        "phi",
        "l",
        "f",
    ),
    functions={"a": ("phi",), "b": ("theta",), "c": ("y", "phi")},
    labels={"f": ("y", "mu"), "l": ("theta",)},
    aliases={"Y": "y"},
    operators=frozenset({"E", "Var", "d", "int"}),
)

# The plainest spelling, and others that must give the same tree.
SPELLINGS = {
    "mu_hat": ["muhat", "mu hat", "mu^hat", "mu.hat", r"\hat\mu", r"\widehat{\mu}", "μ̂", "hat(mu)"],
    "mu_hat_i": ["mu_i hat", r"\hat{\mu_i}", r"\hat{\mu}_{i}", "μ̂ᵢ", "muhat[i]", "mu_i^hat"],
    "beta_1*x": ["beta1x", "β₁x", r"\beta_{1} \cdot x", "beta 1 x", "beta_1 × x", "Beta_1.x"],
    "y*log(mu)": ["ylogmu", "y log mu", r"y\log\mu", "y·LOG(μ)", "𝑦 log\u2061(𝜇)", "y log_e mu"],
    "log(y!)": ["log y!", "log(y)!", r"\log\left(y!\right)", "log[y!]", r"\log\{y!\}"],
    "y*ln(mu)": [r"y~\operatorname{\mathrm{ln}}\mu"],
    "10^2": ["10²", "10**2", "10^{2}"],
    "-(x^2)": ["-x^2", "–x²", "\u200f−x^2", "־x^2"],
    "x^(y^2)": ["x^y^2"],
    "(e^(-mu))*(mu^y)/(y!)": ["e^-mu mu^y/y!", "e^(-μ)μ^y/y!"],
    "1/2": [r"\frac12", r"\tfrac{1}{2}", "½", "1÷2"],
    "0.5": [".5", "0,5", "5e-1", "0{,}5"],
    "choose(n, k)": ["nCk", "(n choose k)", r"\binom nk", "C(n,k)", "ⁿCₖ", "{}^nC_k", "binom(n,k)"],
    "choose(n, n*y)": ["nCny", "(n choose ny)", "nC(ny)", r"{n \choose ny}"],
    "choose(n - 1, k)": ["(n-1 choose k)"],
    "choose(10, 3)": ["choose(10,3)"],
    "abs(x - abs(y))": ["|x-|y||", r"\lvert x - \left|y\right| \rvert"],
    "f": ["f(y)", "f(y; mu)", "f(Y|μ)"],
    "f*(y - mu)": ["f (y - mu)", "f(y)(y - mu)"],
    "b''(theta)": ["b″(θ)", "b''", 'b"(theta)', "b’’(theta)", r"b^{\prime\prime}(\theta)"],
    "a(phi)^2": ["a^2(phi)", "a²(φ)", "a^2"],
    "dl/dtheta": ["∂l/∂θ", "l'(theta)", r"\frac{\partial l}{\partial\theta}", "d/dtheta(l)"],
    "d2l/dtheta2": ["d^2l/dtheta^2", "∂²l/∂θ²", "l''", r"\frac{d^2}{d\theta^2} l"],
    "d/dtheta(log(f))": ["d log f/dtheta", "dlog(f)/dtheta"],
    "int(y*f dy)": ["∫ y f dy", r"\int_{-\infty}^{\infty} y f(y)\,dy", "int(yf) dy"],
    "E[y]": ["E(Y)", r"\mathbb{E}\left[Y\right]"],
    "Var(y)": ["var[Y]", "V(Y)", r"\operatorname{Var}(Y)"],
}


def refusal(text):
    with pytest.raises(Unreadable) as caught:
        read_formula(text, NAMES)
    return caught.value.reason


@pytest.mark.parametrize(("plain", "other"), [(p, o) for p, all in SPELLINGS.items() for o in all])
def test_spellings_give_one_tree(plain, other):
    assert read_formula(other, NAMES) == read_formula(plain, NAMES)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("1/2x", ["1/2*x", "1/(2*x)"]),
        ("e^2x", ["(e^2)*x", "e^(2*x)"]),
        ("√x/n", ["sqrt(x)/n", "sqrt(x/n)"]),
        ("log 2x", ["log(2)*x", "log(2*x)"]),
        ("x^1/2", ["(x^1)/2", "x^(1/2)"]),
        ("log(p)^n", ["(log(p))^n", "log(p^n)"]),
        ("1/(x)(y)", ["1/x*y", "1/(x*y)"]),
        ("1,234", ["1234", "1.234"]),
        ("p^y(1-p)", ["(p^y)*(1-p)"]),
        ("1/(2 pi) x", ["1/(2*pi)*x"]),
        (r"\mu^2\phi", ["(mu^2)*phi"]),
        ("log x log y", ["log(x)*log(y)"]),
    ],
)
def test_every_fair_reading_is_given_left_to_right_first(text, meanings):
    found = list(formula_readings(Source.of(text), NAMES))
    assert found == [read_formula(meaning, NAMES) for meaning in meanings]


@pytest.mark.parametrize(
    ("text", "code", "position", "excerpt"),
    [
        ("\u200fx² + rho", "unknown_name", 6, "rho"),
        ("x + beta2", "unknown_name", 5, "beta2"),
        ("log(x", "bracket_open", 4, "(x"),
        ("(x]", "bracket_unmatched", 3, "]"),
        ("x +", "ends_early", 3, "+"),
        ("x +* y", "unexpected", 4, "* y"),
        ("8.5.0", "number_needs_sign", 4, ".0"),
        ("mu2", "number_needs_sign", 3, "2"),
        ("1½", "number_needs_sign", 2, "½"),
        ("0,58,8", "bad_number", 1, "0,58,8"),
        ("x + צו", "hebrew_letters", 5, "צו"),
        (r"\mu \cdot ?", "unknown_character", 11, "?"),
        ("c(y)", "argument_count", 1, "c(y)"),
        ("f(0)", "bad_label", 1, "f(0)"),
        ("c'(y, phi)", "unclear_prime", 1, "c'(y, phi)"),
        ("d2l/dtheta", "bad_derivative", 1, "d2l/dtheta"),
        ("int(f)", "integral_needs_dy", 1, "int(f)"),
    ],
)
def test_a_refusal_names_the_cause_and_the_place(text, code, position, excerpt):
    reason = refusal(text)
    assert (reason.code, reason.values["position"], reason.values["text"]) == (
        code,
        position,
        excerpt,
    )


def test_an_unknown_name_lists_the_symbols():
    assert {r"\hat{\mu}_{i}", r"\beta_{1}"} <= set(refusal("z").values["symbols"])


@pytest.mark.parametrize(
    ("at_limit", "over", "code"),
    [
        ("x" * 1000, "x" * 1001, "too_long"),
        ("(" * 40 + "x" + ")" * 40, "(" * 41 + "x" + ")" * 41, "too_deep"),
        ("exp(" * 40 + "x" + ")" * 40, "exp(" * 190 + "x" + ")" * 190, "too_deep"),
        ("x^" * 40 + "x", "x^" * 41 + "x", "too_deep"),
        ("ln " * 40 + "x", "ln " * 300 + "x", "too_deep"),
        ("d/dtheta(b'')", "d2/dtheta2(b'')", "derivative_too_high"),
        ("d3l/dtheta3", "d999999999l/dtheta999999999", "derivative_too_high"),
        ("1e9999", "1e99999999", "too_large"),
    ],
    ids=lambda text: text[:12],
)
def test_limits(at_limit, over, code):
    assert to_tex(read_formula(at_limit, NAMES))
    assert refusal(over).code == code


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("(x y)^2", r"\left(x\,y\right)^{2}"),
        ("x - (y - 1)", "x - (y - 1)"),
        ("1/2x", r"\frac{1}{2}\,x"),
        ("2*3", r"2 \cdot 3"),
        ("2(1/3)", r"2 \cdot \frac{1}{3}"),
        ("0.50", "0.50"),
        ("E[(y - muhat)]", r"\mathrm{E}\left[Y - \hat{\mu}\right]"),
        ("d2l/dtheta2", r"\frac{\partial^{2} \ell}{\partial \theta^{2}}"),
    ],
)
def test_tex_shows_how_the_text_was_read(text, tex):
    assert to_tex(read_formula(text, NAMES)) == tex


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("Hence x = y >= 1.", r"\;\Rightarrow\; x = y \ge 1"),
        ("= y!= x", "= y! = x"),
        ("let x = 1 and y = 2", r"x = 1 ,\quad y = 2"),
        ("x = y (since y > 0)", r"x = y ,\quad y > 0"),
        ("2) f = x, y = 0, 1, 2, ...", "f = x"),
        ("לכן x = y", r"\;\Rightarrow\; x = y"),
    ],
)
def test_lines(text, tex):
    assert line_tex(next(read_line(split_comment(text)[0], NAMES)[0])) == tex


def test_a_comment_is_not_read():
    maths, comment = split_comment("x = y  # \u200fכי כך")
    assert (maths.text, comment) == ("x = y  ", "כי כך")
