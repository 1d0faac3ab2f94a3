"""Numbers as spreadsheets write them: 1,234.5 or 1.234,5 or 1 234, with − ( ) % or a currency."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glm.arrays import Floats, Mask
from study.lab.arrow import Texts, matching, pick, to_numpy

MARKS = (".", ",")
SAMPLE = 1000
SPACE = r" \x{a0}\x{2009}\x{202f}"
CURRENCY = rf"[{SPACE}\x{{200e}}\x{{200f}}]*[₪$€£]?[{SPACE}\x{{200e}}\x{{200f}}]*"


@dataclass(frozen=True)
class Numbers:
    """Some texts, read with one decimal mark."""

    mark: str
    values: Floats  # NaN where a text is not such a number

    @property
    def read(self) -> Mask:
        return np.isfinite(self.values)


def plain_numbers(texts: Texts, wanted: Mask) -> Numbers | None:
    """The quick way, for the usual column: bare numbers, all with the same decimal mark."""
    bare, values = pick(texts, np.flatnonzero(wanted)), np.full(len(texts), np.nan)
    mark = "," if matching(bare[:SAMPLE], ".*,.*").any() else "."
    if mark == ",":
        bare = pc.replace_substring(pc.replace_substring(bare, ".", "?"), ",", ".")
    try:
        bare[:SAMPLE].cast(pa.float64())  # a cast that fails is slow, so fail on a few
        values[wanted] = to_numpy(bare.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    return Numbers(mark, values) if np.isfinite(values[wanted]).all() else None


def may_be_thousands(texts: Texts, plain: Numbers) -> bool:
    """Whether some numbers have a mark, and all of those are like 1.234."""
    shape = r"[-+]?(\d+|[1-9]\d{0,2}[.,]\d{3})"
    some = matching(texts[:SAMPLE], shape)[plain.read[:SAMPLE]]
    if not (some.all() and matching(texts, ".*[.,].*").any()):
        return False
    return bool(matching(texts, shape)[plain.read].all())


def read_numbers(texts: Texts, wanted: Mask, mark: str) -> Numbers:
    other = "," if mark == "." else "."
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}'’{SPACE}]\d{{3}})+"
    digits = rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    amount = f"{CURRENCY}{digits}{CURRENCY}%?"
    places = np.flatnonzero(wanted & matching(texts, rf"'?{CURRENCY}[-+−–]?{amount}|\({amount}\)"))
    found = pick(texts, places)
    signed = pc.replace_substring_regex(found, "[−–(]", "-")
    bare = pc.replace_substring_regex(signed, rf"[^-\deE{mark}]", "")
    values = np.full(len(texts), np.nan)
    values[places] = to_numpy(pc.replace_substring(bare, mark, ".").cast(pa.float64()))
    values[places[matching(found, ".*%")]] /= 100
    return Numbers(mark, np.where(np.isfinite(values), values, np.nan))
