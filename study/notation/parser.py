"""Tokens to a tree: one Pratt parser for answers, derivations and the preview.

Some text can be read two ways, such as `1/2x`. Each such place is a fork. The parser reads a
fork narrowly, from left to right, unless it is told to read that one widely.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import combinations
from typing import TypeVar

from study.notation.indices import OBSERVATION, free_indices
from study.notation.limits import MAX_DERIVATIVE_ORDER, MAX_NESTING
from study.notation.reason import Unreadable
from study.notation.source import Source
from study.notation.tokens import Token, number_readings, tokenise
from study.notation.tree import (
    RESPONSE,
    Builtin,
    Call,
    Constant,
    Derivative,
    Divisor,
    Integral,
    Negative,
    Node,
    Number,
    Operator,
    Power,
    Product,
    Sum,
    Symbol,
    Total,
    derivative_order,
)
from study.notation.vocabulary import Vocabulary

SUM, PRODUCT, CHOOSE, POWER, POSTFIX = 10, 20, 30, 40, 50
BINDING = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER, "!": POSTFIX, "%": POSTFIX}
BINDING["choose"] = CHOOSE
TOTALS = ("sum", "prod")
FACTOR_STARTS = {
    "number",
    "name",
    "constant",
    "open",
    "function",
    "tex",
    "operator",
    "int",
    *TOTALS,
}
LOGARITHMS = ("log", "ln")
LABEL_SEPARATORS = (",", ";", "|")
MAX_FORKS_TRIED = 5
# How many tokens each side of `(n - 1 choose k)` may have.
MAX_CHOOSE_SIDE = 5

Reading = TypeVar("Reading")
Fork = tuple[int, str]


def readings(
    source: Source, vocabulary: Vocabulary, read: Callable[["Parser"], Reading], *, unlikely: bool
) -> Iterator[Reading]:
    """The left-to-right reading and then the other fair ones; on request, unlikely ones too."""
    tokens = tokenise(source, vocabulary)
    parser = Parser(source, tokens, vocabulary)
    yield read(parser)
    fair = [fork for fork, is_fair in parser.forks.items() if is_fair]
    others = [fork for fork in parser.forks if unlikely and fork not in fair]
    tried = (fair + others)[:MAX_FORKS_TRIED]
    choices = [*combinations(tried, 1), tuple(fair), *combinations(tried, 2)]
    for wide in dict.fromkeys(filter(None, choices)):
        try:
            yield read(Parser(source, tokens, vocabulary, frozenset(wide)))
        except Unreadable:
            continue


def formula_readings(source: Source, vocabulary: Vocabulary) -> Iterator[Node]:
    return readings(source, vocabulary, Parser.formula, unlikely=False)


def read_formula(text: str, vocabulary: Vocabulary) -> Node:
    """One expression, read from left to right."""
    return next(formula_readings(Source.of(text), vocabulary))


class Parser:
    def __init__(
        self,
        source: Source,
        tokens: list[Token],
        vocabulary: Vocabulary,
        wide: frozenset[Fork] = frozenset(),
    ) -> None:
        self.source = source
        self.tokens = tokens
        self.vocabulary = vocabulary
        self.wide = wide
        self.forks: dict[Fork, bool] = {}
        self.index = 0
        self.depth = 0
        self.inside_bars = False
        self.open_integrals = 0
        self.loose_choose: Token | None = None

    # Moving through the tokens

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.index += 1
        return token

    def _expect(self, kind: str) -> Token:
        if token := self.take(kind):
            return token
        raise self.unexpected()

    def _ahead(self, count: int) -> Token:
        return self.tokens[min(self.index + count, len(self.tokens) - 1)]

    def unexpected(self) -> Unreadable:
        if self.next.kind != "end":
            return self.source.refusal("unexpected", self.next.start)
        if self.index == 0:
            return Unreadable("empty")
        return self.source.refusal("ends_early", self.tokens[self.index - 1].start)

    def _inside(self, opening: int) -> list[Token]:
        """The tokens within a bracket, leaving out the contents of inner ones."""
        inside, index = [], opening + 1
        while index < self.tokens[opening].partner:
            token = self.tokens[index]
            inside.append(token)
            index = token.partner if token.kind == "open" else index + 1
        return inside

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable("too_deep", limit=MAX_NESTING)
        yield
        self.depth -= 1

    @contextmanager
    def _brackets(self) -> Iterator[None]:
        self._expect("open")
        inside_bars, self.inside_bars = self.inside_bars, False
        with self._nested():
            yield
        self.inside_bars = inside_bars
        self._expect("close")

    def _reads_wide(self, what: str, *, fair: bool = True) -> bool:
        fork = self.index, what
        self.forks[fork] = fair
        return fork in self.wide

    # Expressions

    def formula(self) -> Node:
        """All of the input, as one expression."""
        node = self.side()
        self._expect("end")
        return node

    def side(self) -> Node:
        node = self._expression()
        _check_order(derivative_order(node))
        return node

    def _expression(self, floor: int = 0) -> Node:
        node = self._signed(floor) if self.next.kind in ("+", "-") else self._item()
        while (binding := self._binding()) > floor:
            if binding == SUM:
                node = self._sum(node)
            elif binding == PRODUCT:
                node = self._product(node)
            elif binding == CHOOSE:
                node = self._infix_choose(node)
            elif binding == POWER:
                node = self._power(node)
            else:
                node = self._postfix(node)
        return node

    def _operand(self, floor: int) -> Node:
        """An expression one level down; a bracket counts its own level."""
        if self.next.kind == "open":
            return self._expression(floor)
        with self._nested():
            return self._expression(floor)

    def _binding(self) -> int:
        if self._at_factor():
            return PRODUCT
        return 0 if self.next is self.loose_choose else BINDING.get(self.next.kind, 0)

    def _at_factor(self) -> bool:
        """Whether a factor starts here, with no sign of multiplication before it."""
        match self.next.kind:
            case "|":
                return not self.inside_bars
            case "open":
                return not self.at_remark()
            case "d":
                return not self._at_differential()
            case "choose":
                return self._lists_arguments(self.index)
            case kind:
                return kind in FACTOR_STARTS

    def at_remark(self) -> bool:
        """Whether a whole statement follows in brackets, as in `(since mu > 0)`."""
        inside = self._inside(self.index) if self.next.kind == "open" else []
        return any(token.kind == "relation" for token in inside)

    def _signed(self, floor: int) -> Node:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign.kind == "-"
        operand = self._expression(max(floor, SUM))
        return Negative(operand) if negative else operand

    def _sum(self, first: Node) -> Node:
        terms = [first]
        while sign := self.take("+", "-"):
            term = self._expression(SUM)
            terms.append(Negative(term) if sign.kind == "-" else term)
        return Sum(tuple(terms))

    def _product(self, first: Node) -> Node:
        factors = [first]
        while self._binding() == PRODUCT:
            factors.append(self._factor())
        return Product(tuple(factors))

    def _factor(self) -> Node:
        if self.take("*"):
            return self._expression(PRODUCT)
        return Divisor(self._divisor()) if self.take("/") else self._unsigned_factor()

    def _divisor(self) -> Node:
        is_bracket = self.next.kind == "open"
        divisor = self._expression(PRODUCT)
        if not self._at_factor():
            return divisor
        # 1/2x and 1/(a)(b) have two fair readings; 1/(2 pi) x and 1/y! x hardly do.
        is_closed = self.tokens[self.index - 1].kind in ("close", "!")
        runs_on = self.next.glued and (self.next.kind == "open" or not is_bracket)
        if self._reads_wide("divisor", fair=runs_on or not is_closed):
            return self._run_on(divisor, self._at_factor)
        return divisor

    def _unsigned_factor(self) -> Node:
        # mu2 may be a power, a subscript or a product, and 1 000 one number or two.
        after_number = self.tokens[self.index - 1].kind == "number"
        if self.next.kind == "number" and (self.next.glued or after_number):
            raise self.source.refusal("number_needs_sign", self.next.start)
        return self._expression(PRODUCT)

    def _run_on(self, first: Node, continues: Callable[[], bool]) -> Node:
        """The wide reading of a fork: the factors that follow belong with the first."""
        factors = [first]
        with self._nested():
            while continues():
                divides = self.take("/")
                factors.append(
                    Divisor(self._expression(PRODUCT)) if divides else self._unsigned_factor()
                )
        return Product(tuple(factors)) if len(factors) > 1 else first

    def _at_factor_or_slash(self) -> bool:
        """An argument with no brackets may run on, but not into the next function."""
        return self.next.kind == "/" or (self._at_factor() and self.next.kind != "function")

    def _at_glued_factor(self) -> bool:
        return self.next.glued and self._at_factor()

    def _power(self, base: Node) -> Node:
        self._expect("^")
        if self.next.text == "{":
            exponent = self._bracket()
            if self.next.kind == "^":  # TeX has no second superscript
                raise self.unexpected()
            return Power(base, exponent)
        bracketed, start = self.next.kind == "open", self.next.start
        exponent = self._operand(POWER - 1)
        if bracketed:
            return Power(base, exponent)
        if self._at_glued_factor():
            # e^2x has two fair readings; p^y(1-p), x^2y^2 and TeX's x^2\phi hardly do.
            is_new_base = self._ahead(1).kind == "^" and base != Constant("e")
            # Among TeX commands, an exponent of one character ends there.
            is_bare_tex = "\\" in self.source.typed and self.next.start == start + 1
            is_tex = is_bare_tex or "\\" in self.source.text[start : self.next.end]
            is_fair = not (self.next.kind == "open" or is_new_base or is_tex)
            if self._reads_wide("exponent", fair=is_fair):
                exponent = self._run_on(exponent, self._at_glued_factor)
        elif self._at_factor() or self.next.kind == "/":
            is_root = exponent in (_ONE, Negative(_ONE)) and self._ahead(1).kind == "number"
            if self._reads_wide("exponent", fair=is_root):
                exponent = self._run_on(
                    exponent, lambda: self._at_factor() or self.next.kind == "/"
                )
        return Power(base, exponent)

    def _postfix(self, operand: Node) -> Node:
        name = "factorial" if self.next.kind == "!" else "percent"
        self.index += 1
        if self._binding() == POSTFIX:
            raise self.unexpected()
        return Builtin(name, (operand,))

    def _infix_choose(self, top: Node) -> Node:
        self._expect("choose")
        self.take("_")
        bracketed = self.next.kind == "open"
        with self._nested():
            bottom = self._item()
        if not bracketed:
            bottom = self._run_on(bottom, self._at_glued_name)
        if self._binding() == CHOOSE:
            raise self.unexpected()
        return Builtin("choose", (top, bottom))

    def _at_glued_name(self) -> bool:
        return self.next.glued and self.next.kind == "name" and self._ahead(1).kind != "^"

    # Single items

    def _item(self) -> Node:
        if self.next.kind == "open":
            return self._bracket()
        token = self.take(*FACTOR_STARTS, "choose", "d", "|")
        if token is None:
            raise self.unexpected()
        match token.kind:
            case "number":
                return self._number(token)
            case "constant":
                return Constant(token.text)
            case "name":
                named = self._call(token) if self._is_function(token) else self._symbol(token)
                return self._power_before_label(token, named)
            case "function":
                return self._function(token)
            case "choose":
                return Builtin("choose", self._arguments(token, 2))
            case "tex":
                return self._tex_command(token)
            case "operator":
                return Operator(token.text, *self._arguments(token, 1))
            case "int":
                return self._integral(token)
            case "sum" | "prod":
                return self._total(token)
            case "d":
                return self._derivative(token)
            case _:
                return self._bars()

    def _number(self, token: Token) -> Number:
        first, *other = number_readings(token.text)
        if not other:
            return Number(first)
        return Number(other[0]) if self._reads_wide("comma") else Number(first, token.text)

    def _bracket(self) -> Node:
        with self._brackets():
            return self._bracket_contents()

    def _bracket_contents(self) -> Node:
        # In (n - 1 choose k) the word binds more loosely than anything else.
        inside = self._inside(self.index - 1)
        words = [token.text for token in inside]
        split = words.index("choose") if "choose" in words else 0
        is_short = max(split, len(words) - split - 1) <= MAX_CHOOSE_SIDE
        if not split or not is_short or self._lists_arguments(self.tokens.index(inside[split])):
            return self._expression()
        self.loose_choose = inside[split]
        top = self._expression()
        self._expect("choose")
        return Builtin("choose", (top, self._expression()))

    def _lists_arguments(self, owner: int) -> bool:
        listed = self._inside(owner + 1) if self.tokens[owner + 1].kind == "open" else []
        return any(token.kind == "," for token in listed)

    def _bars(self) -> Node:
        inside_bars, self.inside_bars = self.inside_bars, True
        with self._nested():
            operand = self._expression()
        self.inside_bars = inside_bars
        self._expect("|")
        return Builtin("abs", (operand,))

    def _arguments(self, owner: Token, *counts: int) -> tuple[Node, ...]:
        with self._brackets():
            arguments = [self._bracket_contents()]
            while self.take(",", ";"):
                arguments.append(self._expression())
        if len(arguments) not in counts:
            raise self.source.refusal("argument_count", owner.start, count=counts[0])
        return tuple(arguments)

    def _function(self, token: Token) -> Node:
        if token.text in LOGARITHMS:
            return self._logarithm(token)
        if token.text == "sqrt" and self.next.text == "[" and self._after_bracket().text == "{":
            degree = self._bracket()
            return Power(self._bracket(), Product((_ONE, Divisor(degree))))
        if token.text == "lchoose":
            return Builtin("lchoose", self._arguments(token, 2))
        if self.next.kind == "open":
            return Builtin(token.text, self._arguments(token, 1))
        if token.text == "exp" and self.next.kind == "^":
            return self._power(Constant("e"))
        return Builtin(token.text, (self._bare_argument(),))

    def _after_bracket(self) -> Token:
        return self.tokens[self.next.partner + 1]

    def _bare_argument(self) -> Node:
        argument = self._operand(PRODUCT)
        if self._at_factor_or_slash() and self._reads_wide("argument"):
            return self._run_on(argument, self._at_factor_or_slash)
        return argument

    def _logarithm(self, token: Token) -> Node:
        base = self._logarithm_base(token)
        if self.next.kind != "open":
            return Builtin(token.text, (self._bare_argument(), *base))
        argument, *named = self._arguments(token, *((1,) if base else (1, 2)))
        if self.next.kind == "!":
            argument = self._postfix(argument)  # nobody means the factorial of a logarithm
        elif self.next.kind == "^":
            is_square = "number" in (self._ahead(1).kind, self._ahead(2).kind)
            if self._reads_wide("logarithm", fair=not is_square):
                argument = self._power(argument)
        return Builtin(token.text, (argument, *base, *named))

    def _logarithm_base(self, token: Token) -> tuple[Node, ...]:
        """The base of log_2(x), log10(x) or loge(x); none for the natural logarithm."""
        is_named = token.text == "log" and self.next.glued and self.next.text in ("2", "10", "e")
        if self.take("_") or (is_named and self._ahead(1).kind == "open"):
            with self._nested():
                base = self._item()
            return () if base == Constant("e") else (base,)
        return ()

    def _tex_command(self, token: Token) -> Node:
        if token.text == "frac" and self._at_tex_derivative():
            self.index += 2
            return self._derivative(token)
        top, bottom = self._tex_argument(), self._tex_argument()
        if token.text == "binom":
            return Builtin("choose", (top, bottom))
        return Product((top, Divisor(bottom)))

    def _tex_argument(self) -> Node:
        if self.next.kind not in ("open", "number", "name", "constant"):
            raise self.unexpected()
        return self._item()

    # A task's own names

    def _is_function(self, token: Token) -> bool:
        return token.text in self.vocabulary.functions

    def _primes(self) -> int:
        count = 0
        while self.take("'"):
            count += 1
        return count

    def _call(self, token: Token) -> Node:
        parameters = self.vocabulary.functions[token.text]
        primes = self._primes()
        if primes and len(parameters) > 1:
            raise self.source.refusal("unclear_prime", token.start)
        bare = Call(token.text, tuple(map(Symbol, parameters)), primes)
        if self.next.kind != "open":
            return bare
        # Someone who writes a for a(phi) may mean a product by a(y - mu).
        is_sum = any(part.kind in ("+", "-") for part in self._inside(self.index))
        if is_sum and self._reads_wide("product", fair=False):
            return bare
        return Call(token.text, self._arguments(token, len(parameters)), primes)

    def _symbol(self, token: Token) -> Node:
        primes = self._primes()
        symbol = Symbol(token.text, self._label(token))
        if not primes:
            return symbol
        variables = symbol.label or self.vocabulary.labels.get(token.text, ())[:1]
        # The prime of f'(y) is seldom meant with respect to y.
        if len(variables) != 1 or variables[0] not in set(self.vocabulary.symbols) - {RESPONSE}:
            raise self.source.refusal("unclear_prime", token.start)
        return Derivative(symbol, variables * primes, primed=True)

    def _power_before_label(self, owner: Token, named: Node) -> Node:
        """a^2(phi) is the square of a(phi), and not a product."""
        own = {**self.vocabulary.labels, **self.vocabulary.functions}.get(owner.text, ())
        if self.next.kind != "^" or self.tokens[self.index - 1].kind == "close":
            return named
        raised = self._ahead(1)
        after = raised.partner + 1 if raised.kind == "open" else self.index + 2
        bracket = [token.text for token in self.tokens[after : after + 3]]
        if len(bracket) < 3 or bracket[::2] != ["(", ")"] or bracket[1] not in own:
            return named
        self._expect("^")
        exponent = self._tex_argument()
        self.index += len(bracket)
        return Power(named, exponent)

    def _label(self, owner: Token) -> tuple[str, ...]:
        allowed = self.vocabulary.labels.get(owner.text)
        if not allowed or self.next.kind != "open":
            return ()
        inside = self.tokens[self.index + 1 : self.next.partner]
        label = tuple(token.text for token in inside[::2])
        is_list = len(inside) % 2 and all(token.kind in LABEL_SEPARATORS for token in inside[1::2])
        if is_list and set(label) <= set(allowed):
            self.index = self.next.partner + 1
            return label
        at_a_value = is_list and (len(inside) > 1 or inside[0].kind == "number")
        if at_a_value or owner.text in self.vocabulary.function_like:
            raise self.source.refusal("bad_label", owner.start, usual=f"{owner.text}({allowed[0]})")
        return ()

    # Sums and products over an index

    def _total(self, token: Token) -> Node:
        # sum(...) is a function, but the sign in Σ(y - mu)^2 x takes the whole term.
        is_word = self.source.text[token.start].isascii() and self.source.text[token.start] != "\\"
        is_call = is_word and self.next.glued and "=" not in token.text
        after = self._after_bracket() if self.next.kind == "open" else None
        goes_on = after and after.kind in (*FACTOR_STARTS, "^", "*", "/", "d")
        if after and is_call != bool(goes_on and self._reads_wide("total", fair=False)):
            operand = self._bracket()
        else:
            with self._nested():
                operand = self._summand(token)
        free = sorted(free_indices(operand) & set(self.vocabulary.indices))
        if not token.text and len(free) > 1 and self._reads_wide("index", fair=False):
            del free[0]
        return self._over_limits(token, operand, free[0] if free else OBSERVATION)

    def _summand(self, sign: Token) -> Node:
        """The rest of the term, but not the second sum of Σy/Σx."""
        factors = [self._expression(PRODUCT)]
        while self._binding() == PRODUCT:
            coming = (self._ahead(n) for n in range(MAX_NESTING))
            first = next((each for each in coming if each.kind not in ("*", "/", "open")), sign)
            if first.kind in TOTALS and (sign.kind == "prod" or _share_an_index(first, sign)):
                break
            factors.append(self._factor())
        term = Product(tuple(factors)) if len(factors) > 1 else factors[0]
        if self._binding() == SUM and self._reads_wide("terms", fair=False):
            return self._sum(term)
        return term

    def _over_limits(self, sign: Token, operand: Node, usual_index: str) -> Node:
        letter = _index_of(sign) or usual_index
        index = self.vocabulary.indices.get(letter)
        if index is None:
            raise self.source.refusal("bad_limits", sign.start)
        values = index.values
        if limits := re.search(r"(\d)(?:\W|to)+(.*?)[\s})\]]*(?:of)?$", sign.text):
            if int(limits[1]) not in values[:-1] or limits[2] not in index.ends:
                raise self.source.refusal("bad_limits", sign.start)
            values = values[values.index(int(limits[1])) :]
        return Total(sign.kind, letter, values, operand, values != index.values)

    # Calculus

    def _at_differential(self) -> bool:
        """Whether this is the dy that ends an integral, and not the top of dy/dx."""
        is_fraction = (self._ahead(2).kind, self._ahead(3).kind) == ("/", "d")
        ends = self._ahead(1).text == RESPONSE and not is_fraction
        return self.open_integrals > 0 and self.next.kind == "d" and ends

    def _integral(self, token: Token) -> Node:
        inside = self._inside(self.index) if self.next.kind == "open" else []
        holds_dy = [part.text for part in inside[-2:]] == ["d", RESPONSE]
        self.open_integrals += 1
        with self._brackets() if holds_dy else self._nested():
            operand = self._expression()
            if not self._at_differential():
                raise self.source.refusal("integral_needs_dy", token.start)
            self.index += 2
        self.open_integrals -= 1
        return Integral(operand)

    def _at_tex_derivative(self) -> bool:
        if (self.next.text, self._ahead(1).kind) != ("{", "d"):
            return False
        below = self.tokens[self.next.partner + 1 : self.next.partner + 3]
        return [token.kind for token in below] == ["open", "d"]

    def _derivative(self, start: Token) -> Node:
        r"""What follows the first d of dl/dx, d2l/dx2, d/dx(...) or \frac{dl}{dx}."""
        bar = "close" if start.kind == "tex" else "/"
        order = self._order()
        operand = None
        if self.next.kind != bar:
            operand = self._run_on(self._top_of_derivative(), self._at_factor)
        if not self.take(bar):
            raise self._bad_derivative(start)
        if self.next.kind == "open":
            with self._brackets():
                variables = self._variables(start, order)
        else:
            variables = self._variables(start, order)
        if operand is None:
            operand = self._operand(PRODUCT)
            if self._at_factor() and self._reads_wide("derivative"):
                operand = self._run_on(operand, self._at_factor)
        return Derivative(operand, variables)

    def _bad_derivative(self, token: Token) -> Unreadable:
        return self.source.refusal("bad_derivative", token.start, example="d2l/dtheta2")

    def _top_of_derivative(self) -> Node:
        if self.next.text not in LOGARITHMS:
            return self._operand(PRODUCT)
        # The slash of d log f/dx is the derivative's, so the logarithm cannot run on into it.
        name = self._expect("function").text
        return Builtin(name, (self._operand(PRODUCT),))

    def _order(self) -> int:
        if self.take("^"):
            order = self._tex_argument()
        elif self.next.kind == "number" and self.next.glued:
            order = self._item()
        else:
            return 1
        if not isinstance(order, Number) or order.value < 1 or order.value != int(order.value):
            raise self._bad_derivative(self.tokens[self.index - 1])
        _check_order(int(order.value))
        return int(order.value)

    def _variables(self, start: Token, order: int) -> tuple[str, ...]:
        variables: list[str] = []
        while len(variables) < order and self.take("d"):
            if self.next.kind != "name" or self._is_function(self.next):
                break
            variables += [self._expect("name").text] * self._order()
        if len(variables) != order:
            raise self._bad_derivative(start)
        return tuple(variables)


_ONE = Number(Decimal(1))


def _index_of(sign: Token) -> str:
    return "".join(re.findall("[ijk]", sign.text)[:1])


def _share_an_index(*signs: Token) -> bool:
    return len({_index_of(sign) or OBSERVATION for sign in signs}) == 1


def _check_order(order: int) -> None:
    if order > MAX_DERIVATIVE_ORDER:
        raise Unreadable("derivative_too_high", limit=MAX_DERIVATIVE_ORDER)
