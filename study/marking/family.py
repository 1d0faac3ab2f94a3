"""The learner's own theta, b, a and c: whether they rebuild the density, and which is to blame.

Against one right answer (T, B, A, C), every other is theta = k(T + s), b = k(B + r), a = kA and
c = C - (sy - r)/A. So each part is valid alone if it has that shape, and it then fixes some of
the constants k, s and r. Parts fit together if they agree on those.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from study.marking.sampling import contrast, symbols_among, values_tex
from study.marking.script import Link
from study.marking.setting import FAMILY_PARTS, LEARNER_DEFINED, Family, Setting
from study.marking.truth import TRUE, Finding, Judge, value_at
from study.notation.arithmetic import ONE, ZERO, Real, TooLarge, close
from study.notation.limits import Work
from study.notation.names import name_tex
from study.notation.reason import Reason, Tex, Value
from study.notation.tree import RESPONSE, Node, Symbol, names_in
from study.notation.world import Definition, Undecidable, WorldPoint

GENERAL_FORM = Tex(r"\exp\left(\frac{y\theta - b(\theta)}{a(\phi)} + c(y, \phi)\right)")
PART_TEX = {
    "theta": r"\theta",
    "phi": r"\phi",
    "b": r"b(\theta)",
    "a": r"a(\phi)",
    "c": r"c(y, \phi)",
}
MISSHAPEN = {"theta": "wrong_theta", "b": "wrong_b", "a": "wrong_a", "c": "wrong_c"}

Constants = Mapping[str, Real]
STANDARD: Constants = {"k": ONE, "s": ZERO, "r": ZERO}


@dataclass(frozen=True)
class Part:
    body: Node
    link: Link

    @property
    def uses(self) -> set[str]:
        return names_in(self.body) & set(LEARNER_DEFINED)


def find_parts(links: Sequence[Link], work: Work) -> dict[str, Part]:
    """Each part's first equation that is not circular. A part is listed after those it uses."""
    offers: dict[str, dict[frozenset[str], Part]] = {name: {} for name in LEARNER_DEFINED}
    for link in links:
        for head, body in ((link.left, link.right), (link.right, link.left)):
            if link.relation == "=" and isinstance(head, Symbol) and head.name in offers:
                part = Part(body, link)
                offers[head.name].setdefault(frozenset(part.uses), part)
    parts: dict[str, Part] = {}

    def settle(name: str, waiting: frozenset[str]) -> bool:
        for uses, part in offers[name].items():
            work.spend(1)
            if name in parts or uses & (waiting | {name}):
                continue
            if all(settle(used, waiting | {name}) for used in sorted(uses)):
                parts[name] = part
        return name in parts

    for name in sorted(offers, key=lambda name: _first_offer(offers[name].values(), links)):
        settle(name, frozenset())
    return parts


def _first_offer(offers: Collection[Part], links: Sequence[Link]) -> int:
    return min((links.index(part.link) for part in offers), default=len(links))


