"""Formula text -> a tree of nodes. The text is only ever parsed, never run."""

import re
from typing import NamedTuple

from glm.messages import GlmError
from glm.printing import format_number

MAX_CHARACTERS = 1000
MAX_DEPTH = 40

# The arguments of each function, in order. cbind takes any number of unnamed ones.
FUNCTIONS = {
    **dict.fromkeys(("I", "offset", "factor", "as.factor"), ("x",)),
    **dict.fromkeys(("sqrt", "exp", "abs", "log2", "log10"), ("x",)),
    "log": ("x", "base"),
    "relevel": ("x", "ref"),
    "cbind": (),
}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
PRECEDENCE = {"|": 1, "&": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5}
PRECEDENCE |= {"%in%": 6, ":": 7, "^": 9}
SIGN_PRECEDENCE = 8
UNSPACED = ("/", ":", "^")

# A Hebrew name may hold points, and the geresh and gershayim of an abbreviation.
NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u05f3\u05f4]*"
TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{NAME}|`[^`]+`)
    |(?P<string>"[^"]*"|'[^']*')
    |(?P<symbol>%in%|\*\*|[<>=!]=|[^\s\u200e\u200f])  # direction marks count as spaces""",
    re.VERBOSE,
)


class Node(NamedTuple):
    kind: str  # name, number, string, call, brackets, sign or operator
    value: str  # the name, the literal, the function or the operator
    text: str  # as R prints it, which is how coefficients are named
    arguments: tuple["Node", ...] = ()

    def columns(self) -> list[str]:
        """The column names that the expression mentions, from left to right."""
        found, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.arguments)
            if node.kind == "name":
                found.append(node.value)
        return found


def column_node(name: str) -> Node:
    return Node("name", name, name if re.fullmatch(NAME, name) else f"`{name}`")


def parse(text: str) -> tuple[Node, Node]:
    """The two sides of `response ~ terms`."""
    if len(text) > MAX_CHARACTERS:
        raise GlmError("formula_too_long", length=len(text), limit=MAX_CHARACTERS)
    parser = _Parser(text)
    left = parser.expression()
    parser.expect("~")
    right = parser.expression()
    if parser.tokens:
        raise parser.unexpected()
    return left, right


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = list(TOKEN.finditer(text))[::-1]  # the next token is the last

    def peek(self, ahead: int = 1) -> str:
        token = self.tokens[-ahead].group() if len(self.tokens) >= ahead else ""
        return "^" if token == "**" else token

    def unexpected(self) -> GlmError:
        if not self.tokens:
            return GlmError("formula_incomplete")
        return GlmError("formula_syntax", found=self.peek(), position=self.tokens[-1].start() + 1)

    def accept(self, symbol: str) -> bool:
        return self.peek() == symbol and bool(self.tokens.pop())

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected()

    def expression(self, depth: int = 0, above: int = 0) -> Node:
        """Read on for as long as the operators bind more tightly than `above`."""
        if depth > MAX_DEPTH:
            raise GlmError("formula_too_deep", limit=MAX_DEPTH)
        left = self.operand(depth)
        while PRECEDENCE.get(operator := self.peek(), 0) > above:
            self.tokens.pop()
            if operator == "^":  # a^b^c is a^(b^c)
                right = self.expression(depth + 1, SIGN_PRECEDENCE)
            else:
                right = self.expression(depth, PRECEDENCE[operator])
            joint = operator if operator in UNSPACED else f" {operator} "
            left = Node("operator", operator, left.text + joint + right.text, (left, right))
        return left

    def operand(self, depth: int) -> Node:
        token = self.peek()
        if self.accept("("):
            inner = self.expression(depth + 1)
            self.expect(")")
            return Node("brackets", "(", f"({inner.text})", (inner,))
        if token in ("+", "-"):
            self.tokens.pop()
            inner = self.expression(depth + 1, SIGN_PRECEDENCE)
            return Node("sign", token, token + inner.text, (inner,))
        if not self.tokens or self.tokens[-1].lastgroup == "symbol":
            raise self.unexpected()
        kind = self.tokens.pop().lastgroup
        if kind == "number":
            return Node("number", token, format_number(float(token), digits=15))
        if token in ("TRUE", "FALSE"):
            return Node("string", token, token)
        if kind == "string":
            return Node("string", token[1:-1], f'"{token[1:-1]}"')
        return self.call(token, depth + 1) if self.accept("(") else column_node(token.strip("`"))

    def call(self, function: str, depth: int) -> Node:
        if function not in FUNCTIONS:
            raise GlmError("unknown_function", name=function, choices=list(FUNCTIONS))
        parameters = FUNCTIONS[function]
        written: list[tuple[str, Node]] = []
        while not written or self.accept(","):
            keyword = self.peek() if self.peek(2) == "=" else ""
            if keyword:
                del self.tokens[-2:]
            written.append((keyword, self.expression(depth)))
        self.expect(")")
        inside = ", ".join(f"{key} = {node.text}" if key else node.text for key, node in written)
        text = f"{function}({inside})"
        expected = parameters or ("",) * len(written)
        in_order = all(key in ("", name) for (key, _), name in zip(written, expected, strict=False))
        if not in_order or not (
            len(written) == len(expected) or (function, len(written)) == ("log", 1)
        ):
            raise GlmError("bad_arguments", expression=text)
        return Node("call", function, text, tuple(node for _, node in written))
