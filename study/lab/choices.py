"""What a learner chooses, which is all that is stored beside a file, and the limits on it."""

from dataclasses import dataclass, field
from math import nan

MAX_BYTES = 100_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_SIZE = 100_000_000  # rows x coefficients

# By Python's name for each.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1255": "Windows-1255",
    "cp1252": "Windows-1252",
}


@dataclass(frozen=True)
class Layout:
    """Where the table is in its file. None leaves a choice to the reader."""

    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class Origin:
    """Where the reader found it."""

    encoding: str | None = None  # None for a workbook
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @property
    def is_code_page(self) -> bool:
        """Whether the encoding is one that a file cannot declare, and so may be wrong."""
        return self.encoding in ("cp1255", "cp1252")


@dataclass(frozen=True)
class Meaning:
    """What the cells stand for."""

    decimal: str | None = None  # "." or ","
    missing: list[str] = field(default_factory=list)  # besides an empty cell and NA
    kinds: dict[str, str] = field(default_factory=dict)  # "number" or "factor", by column
    bases: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Specification:
    """A model, as the arguments of glm.fit."""

    formula: str
    family: str = "gaussian"
    link: str | None = None
    weights: str | None = None
    power: float | None = None
    k: float | None = None
    dispersion: float | None = None


def typed_number(text: str) -> float:
    """NaN for what is not a number, which every check on its range then refuses."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return nan
