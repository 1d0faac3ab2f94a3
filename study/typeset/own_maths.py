"""Maths in a learner's own text, in keyboard notation or LaTeX, as TeX that is safe to typeset.

The answer parser reads only what it can evaluate, and a card may say anything. So here the text
is cut into tokens and written afresh. The only commands that come out are those listed below, and
each of them just draws: none defines, labels, links, styles or takes a length.
"""

import re
from collections.abc import Iterator

from study.notation.limits import MAX_CHARACTERS
from study.notation.names import ACCENTS, GREEK
from study.notation.reason import Tex, Unreadable

DEEPEST = 10


def _words(text: str) -> set[str]:
    return set(text.split())


LETTERS = set(GREEK) | _words(
    """upsilon varepsilon vartheta varphi varpi varrho varsigma ell partial
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
)
FUNCTIONS = _words("log ln exp min max lim sup inf arg det sin cos tan sinh cosh tanh Pr")
OTHER_FUNCTIONS = _words("Var var Cov cov Corr se sd sign logit abs AIC BIC")
BRACKET_GROUPS = _words("^ _ sqrt hat bar tilde")  # the bracket after these does not show
ENVIRONMENTS = _words("aligned gathered cases matrix pmatrix bmatrix vmatrix smallmatrix")
COMMANDS = {*LETTERS, *FUNCTIONS, *",;:! {}|%$&#_"} | _words(
    """frac dfrac tfrac binom dbinom tbinom choose over sqrt boxed overset underset stackrel
    sum prod int iint oint bigcup bigcap limits nolimits liminf limsup bmod pmod lg arctan dim
    hat widehat bar overline underline tilde widetilde vec dot ddot check underbrace overbrace
    mathrm mathit mathbf mathbb mathcal mathscr mathsf mathtt mathfrak boldsymbol bf rm cal
    displaystyle textstyle quad qquad left right middle big Big bigg Bigg bigl bigr Bigl Bigr
    biggl biggr Biggl Biggr langle rangle lfloor rfloor lceil rceil lbrace rbrace lbrack rbrack
    vert lvert rvert Vert lVert rVert mid nmid parallel perp top bot backslash colon
    cdot times div pm mp ast star circ bullet otimes oplus odot dagger prime
    le leq leqslant ge geq geqslant lt gt ll gg ne neq not approx sim nsim simeq cong equiv propto
    doteq triangleq asymp lesssim gtrsim prec succ preceq succeq
    in notin ni subset subseteq supset supseteq cup cap setminus emptyset varnothing
    forall exists neg land lor wedge vee therefore because checkmark square angle
    to gets mapsto rightarrow leftarrow leftrightarrow longrightarrow xrightarrow uparrow downarrow
    nearrow searrow Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftrightarrow implies
    iff infty nabla dots ldots cdots vdots ddots"""
)

# What is written in place of a sign, a word, or a command that MathJax lacks.
REWRITTEN: dict[str, str] = {
    **{name: "\\" + name for name in (*LETTERS, *FUNCTIONS, "sum", "prod", "int", *"%$#")},
    **{name: "\\" + name for name in BRACKET_GROUPS if name.isalpha()},
    **{key: rf"\operatorname{{{name}}}" for name in OTHER_FUNCTIONS for key in (name, "\\" + name)},
    **{"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "~": r"\sim", "~=": r"\approx", "+-": r"\pm"},
    **{"->": r"\to", "=>": r"\Rightarrow", "<=>": r"\Leftrightarrow", "...": r"\ldots"},
    **{"infinity": r"\infty", r"\bm": r"\boldsymbol"},
    "\\\\": r"\\ {}",  # the braces keep a bracket that follows from being read as a length
}

_LETTER = "|".join(sorted(LETTERS, key=len, reverse=True))
_TOKEN = re.compile(
    rf"""
      \\(?P<font>text(?:bf|it|rm)?|mbox|mathrm|operatorname) \*? \s* \{{ (?P<words>[^\\{{}}$]*) \}}
    | \\(?P<edge>begin|end) \s* \{{ (?P<environment>\w*) \}}
    | \\(?:[A-Za-z]+|.|$)
    | (?P<accented>{_LETTER}|[A-Za-z]) [_^ ]? (?P<accent>hat|bar|tilde) (?P<index>\d*) (?![A-Za-z])
    | (?P<marked>[^\W\d_]) (?P<mark>[\u0302-\u0305])
    | (?P<indexed>{_LETTER}|[A-Za-z]) (?P<digits>\d+)
    | (?P<hebrew>[א-ת]+(?:\ [א-ת]+)*)
    | (?P<script>[_^]) \s* (?P<run>-?\d+(?:\.\d+)?|-(?:{_LETTER}|[A-Za-z])|[ijk]+(?![A-Za-z]))
    | [A-Za-z]+ | [0-9.]*[0-9] | <=> | [<>~]= | (?<=\s)!= | [-=]> | \+-(?=\s) | \.\.\.
    | (?P<times>(?<![_^{{])\*(?=\s*[\w(\[\\]))
    | \S
    """,
    re.VERBOSE | re.DOTALL,
)


def safe_tex(typed: str) -> Tex:
    """Raises `Unreadable` for a command that is not listed, or past a limit."""
    if len(typed) > MAX_CHARACTERS:
        raise Unreadable("too_long", limit=MAX_CHARACTERS)
    return Tex(" ".join(_tokens(typed)))


def _tokens(typed: str) -> Iterator[str]:
    """Each token's TeX. The brackets of e^(x) and sqrt(x) only group, and those of exp{x} show."""
    closers: list[tuple[str, str]] = []  # for each open bracket: what closes it, and its TeX
    before = ""
    for token in _TOKEN.finditer(typed):
        text = token[0]
        if text == "(":
            groups = before in BRACKET_GROUPS
            closers.append((")", "}" if groups else ")"))
            yield "{" if groups else "("
        elif text == "{":
            shows = before in FUNCTIONS | OTHER_FUNCTIONS
            closers.append(("}", r"\}" if shows else "}"))
            yield r"\{" if shows else "{"
        elif text in ")}":
            while text == "}" and closers and closers[-1][0] == ")":  # as in {(0,1]}
                closers.pop()
            yield closers.pop()[1] if closers and closers[-1][0] == text else text
        elif token["indexed"] and before.endswith(("frac", "binom")):
            yield f"{_word(token['indexed'])} {token['digits']}"  # as in \frac a2
        else:
            yield _token(token)
        if sum(tex == "}" for _, tex in closers) > DEEPEST:
            raise Unreadable("too_deep", limit=DEEPEST)
        before = text


def _token(token: re.Match[str]) -> str:
    text: str = token[0]
    if token["font"]:
        words = token["words"]
        if token["font"] in ("mathrm", "operatorname"):  # these read what they hold as maths
            words = re.sub("[%#&]", r"\\\g<0>", words)
        return rf"\{token['font']}{{{words}}}"
    if token["environment"] in ENVIRONMENTS:
        return rf"\{token['edge']}{{{token['environment']}}}"
    if token["accent"]:
        index = token["index"] and f"_{{{token['index']}}}"
        return rf"{{\{token['accent']}{{{_word(token['accented'])}}}{index}}}"
    if token["mark"]:
        accent = next(name for name, (_, marks) in ACCENTS.items() if token["mark"] in marks)
        return rf"{{\{accent}{{{token['marked']}}}}}"
    if token["indexed"]:
        return f"{{{_word(token['indexed'])}_{{{token['digits']}}}}}"
    if token["hebrew"]:
        return rf"\text{{{text}}}"
    if token["script"]:
        _, sign, item = token["run"].rpartition("-")
        return f"{token['script']}{{{sign}{_word(item)}}}"
    if token["times"]:
        return r"\cdot"
    if text.startswith("\\") and text not in REWRITTEN and text[1:] not in COMMANDS:
        raise Unreadable("card_command", command=text)
    return _word(text)


def _word(text: str) -> str:
    """Four letters or more are a word, and fewer are a product."""
    is_word = text.isalpha() and len(text) > 3
    return REWRITTEN.get(text, rf"\operatorname{{{text}}}" if is_word else text)
