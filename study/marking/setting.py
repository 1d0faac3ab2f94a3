"""The mathematics of a task: what may be typed, and the worlds in which lines are judged."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from study.marking.sampling import Interval, Values, spread
from study.marking.script import Supposition
from study.marking.table import Table, TaskError, authored, check_known
from study.notation.arithmetic import Real, real
from study.notation.indices import Index, bind, free_indices, indices_of, instance, places
from study.notation.limits import Work
from study.notation.tree import RESPONSE, Node, Symbol, names_in
from study.notation.vocabulary import Vocabulary
from study.notation.world import Definition, Moments, Support, World

OPERATORS = frozenset(("E", "Var", "d", "int"))
SHIFTS = ("Var", "d1", "d2")
SIGNATURE = re.compile(r"([\w']+)(?:\(([\w, ]+)\))?")
# The parts that rebuild a density. The learner may also define phi.
FAMILY_PARTS = ("theta", "b", "a", "c")
LEARNER_DEFINED = ("theta", "b", "a", "phi", "c")
WORLD_KEYS = (
    "indices draw example define vary keep same response mean variance support density "
    "parameters maximum"
)
NOTATION_KEYS = "names shown labels function_like arguments aliases operators settable set_to cases"

# New values for drawn symbols: those of one step are worked out together.
Case = Sequence[Mapping[str, Node]]


@dataclass(frozen=True)
class Family:
    """A distribution to be put in exponential-family form, and one right answer."""

    mean: str
    dispersion: tuple[str, ...]
    parts: Mapping[str, Node]

    def vocabulary(self, given: Vocabulary) -> Vocabulary:
        """The given names, and those that the learner defines."""
        spread_by = ("phi", *self.dispersion, "1")
        labels = {"b": ("theta",), "a": spread_by, "c": (RESPONSE, *spread_by)}
        return replace(
            given,
            symbols=(*given.symbols, *LEARNER_DEFINED),
            labels={**given.labels, **labels},
            function_like=given.function_like | set(labels),
        )


@dataclass(frozen=True)
class Setting:
    vocabulary: Vocabulary
    draws: Mapping[str, Interval]
    # Small round values, tried first for a counterexample.
    example: Values
    world: World
    knockouts: Mapping[str, World]
    # What is taken for the same thing when only the form of an expression is compared.
    kept: Mapping[Node, Node]
    family: Family | None
    # How to move a point to the maximum of the likelihood.
    maximum: Case
    # What a learner may give a value to for the moment, and the values other than numbers.
    settable: tuple[str, ...]
    set_to: tuple[Node, ...]
    # Words, such as "saturated", that put a value in without an equation.
    cases: Mapping[str, Supposition]

    @staticmethod
    def from_table(task: Table) -> Setting:
        world, notation = task.table("world", WORLD_KEYS), task.table("notation", NOTATION_KEYS)
        own = _authors_vocabulary(world, notation)
        definitions = _definitions(world.table("define"), own)
        draws = {
            each: _interval(key, world.table("draw").data[key])
            for name, key in world.table("draw").each()
            for each in _instances(name, own)
            if each not in definitions
        }
        truth = _world(world, own, definitions, draws)
        vocabulary = _learners_vocabulary(notation, own, {*draws, *definitions})
        family = _family(task, own, draws)
        maximum = world.table("maximum")
        check_known(
            [each for name in maximum.data for each in _instances(name, own)], draws, "drawn"
        )
        check_known(notation.words("settable"), vocabulary.symbols, "among the names")
        return Setting(
            vocabulary=family.vocabulary(vocabulary) if family else vocabulary,
            draws=draws,
            example=_example(world.table("example"), own, draws),
            world=replace(truth, parameters=(family.mean,)) if family else truth,
            knockouts=_knockouts(task.table("knockout"), truth, own),
            kept=_kept(world, own),
            family=family,
            maximum=[for_each(name, maximum.formula(name, own), own) for name in maximum.data],
            settable=notation.words("settable"),
            set_to=notation.formulas("set_to", vocabulary),
            cases=dict(_cases(notation.table("cases"), vocabulary)),
        )

    def is_drawn(self, name: str) -> bool:
        return all(each in self.draws for each in _instances(name, self.vocabulary))

    @cached_property
    def visible(self) -> set[str]:
        """The symbols that a counterexample may give values for."""
        vocabulary = self.vocabulary
        return {each for name in vocabulary.symbols for each in _instances(name, vocabulary)}

    def samples(self, count: int, seed: int) -> list[Values]:
        if (count, seed) not in self._samples:
            shares = {name: spread(count, f"{seed} {count} {name}") for name in self.draws}
            self._samples[count, seed] = [
                {name: interval.at(shares[name][row]) for name, interval in self.draws.items()}
                | self._place(row)
                for row in range(count)
            ]
        return self._samples[count, seed]

    @cached_property
    def _samples(self) -> dict[tuple[int, int], list[Values]]:
        return {}

    def _place(self, row: int) -> dict[str, int]:
        """Four rows try every value of j, and j and k both equal and unequal."""
        return {
            letter: index.values[(row + 1 + (letter == "k") * (row // 2)) % len(index.values)]
            for letter, index in self.world.indices.items()
        }


def _instances(name: str, vocabulary: Vocabulary) -> list[str]:
    return [instance(name, place) for place in places(vocabulary.indices, indices_of(name))]


def for_each(name: str, formula: Node, vocabulary: Vocabulary) -> dict[str, Node]:
    """`mu_i = ...` as a formula for each of mu_1, mu_2 and mu_3."""
    return {
        instance(name, place): bind(formula, place, Work())
        for place in places(vocabulary.indices, indices_of(name))
    }


def _interval(key: str, bounds: object) -> Interval:
    match bounds:
        case int() | float():
            return Interval(bounds, bounds)
        case [int() | float() as low, int() | float() as high] if low < high:
            return Interval(low, high, whole=isinstance(low, int) and isinstance(high, int))
    raise TaskError(key, "should be [low, high], or one number")


def _example(table: Table, own: Vocabulary, draws: Mapping[str, Interval]) -> Values:
    values: dict[str, Real] = {}
    for name, given in table.data.items():
        names, numbers = _instances(name, own), given if isinstance(given, list) else [given]
        check_known(names, draws, "drawn")
        if len(numbers) != len(names) or not all(isinstance(x, int | float) for x in numbers):
            raise TaskError(name, "should be a number, or one for each value of its index")
        values |= {each: real(Decimal(str(x))) for each, x in zip(names, numbers, strict=True)}
    return values


def _signature(key: str) -> tuple[str, tuple[str, ...]]:
    match = SIGNATURE.fullmatch(key)
    if match is None:
        raise TaskError(key, "should be a name, or a function such as c(y, phi)")
    return match[1], tuple(re.findall(r"\w+", match[2] or ""))


def _authors_vocabulary(world: Table, notation: Table) -> Vocabulary:
    drawn = [name for name, _ in world.table("draw").each()]
    signatures = dict(map(_signature, world.table("define").data))
    for parameters in signatures.values():
        check_known(parameters, drawn, "drawn, as a function's parameter must be")
    functions = {name: parameters for name, parameters in signatures.items() if parameters}
    names = dict.fromkeys((*drawn, *signatures, *notation.words("names")))
    return Vocabulary(
        symbols=tuple(name for name in names if name not in functions),
        functions=functions,
        operators=OPERATORS.difference(names) | {"fixed"},
        indices=dict(_indices(world.table("indices"))),
    )


def _indices(table: Table) -> Iterator[tuple[str, Index]]:
    for letter, key in table.each():
        check_known([letter], tuple("ijk"), "i, j or k")
        values = [word for word in table.words(key) if word.isdigit()]
        if len(values) < 2:
            raise TaskError(key, "should list its values, and then any names for the last")
        yield letter, Index(tuple(map(int, values)), table.words(key)[len(values) - 1 :])


def _learners_vocabulary(notation: Table, own: Vocabulary, known: set[str]) -> Vocabulary:
    names, operators = notation.words("names"), notation.words("operators")
    labels, arguments = notation.table("labels"), notation.table("arguments")
    aliases = notation.table("aliases")
    meanings = {typed: aliases.get(key, str) for typed, key in aliases.each()}
    for name in names:
        check_known(_instances(name, own), known, "drawn or defined")
    check_known([*meanings.values(), *notation.words("function_like")], names, "among the names")
    check_known(operators, OPERATORS, "an operator")
    # In a sum, the subscript i is often left off.
    shortened = {
        typed.removesuffix("_i"): name
        for typed, name in (*zip(names, names, strict=True), *meanings.items())
        if typed.removesuffix("_i") not in (*names, *operators)
    }
    bare = {name: arguments.words(key) for name, key in arguments.each()}
    return Vocabulary(
        symbols=tuple(name for name in names if name in own.symbols),
        functions={n: bare.get(n, own.functions[n]) for n in names if n in own.functions},
        labels={name: labels.words(key) for name, key in labels.each()},
        function_like=frozenset(notation.words("function_like")),
        aliases=shortened | meanings,
        operators=frozenset(operators),
        indices=own.indices,
    )


def _cases(table: Table, vocabulary: Vocabulary) -> Iterator[tuple[str, Supposition]]:
    for word, key in table.each():
        match table.equation(key, vocabulary):
            case Symbol(name), value:
                yield word, (name, value)
            case _:
                raise TaskError(key, "should give a symbol a value")


def _definitions(define: Table, own: Vocabulary) -> dict[str, Definition]:
    signatures = {key: _signature(key) for key in define.data}
    return {
        each: Definition(body, parameters)
        for key, (name, parameters) in signatures.items()
        for each, body in for_each(name, define.formula(key, own), own).items()
    }


def _world(
    table: Table,
    own: Vocabulary,
    definitions: Mapping[str, Definition],
    draws: Mapping[str, Interval],
) -> World:
    responses = table.words("response") or (RESPONSE,)
    vary = table.table("vary")
    drivers = {
        instance(name, place): instance(vary.get(key, str), place)
        for name, key in vary.each()
        for place in places(own.indices, indices_of(name))
    }
    parameters = [each for name in table.words("parameters") for each in _instances(name, own)]
    check_known([*drivers.values(), *parameters], draws, "drawn")
    world = World(
        definitions,
        _law(table, own, responses[0]),
        drivers,
        responses=frozenset(each for name in responses for each in _instances(name, own)),
        indices=own.indices,
        parameters=tuple(parameters),
    )
    _check_order(world)
    return world


def _law(world: Table, own: Vocabulary, response: str) -> Support | Moments:
    if "support" in world.data:
        values = tuple(authored(text, own) for text in world.words("support"))
        return Support(values, world.formula("density", own))
    if "mean" not in world.data:
        return Moments({}, {})
    return Moments(*(for_each(response, world.formula(k, own), own) for k in ("mean", "variance")))


def _kept(world: Table, own: Vocabulary) -> dict[Node, Node]:
    define, same = world.table("define"), world.table("same")
    check_known(world.words("keep"), define.data, "defined")
    pairs = [(Symbol(name), define.formula(name, own)) for name in world.words("keep")]
    return {
        bind(one, place, Work()): bind(other, place, Work())
        for one, other in (*pairs, *((authored(k, own), same.formula(k, own)) for k in same.data))
        for place in places(own.indices, free_indices(one))
    }


def _check_order(world: World) -> None:
    uses = {name: names_in(definition.body) for name, definition in world.definitions.items()}
    uses["E"] = uses["Var"] = set().union(*map(names_in, world.law.formulas))
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        raise TaskError("define", f"is circular: {' -> '.join(error.args[1])}") from None


def _knockouts(tables: Table, truth: World, own: Vocabulary) -> dict[str, World]:
    worlds = {}
    for name in tables.data:
        table = tables.table(name, "define shift")
        changed = _definitions(table.table("define"), own)
        check_known(changed, truth.definitions, "defined")
        check_known(table.words("shift"), SHIFTS, f"one of {', '.join(SHIFTS)}")
        worlds[name] = replace(
            truth,
            definitions={**truth.definitions, **changed},
            shifted=frozenset(table.words("shift")),
        )
        _check_order(worlds[name])
    return worlds


def _family(task: Table, own: Vocabulary, draws: Mapping[str, Interval]) -> Family | None:
    if "family" not in task.data:
        return None
    table = task.table("family", "mean dispersion " + " ".join(FAMILY_PARTS))
    mean, dispersion = table.get("mean", str), table.words("dispersion")
    check_known((RESPONSE, mean, *dispersion), draws, "drawn")
    check_known(("f", "l"), own.symbols, "defined")
    return Family(mean, dispersion, {name: table.formula(name, own) for name in FAMILY_PARTS})
