"""A tree as TeX, bracketed so that it shows exactly how the text was read."""

from itertools import groupby

from study.notation import tree
from study.notation.names import name_tex
from study.notation.reason import Tex
from study.notation.tree import RESPONSE, Node

FUNCTION_TEX = {"log": r"\log", "ln": r"\ln", "exp": r"\exp", "gamma": r"\Gamma"}
POSTFIX_TEX = {"factorial": "!", "percent": r"\%"}


def to_tex(node: Node) -> Tex:
    return Tex(_tex(node))


def _tex(node: Node) -> str:
    match node:
        case tree.Number():
            return _number(node)
        case tree.Constant(name):
            return name_tex(name)
        case tree.Symbol(name, label):
            return name_tex(name) + _label(label)
        case tree.Sum((first, *rest)):
            return _term(first) + "".join(map(_later_term, rest))
        case tree.Negative(operand):
            return "-" + _factor(operand)
        case tree.Product(factors):
            return _product(factors)
        case tree.Power(base, exponent):
            return f"{_base(base)}^{{{_tex(exponent)}}}"
        case tree.Builtin():
            return _builtin(node)
        case tree.Call(name, arguments, primes):
            return name_tex(name) + "'" * primes + _bracketed(*arguments)
        case tree.Derivative():
            return _derivative(node)
        case tree.Operator("E", operand):
            return rf"\mathrm{{E}}\left[{_random(operand)}\right]"
        case tree.Operator(name, operand):
            return rf"\mathrm{{{name}}}\left({_random(operand)}\right)"
        case tree.Integral(operand):
            return rf"\int {_term(operand)}\,d{RESPONSE}"
        case tree.Total(name, index, values, operand, is_partial):
            limits = f"_{{{index}={values[0]}}}^{{{values[-1]}}}" if is_partial else f"_{{{index}}}"
            return rf"\{name}{limits} {_factor(operand)}"
    raise TypeError(node)


def _number(number: tree.Number) -> str:
    if number.with_comma:
        return number.with_comma.replace(",", "{,}")
    digits, _, exponent = str(number.value).partition("E")
    return rf"{digits}\times 10^{{{int(exponent)}}}" if exponent else digits


def _label(label: tuple[str, ...]) -> str:
    return f"({', '.join(map(name_tex, label))})" if label else ""


def _bracketed(*nodes: Node) -> str:
    inside = ", ".join(map(_tex, nodes))
    is_tall = any(command in inside for command in ("frac", "binom", "int", "^", "sum", "prod"))
    return rf"\left({inside}\right)" if is_tall else f"({inside})"


def _random(node: Node) -> str:
    """Inside E and Var the response is a random variable. No command of ours has a y in it."""
    return _tex(node).replace(RESPONSE, RESPONSE.upper())


def _term(node: Node) -> str:
    return _bracketed(node) if isinstance(node, tree.Sum) else _tex(node)


def _later_term(node: Node) -> str:
    return " - " + _factor(node.operand) if isinstance(node, tree.Negative) else " + " + _term(node)


def _factor(node: Node) -> str:
    return _bracketed(node) if isinstance(node, tree.Sum | tree.Negative) else _tex(node)


def _base(node: Node) -> str:
    tex = _tex(node)
    is_item = (
        isinstance(node, tree.Number | tree.Constant | tree.Symbol | tree.Call | tree.Operator)
        and "^" not in tex
    )
    return tex if is_item else rf"\left({tex}\right)"


def _product(factors: tuple[Node, ...]) -> str:
    tex = ""
    for index, factor in enumerate(factors):
        if isinstance(factor, tree.Divisor):
            tex = rf"\frac{{{tex}}}{{{_tex(factor.operand)}}}"
        elif index == 0 and isinstance(factors[1], tree.Divisor):
            tex = _tex(factor)
        elif index == 0:
            tex = _bracketed(factor) if _ends_in_total(factor) else _term(factor)
        else:
            is_open = _ends_in_total(factor) and index < len(factors) - 1
            following = _bracketed(factor) if is_open else _factor(factor)
            looks_joined = following[0].isdigit() or (tex[-1].isdigit() and "frac" in following[:5])
            tex += (r" \cdot " if looks_joined else r"\,") + following
    return tex


def _ends_in_total(node: Node) -> bool:
    """A sum sign would seem to take in whatever factor came next."""
    if isinstance(node, tree.Product):
        return _ends_in_total(node.factors[-1])
    return isinstance(node, tree.Total)


def _builtin(node: tree.Builtin) -> str:
    first, *rest = node.arguments
    match node.name:
        case "factorial" | "percent":
            return _base(first) + POSTFIX_TEX[node.name]
        case "sqrt":
            return rf"\sqrt{{{_tex(first)}}}"
        case "abs":
            return rf"\left|{_tex(first)}\right|"
        case "choose":
            return rf"\binom{{{_tex(first)}}}{{{_tex(rest[0])}}}"
        case "log" | "ln" if rest:
            return rf"\log_{{{_tex(rest[0])}}}" + _bracketed(first)
        case name:
            return FUNCTION_TEX.get(name, rf"\operatorname{{{name}}}") + _bracketed(first, *rest)


def _derivative(node: tree.Derivative) -> str:
    operand, order = node.operand, len(node.variables)
    if node.primed and isinstance(operand, tree.Symbol):
        return name_tex(operand.name) + "'" * order + _label(node.variables[:1])
    top = r"\partial" + _raised(order)
    bottom = r"\,".join(
        rf"\partial {name_tex(name)}{_raised(len(list(run)))}"
        for name, run in groupby(node.variables)
    )
    if isinstance(operand, tree.Symbol):
        return rf"\frac{{{top} {_tex(operand)}}}{{{bottom}}}"
    return rf"\frac{{{top}}}{{{bottom}}}" + _bracketed(operand)


def _raised(order: int) -> str:
    return f"^{{{order}}}" if order > 1 else ""
