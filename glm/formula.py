"""What a formula means: its response, terms, intercept and offsets, in R's order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from glm.messages import GlmError
from glm.syntax import Node, column_node, parse

MAX_COEFFICIENTS = 500

Term = frozenset[str]  # the variables that are multiplied together, each by its text


@dataclass(frozen=True)
class Formula:
    text: str
    response: Node
    variables: dict[str, Node]  # by first appearance, including any that `-` removed
    terms: tuple[Term, ...]  # main effects, then pairs, and so on
    intercept: bool
    offsets: tuple[Node, ...]

    def ordered(self, term: Term) -> list[str]:
        return [variable for variable in self.variables if variable in term]

    def label(self, term: Term) -> str:
        return ":".join(self.ordered(term))

    @property
    def labels(self) -> list[str]:
        return [self.label(term) for term in self.terms]

    def without(self, term: Term) -> "Formula":
        return self._rewritten([self._nodes(other) for other in self.terms if other != term])

    def plus(self, term: Term, source: "Formula") -> "Formula":
        """This formula with a term of another."""
        return self._rewritten([*map(self._nodes, self.terms), source._nodes(term)])

    def _nodes(self, term: Term) -> dict[str, Node]:
        return {name: self.variables[name] for name in self.ordered(term)}

    def _rewritten(self, terms: list[dict[str, Node]]) -> "Formula":
        terms = sorted(terms, key=len)
        variables = {name: node for term in terms for name, node in term.items()}
        new = replace(self, variables=variables, terms=tuple(map(Term, terms)))
        right = " + ".join([*new.labels, *(offset.text for offset in self.offsets)]) or "1"
        return replace(new, text=f"{self.response.text} ~ {right}{' - 1' * (not self.intercept)}")


def parse_formula(text: str, dot: Iterable[str] | Formula = ()) -> Formula:
    """A dot stands for the columns in `dot` that the response does not use, or for its terms."""
    response, right = parse(text)
    expansion = _Expansion(response, dot)
    terms = sorted(expansion.terms(right), key=len)
    if any(response.text in term for term in terms):
        raise GlmError("response_as_term", expression=response.text)
    return Formula(
        text=f"{response.text} ~ {right.text}",
        response=response,
        variables=expansion.variables,
        terms=tuple(terms),
        intercept=expansion.intercept,
        offsets=tuple(expansion.offsets.values()),
    )


def check_size(coefficients: int) -> None:
    if coefficients > MAX_COEFFICIENTS:
        raise GlmError("too_many_coefficients", limit=MAX_COEFFICIENTS)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """Every term needs a coefficient, so an expansion stops as soon as it passes the limit."""
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        check_size(len(found))
    return list(found)


def _products(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(first | second for first in left for second in right)


class _Expansion:
    def __init__(self, response: Node, dot: Iterable[str] | Formula) -> None:
        self.response = response
        self.dot = dot
        self.variables: dict[str, Node] = {}
        self.offsets: dict[str, Node] = {}
        self.intercept = True

    def terms(self, node: Node, adding: bool = True, crossed: bool = False) -> list[Term]:
        """`adding` is false after a minus sign, and `crossed` is true inside an interaction."""
        match node.kind, node.value, node.arguments:
            case ("brackets", _, (inner,)) | ("sign", "+", (inner,)):
                return self.terms(inner, adding, crossed)
            case "sign", "-", (inner,) if not crossed:
                self.terms(inner, not adding)
                return []
            case "operator", "+", (left, right):
                first = self.terms(left, adding, crossed)
                return _distinct(first + self.terms(right, adding, crossed))
            case "operator", "-", (left, right):
                first = self.terms(left, adding, crossed)
                removed = set(self.terms(right, not adding, crossed))
                return [term for term in first if term not in removed]
            case "operator", "^", (left, right) if right.text.isdecimal() and int(right.text) > 0:
                return _power(self.terms(left, adding, True), int(right.text))
            case "operator", ":" | "*" | "/" | "%in%", (left, right):
                first = self.terms(left, adding, True)
                return _cross(node.value, first, self.terms(right, adding, True))
            case "number", _, _ if node.text in ("0", "1") and not crossed:
                self.intercept = adding == (node.text == "1")
                return []
            case "call", "offset", _:
                if adding and not crossed:
                    self.offsets[node.text] = node
                    return []
            case "name", ".", _:
                if isinstance(self.dot, Formula):
                    self.variables.update(self.dot.variables)
                    return list(self.dot.terms)
                used = self.response.columns()
                others = (column_node(str(name)) for name in self.dot if name not in used)
                return _distinct(map(self.variable, others))
            case "name" | "call", _, _ if node.columns():
                return [self.variable(node)]
        raise GlmError("bad_term", expression=node.text)

    def variable(self, node: Node) -> Term:
        self.variables.setdefault(node.text, node)
        return frozenset([node.text])


def _cross(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    match operator:
        case ":":
            return _products(left, right)
        case "*":
            return _distinct(left + right + _products(left, right))
        case "/":
            return _distinct(left + _products([Term().union(*left)], right))
    return _products(left, [Term().union(*right)])


def _power(terms: list[Term], exponent: int) -> list[Term]:
    result = terms
    for _ in range(min(exponent, len(terms)) - 1):
        result = _products(terms, result)
    return result