class FamilyJudge(Judge):
    """Judges links in the world that the learner's own definitions complete."""

    def __init__(
        self, setting: Setting, family: Family, parts: Mapping[str, Part], seed: int, work: Work
    ) -> None:
        own = {name: Definition(part.body) for name, part in parts.items()}
        world = replace(setting.world, definitions={**setting.world.definitions, **own})
        super().__init__(setting, world, seed, work)
        self.family = family
        self.parts = parts
        self.shapes = {name: self._shape(name) for name in parts}

    def check(self, link: Link) -> Finding:
        if missing := sorted(link.names & set(LEARNER_DEFINED) - set(self.parts), key=_asked_first):
            return Finding("unchecked", Reason("not_yet_defined", {"part": _tex(missing[0])}))
        defined = [name for name, part in self.parts.items() if part.link is link]
        for name in defined:
            if name in self.faults:
                return self.faults[name]
        finding = TRUE if defined else super().check(link)
        if (defined or finding.status == "false") and (doubted := self.doubted(link.names)):
            return self._rests_on(doubted[0])
        return finding

    def _rests_on(self, name: str) -> Finding:
        return Finding("unchecked", Reason("rests_on_line", {"line": self.parts[name].link.line}))

    def is_definition(self, link: Link) -> bool:
        return any(part.link is link for part in self.parts.values())

    def doubted(self, names: set[str]) -> list[str]:
        """The parts at fault that these names are, or rest on."""
        return [name for name in self.faults if name in self._reach(names)]

    def _reach(self, names: set[str]) -> set[str]:
        return set().union(*(self.world.reach(Symbol(name)) for name in names))

    # One part on its own

    def _shape(self, name: str) -> Constants | Finding:
        """The constants that the part fixes, or why no choice of them would do."""
        try:
            return self._dependence(name) or self._constants(name)
        except Undecidable:
            return Finding("unchecked", Reason("cannot_decide"))
        except TooLarge as error:
            return Finding("unreadable", error.reason)

    def _dependence(self, name: str) -> Finding | None:
        part, mean = Symbol(name), self.family.mean
        for point in self.points:
            if value_at(part, point) is None:
                shown = self.example if value_at(part, self.example) is None else point
                return Finding("false", self.undefined(self.parts[name].body, shown))
        of_mean = (RESPONSE, *self.family.dispersion)
        banned = {"theta": of_mean, "b": of_mean, "c": (mean,)}.get(name, (RESPONSE, mean))
        for variable in sorted(self.world.inputs(part).intersection(banned)):
            for point in self.points[1:]:
                moved = self.points[0].moved({variable: point.values[variable]})
                value = value_at(part, moved)
                if value is None or not close(value, self.points[0].remembered(part)):
                    values = {
                        "part": _tex(name),
                        "symbol": name_tex(variable),
                        "form": GENERAL_FORM,
                    }
                    return Finding("false", Reason("part_depends", values))
        return None

    def _constants(self, name: str) -> Constants | Finding:
        if name == "phi":
            return {}
        values = [point.remembered(Symbol(name)) for point in self.points]
        T, B, A, C = (
            [point.remembered(self.family.parts[p]) for point in self.points] for p in FAMILY_PARTS
        )
        if name == "c":
            responses = [point.values[RESPONSE] for point in self.points]
            line = _line_through(
                responses, [(c - v) * a for c, v, a in zip(C, values, A, strict=True)]
            )
            if line:
                return {"s": line[0], "r": -line[1]}
        elif name == "a":
            if line := _line_through([ZERO, *A], [ZERO, *values], sloping=True):
                return {"k": line[0]}
        elif line := _line_through(T if name == "theta" else B, values, sloping=True):
            return {"k": line[0], "s" if name == "theta" else "r": line[1] / line[0]}
        return Finding("false")

    # The parts together

    @cached_property
    def faults(self) -> dict[str, Finding]:
        culprit = self._only_culprit()
        order = [name for name in self.parts if name != culprit]
        if culprit:
            others = self._constants_of(order) if self._fit(order) else STANDARD
            return {culprit: self._fault(culprit, others, order)}
        faults: dict[str, Finding] = {}
        accepted: list[str] = []
        for name in order:
            if not self._reach({name}).isdisjoint(faults):
                continue
            if self._fit([*accepted, name]):
                accepted.append(name)
            elif faults and _agree(self.shapes[name], STANDARD):
                # The usual answer is not called wrong on the word of parts already in doubt.
                faults[name] = self._rests_on(next(iter(faults)))
            else:
                faults[name] = self._fault(name, self._constants_of(accepted), accepted)
        return faults

    def _only_culprit(self) -> str | None:
        """The one part whose correction would make them all fit."""
        if self._fit(self.parts):
            return None
        culprits = [name for name in self.parts if self._fit(set(self.parts) - {name})]
        if len(culprits) > 1 and set(FAMILY_PARTS) <= set(self.parts):
            culprits = [name for name in culprits if not _agree(self.shapes[name], STANDARD)]
        if not culprits and "theta" in self.parts and self._fits_with_standard_theta():
            return "theta"
        return culprits[0] if len(culprits) == 1 else None

    def _fits_with_standard_theta(self) -> bool:
        """A b written in terms of theta changes when theta is corrected."""
        theta = replace(self.parts["theta"], body=self.family.parts["theta"])
        parts = {**self.parts, "theta": theta}
        return FamilyJudge(self.setting, self.family, parts, self.seed, self.work)._fit(parts)

    def _fit(self, names: Collection[str]) -> bool:
        shapes: list[Constants | Finding] = [{}, *(self.shapes[name] for name in names)]
        return all(_agree(first, second) for first, second in combinations(shapes, 2))

    def _constants_of(self, names: Sequence[str]) -> Constants:
        constants = dict(STANDARD)
        for name in names:
            if not isinstance(shape := self.shapes[name], Finding):
                constants.update(shape)
        return constants

    def _fault(self, name: str, constants: Constants, others: Sequence[str]) -> Finding:
        shape = self.shapes[name]
        if isinstance(shape, Finding) and shape.reason:
            return shape
        values = {"part": _tex(name), "form": GENERAL_FORM, **self._misfit(name, constants)}
        clashes = [
            self.parts[other].link.line
            for other in others
            if self._fit([name]) and self._fit([other]) and not self._fit([name, other])
        ]
        if clashes:
            return Finding("false", Reason("parts_clash", {**values, "line": clashes[0]}))
        return Finding("false", Reason(MISSHAPEN[name], values))

    def _misfit(self, name: str, constants: Constants) -> dict[str, Value]:
        """A point at which the part is not what the constants ask for."""
        for point in (self.example, *self.points):
            found, wanted = value_at(Symbol(name), point), self._wanted(name, constants, point)
            if found is not None and not close(found, wanted):
                break
        found_tex, wanted_tex = contrast(found, wanted)
        used = self.world.inputs(Symbol(name)) | self.world.inputs(self.family.parts[name])
        if name == "c":  # a shift of theta or b moves it by a multiple of y/a
            used |= {RESPONSE, *self.family.dispersion}
        shown = symbols_among(point.values, used & self.setting.visible or {self.family.mean})
        at = values_tex(shown, self.setting.vocabulary)
        return {"at": at, "found": found_tex, "wanted": wanted_tex}

    def _wanted(self, name: str, constants: Constants, point: WorldPoint) -> Real:
        T, B, A, C = (point.remembered(self.family.parts[part]) for part in FAMILY_PARTS)
        k, s, r, y = constants["k"], constants["s"], constants["r"], point.values[RESPONSE]
        return {"theta": k * (T + s), "b": k * (B + r), "a": k * A, "c": C - (s * y - r) / A}[name]


def _tex(name: str) -> Tex:
    return Tex(PART_TEX[name])


def _asked_first(name: str) -> int:
    """With theta and phi given, the other parts may settle themselves."""
    return ("theta", "phi", "b", "a", "c").index(name)


def _agree(first: Constants | Finding, second: Constants | Finding) -> bool:
    if isinstance(first, Finding) or isinstance(second, Finding):
        return False
    return all(close(first[name], second[name]) for name in first if name in second)


def _line_through(
    xs: Sequence[Real], ys: Sequence[Real], *, sloping: bool = False
) -> tuple[Real, Real] | None:
    """The slope and intercept, if the points lie on one straight line."""
    points = sorted(zip(xs, ys, strict=True))
    (x0, y0), (x1, y1) = points[0], points[-1]
    slope = (y1 - y0) / (x1 - x0)
    if sloping and close(slope, ZERO):
        return None
    is_straight = all(close(y, y0 + slope * (x - x0)) for x, y in points)
    return (slope, y0 - slope * x0) if is_straight else None
