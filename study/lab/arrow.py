"""Between numpy and Arrow. Arrow's own conversions would import pandas wherever it is installed,
which takes longer than reading a large file."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = Any  # an Arrow array of strings


def to_numpy(array: Any) -> NDArray[Any]:
    return np.from_dlpack(array)


def pick(texts: Texts, positions: NDArray[np.integer]) -> Texts:
    buffer = pa.py_buffer(np.ascontiguousarray(positions, np.int64))
    return texts.take(pa.Array.from_buffers(pa.int64(), len(positions), [None, buffer]))


def matching(texts: Texts, pattern: str) -> NDArray[np.bool_]:
    """Which texts are wholly of a pattern, in RE2's syntax."""
    found = pc.match_substring_regex(texts, f"^(?:{pattern})$")
    return to_numpy(found.cast(pa.uint8())).view(bool)


def literally(text: str) -> str:
    """The pattern of just this text."""
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)
