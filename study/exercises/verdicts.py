"""Parts that recur in tests of any kind: a count, the point for a Wald test, the decision."""

from collections.abc import Callable

from scipy.special import ndtri, stdtrit

from study.exercises.fitting import LEVEL, Significance
from study.exercises.sifting import sifted
from study.marking.parts import ChoicePart, Earlier, NumberPart


def count_part(part_id: str, marks: int, answer: int, **slips: int) -> NumberPart:
    return sifted(NumberPart(part_id, marks, answer, slips=slips, exact=True))


def wald_point(level: float = LEVEL, df: int | None = None) -> NumberPart:
    """The two-sided point: of t if the dispersion was estimated on `df`, or else of the normal."""

    def point(tail: float) -> float:
        return -float(stdtrit(df, tail) if df else ndtri(tail))

    slips = {"one_sided": point(level)} | ({"z_for_t": -float(ndtri(level / 2))} if df else {})
    # The tables give three places, and the worked solution uses what they give.
    return sifted(NumberPart("critical", 1, round(point(level / 2), 3), slips=slips))


def decision_part(
    rejects: bool, route: Callable[[Earlier], bool], part_id: str = "decision"
) -> ChoicePart:
    """`route` says whether the learner's own earlier answers lead to rejection."""
    options = {True: "reject", False: "retain"}
    return ChoicePart(
        part_id,
        1,
        options[bool(rejects)],
        list(options.values()),
        slips={"decision_reversed": options[not rejects]},
        routes=[lambda own: options[bool(route(own))]],
    )


def is_clear_cut(test: Significance | float) -> bool:
    """Whether a test, or its p-value, is well away from the 5% line."""
    return not 0.02 < (test.p_value if isinstance(test, Significance) else test) < 0.12
