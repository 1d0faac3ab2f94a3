"""Leaving out the slips that one question's numbers cannot tell apart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from study.exercises.drawing import Rng, shuffled
from study.exercises.model import Numbers
from study.marking.number_parts import slips_stand_apart
from study.marking.parts import NumberPart


def sifted(part: NumberPart) -> NumberPart:
    """The part without any slip that falls on its answer or on an earlier slip."""
    kept: dict[str, float] = {}
    for slip, value in part.slips.items():
        if np.isfinite(value) and slips_stand_apart(replace(part, slips=kept | {slip: value})):
            kept[slip] = value
    return replace(part, slips=kept)


def other_than(answer: str, slips: Mapping[str, str]) -> dict[str, str]:
    """The slips that are neither the answer nor the same as an earlier one."""
    kept: dict[str, str] = {}
    for slip, text in slips.items():
        if text != answer and text not in kept.values():
            kept[slip] = text
    return kept


def draw_order(rng: Rng) -> int:
    return int(rng.integers(1000))


def in_order(numbers: Numbers, options: Sequence[str]) -> list[str]:
    """The options, shuffled in the way that the question's "order" fixes."""
    return shuffled(np.random.default_rng(numbers["order"]), options)
