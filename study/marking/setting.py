"""The mathematics of a task: what may be typed, and the worlds in which lines are judged."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from study.marking.sampling import Interval, Values, spread
from study.marking.table import Table, TaskError, authored, check_known
from study.notation.arithmetic import real
from study.notation.tree import RESPONSE, Node, names_in
from study.notation.vocabulary import Vocabulary
from study.notation.world import Definition, Moments, Support, World

OPERATORS = frozenset(("E", "Var", "d", "int"))
SHIFTS = ("Var", "d1", "d2")
SIGNATURE = re.compile(r"(\w+)(?:\(([\w, ]+)\))?")
# The parts that rebuild a density. The learner may also define phi.
FAMILY_PARTS = ("theta", "b", "a", "c")
LEARNER_DEFINED = ("theta", "b", "a", "phi", "c")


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
    # Definitions that still hold when only the form of an expression is compared.
    kept: Mapping[str, Node]
    family: Family | None

    @staticmethod
    def from_table(task: Table) -> Setting:
        world = task.table("world", "draw example define vary keep mean variance support density")
        draws = {
            name: _interval(names, bounds)
            for names, bounds in world.table("draw").data.items()
            for name in names.split()
        }
        own = _authors_vocabulary(world.table("define"), draws)
        truth = World(
            _definitions(world.table("define"), own), _response(world, own), _drivers(world, draws)
        )
        _check_order(truth)
        vocabulary = _learners_vocabulary(task, own)
        family = _family(task, own, draws)
        check_known(world.words("keep"), truth.definitions, "defined")
        return Setting(
            vocabulary=family.vocabulary(vocabulary) if family else vocabulary,
            draws=draws,
            example=_example(world.table("example"), draws),
            world=truth,
            knockouts=_knockouts(task.table("knockout"), truth, own),
            kept={name: truth.definitions[name].body for name in world.words("keep")},
            family=family,
        )

    def samples(self, count: int, seed: int) -> list[Values]:
        shares = {name: spread(count, f"{seed} {count} {name}") for name in self.draws}
        return [
            {name: interval.at(shares[name][row]) for name, interval in self.draws.items()}
            for row in range(count)
        ]


def _interval(key: str, bounds: object) -> Interval:
    match bounds:
        case [int() | float() as low, int() | float() as high] if low < high:
            return Interval(low, high, whole=isinstance(low, int) and isinstance(high, int))
    raise TaskError(key, "should be [low, high]")


def _example(table: Table, draws: Mapping[str, Interval]) -> Values:
    check_known(table.data, draws, "drawn")
    for name, value in table.data.items():
        if not isinstance(value, int | float):
            raise TaskError(name, "should be a number")
    return {name: real(Decimal(str(value))) for name, value in table.data.items()}


def _signature(key: str) -> tuple[str, tuple[str, ...]]:
    match = SIGNATURE.fullmatch(key)
    if match is None:
        raise TaskError(key, "should be a name, or a function such as c(y, phi)")
    return match[1], tuple(re.findall(r"\w+", match[2] or ""))


def _authors_vocabulary(define: Table, draws: Mapping[str, Interval]) -> Vocabulary:
    signatures = dict(map(_signature, define.data))
    for parameters in signatures.values():
        check_known(parameters, draws, "drawn, as a function's parameter must be")
    return Vocabulary(
        symbols=(*draws, *(name for name, parameters in signatures.items() if not parameters)),
        functions={name: parameters for name, parameters in signatures.items() if parameters},
        operators=OPERATORS | {"fixed"},
    )


def _learners_vocabulary(task: Table, own: Vocabulary) -> Vocabulary:
    notation = task.table("notation", "names shown labels function_like aliases operators")
    names = notation.words("names")
    labels, aliases = notation.table("labels"), notation.table("aliases")
    meanings = {typed: aliases.get(typed, str) for typed in aliases.data}
    check_known(names, own.names, "drawn or defined")
    check_known([*meanings.values(), *notation.words("function_like")], names, "among the names")
    check_known(notation.words("operators"), OPERATORS, "an operator")
    return Vocabulary(
        symbols=tuple(name for name in names if name in own.symbols),
        functions={name: own.functions[name] for name in names if name in own.functions},
        labels={name: labels.words(key) for key in labels.data for name in key.split()},
        function_like=frozenset(notation.words("function_like")),
        aliases=meanings,
        operators=frozenset(notation.words("operators")),
    )


def _definitions(define: Table, own: Vocabulary) -> dict[str, Definition]:
    signatures = {key: _signature(key) for key in define.data}
    return {
        name: Definition(define.formula(key, own), parameters)
        for key, (name, parameters) in signatures.items()
    }


def _response(world: Table, own: Vocabulary) -> Support | Moments:
    if "support" not in world.data:
        return Moments(world.formula("mean", own), world.formula("variance", own))
    values = tuple(authored(text, own) for text in world.words("support"))
    return Support(values, world.formula("density", own))


def _drivers(world: Table, draws: Mapping[str, Interval]) -> dict[str, str]:
    vary = world.table("vary")
    drivers = {name: vary.get(name, str) for name in vary.data}
    check_known(drivers.values(), draws, "drawn")
    return drivers


def _check_order(world: World) -> None:
    uses = {name: names_in(definition.body) for name, definition in world.definitions.items()}
    uses["E"] = uses["Var"] = set().union(*map(names_in, world.response.formulas))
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
