"""The fitted equation. TeX holds only our symbols and numbers: names stand beside it as text."""

from dataclasses import dataclass
from math import isnan

import glm
from glm.printing import format_number
from study.lab.effects import Part, column_parts

MOST_TERMS = 40
ETA, MU = r"\hat\eta", r"\hat\mu"
# g(mu), and its inverse.
LINKS = {
    "identity": (MU, ETA),
    "log": (rf"\log{MU}", f"e^{{{ETA}}}"),
    "inverse": (f"1/{MU}", f"1/{ETA}"),
    "sqrt": (rf"\sqrt{{{MU}}}", f"{ETA}^2"),
    "1/mu^2": (f"1/{MU}^2", rf"1/\sqrt{{{ETA}}}"),
    "logit": (rf"\log\dfrac{{{MU}}}{{1-{MU}}}", rf"\dfrac{{e^{{{ETA}}}}}{{1+e^{{{ETA}}}}}"),
    "probit": (rf"\Phi^{{-1}}({MU})", rf"\Phi({ETA})"),
    "cloglog": (rf"\log(-\log(1-{MU}))", rf"1-\exp(-e^{{{ETA}}})"),
}
MULTINOMIAL_MEAN = r"\hat\mu_k=\dfrac{e^{\hat\eta_k}}{\sum_j e^{\hat\eta_j}},\quad\hat\eta_1=0"


@dataclass(frozen=True)
class Piece:
    tex: str
    parts: tuple[Part, ...] = ()


def equation(fit: glm.Fit) -> list[list[Piece]]:
    """Its lines, each in pieces between which it may break."""
    columns = column_parts(fit)
    if fit.coefficients.ndim > 1:
        shown = fit.coefficients[: max(1, MOST_TERMS // max(len(columns), 1))]
        lines = [
            [Piece(rf"\hat\eta_{{{k}}}=\log(\hat\mu_{{{k}}}/\hat\mu_1)={{}}"), *_sum(row, columns)]
            for k, row in enumerate(shown.tolist(), 2)
        ]
        lines += [[Piece(r"\vdots")]] * (len(shown) < len(fit.coefficients))
        return [*lines, [Piece(MULTINOMIAL_MEAN)]]
    link, inverse = LINKS[fit.link.name]
    terms = _sum(fit.coefficients.tolist(), columns)
    for offset in fit.formula.offsets:
        terms.append(Piece("{}+{}", (Part(offset.arguments[0].text, None),)))
    first = [Piece(f"{ETA}={link}={{}}"), *terms]
    return [first] if fit.link.name == "identity" else [first, [Piece(f"{MU}={inverse}")]]


def _sum(coefficients: list[float], columns: list[tuple[Part, ...]]) -> list[Piece]:
    terms = [pair for pair in zip(coefficients, columns, strict=True) if not isnan(pair[0])]
    pieces: list[Piece] = []
    for value, parts in terms[:MOST_TERMS]:
        sign = "-" if value < 0 else "+" if pieces else ""
        times = r"\times{}" if parts else ""
        pieces.append(Piece(f"{'{}' if pieces else ''}{sign}{_tex(abs(value))}{times}", parts))
    return (pieces or [Piece("0")]) + [Piece(r"{}+\cdots")] * (len(terms) > MOST_TERMS)


def _tex(value: float) -> str:
    mantissa, _, exponent = format_number(value, 4).partition("e")
    return rf"{mantissa}\times10^{{{int(exponent)}}}" if exponent else mantissa
