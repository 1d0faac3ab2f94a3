"""A learner's text stays text, and their maths can change no other formula."""

import re
from random import Random

import pytest

from study.notation.reason import Unreadable
from study.typeset import Formula, TexError, own_text
from study.typeset.mathjax import typeset
from study.typeset.own_maths import COMMANDS, ENVIRONMENTS, safe_tex

FORBIDDEN = [
    r"\def\log{x}",
    r"\newcommand{\log}{x}",
    r"\let\log=x",
    r"\DeclareMathOperator{\log}{x}",
    r"\mmlToken{mi}[href=x]{a}",
    r"\label{a}",
    r"\tag{1}",
    r"\hspace{99em}",
    r"\rule{9em}{9em}",
    r"\begin{array}{*{9999}{c}}x\end{array}",
    r"\text{\def\log{x}}",
    r"\text{$\label{a}$}",
    r"\mathrm{\DeclareMathOperator{\log}{x}}",
    r"\\\def",
    "x\\",
]


def drawn(tex):
    """The MathML, which is the same for any two spellings of a formula."""
    html = re.search("<math.*</math>", typeset([Formula(tex)])[0], re.DOTALL)[0]
    return re.sub("</?mrow[^>]*>", "", html)


@pytest.mark.parametrize(
    "tex",
    [
        r"\hat\beta \sim N(0,1)",
        r"\sum_iw_i\,y_i\,x_{ij}=\frac12\frac a2",
        r"\left\{\frac{y\theta-b'(\theta)}{a(\phi)}\right\}",
        r"\operatorname{Var}(Y)\ge\sqrt[3]{x}\text{ if } x\in{(0,1]}",
        r"\begin{pmatrix}1&x_1\\1&x_2\end{pmatrix}^\top\boldsymbol\beta",
    ],
)
def test_latex_is_drawn_as_latex_would(tex):
    assert drawn(safe_tex(tex)) == drawn(tex)


@pytest.mark.parametrize(
    ("plain", "tex"),
    [
        ("beta hat ~ N(0,1)", r"\hat\beta\sim N(0,1)"),
        ("beta0 + x_ij^10 <= ybar", r"\beta_0+x_{ij}^{10}\le\bar y"),
        ("e^(x+1)/sqrt(2 pi) * e^-eta", r"e^{x+1}/\sqrt{2\pi}\cdot e^{-\eta}"),
        ("exp{y theta}", r"\exp\{y\theta\}"),
        ("Var(Y) = 95%", r"\operatorname{Var}(Y)=95\%"),
        ("θ̂ + hat(mu)", r"\hat\theta+\hat\mu"),
        ("שונות כוללת = 1", r"\text{שונות כוללת}=1"),
    ],
)
def test_keyboard_notation_is_drawn_as_it_is_meant(plain, tex):
    assert drawn(safe_tex(plain)) == drawn(tex)


@pytest.mark.parametrize("tex", FORBIDDEN)
def test_a_command_that_does_more_than_draw_is_refused_by_name(tex):
    with pytest.raises(Unreadable) as refusal:
        safe_tex(tex)
    assert refusal.value.reason.values["command"] in tex


def test_mathjax_knows_every_listed_command():
    for name in COMMANDS:
        try:
            typeset([Formula(rf"\{name}{{x}}{{y}}")])
        except TexError as error:
            assert "Undefined" not in str(error)


def test_no_mixture_of_pieces_lets_a_command_out_or_changes_a_later_formula():
    probe = Formula(r"\log\mu+\frac{\hat y}{\sqrt x}\operatorname{Var}\sum_i", display=True)
    before, random = typeset([probe]), Random(7)
    pieces = [*FORBIDDEN, *"\\{}()[]^_&%#$* \n", "def", "mu", "text", "hat", r"\text{", "x1", "א"]
    pieces += [*(rf"\{name}" for name in sorted(COMMANDS)[::9]), r"\begin{cases}", r"\mathrm{"]
    allowed = {*COMMANDS, "\\", "text", "operatorname", "begin", "end"}
    for _ in range(1500):
        try:
            tex = safe_tex("".join(random.choices(pieces, k=random.randint(1, 5))))
            assert set(re.findall(r"\\([A-Za-z]+|.)", tex, re.DOTALL)) <= allowed, tex
            assert set(re.findall(r"\\begin\{(\w*)", tex)) <= ENVIRONMENTS
            typeset([Formula(tex)])
        except (Unreadable, TexError):
            continue
    assert typeset([probe]) == before


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("$x$ " * 31, "card_formulas"),
        ("$" + "{" * 11 + "x" + "}" * 11 + "$", "too_deep"),
        ("$" + "x+" * 501 + "$", "too_long"),
        (r"$\frac{1}{$", "card_formula"),
    ],
)
def test_a_formula_past_a_limit_or_malformed_is_refused(text, code):
    with pytest.raises(Unreadable) as refusal:
        own_text.check_formulas(text)
    assert refusal.value.reason.code == code


@pytest.mark.parametrize("lang", ["en", "he"])
@pytest.mark.parametrize(
    "text",
    [
        '<img src=x onerror="a()"> &amp;',
        "שלום <script>a</script> [b](https://example.org) ![c](d)",
        r"$\text{<img src=x>}$ $<script>$ `<img>` **<img>**",
        r"$\href{x}{<img>}$ $\def\a{<script>}$",
        "\U000f0000 \U00100000 \ue000<img>\ue001 \0\ud800 $x$",
    ],
)
def test_text_stays_text(text, lang):
    html = own_text.write(own_text.cleaned(text), lang)
    assert "&lt;" in html and not re.search("<(img|script|a )", html)


def test_lines_bold_code_and_money_come_out_as_expected():
    html = own_text.write(own_text.cleaned("**So** `df$x`\nA*B costs $5 or $6\n\nשלום"), "en")
    assert html == (
        '<p><strong class="bold">So</strong> <code dir="ltr">df$x</code></p>'
        '<p>A*B costs $5 or $6</p><p dir="rtl" lang="he">שלום</p>'
    )
    assert own_text.cleaned(r"\( x \) and \[y\]") == "$x$ and $$y$$"


def test_only_a_line_that_may_scroll_takes_the_keyboards_focus():
    html = own_text.write("$x$\n$" + "x+" * 20 + "y$", "en")
    assert re.findall("<p[^>]*>", html) == ["<p>", '<p tabindex="0">']
