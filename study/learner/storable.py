"""Text that either database can hold. Every statement's values pass through here."""

import json
import re
from typing import Any

# PostgreSQL refuses NUL, and half of a surrogate pair cannot be written as UTF-8 at all.
_REFUSED = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    """A statement's parameters, with U+FFFD for each character that would be refused."""
    if isinstance(value, str):
        return value if value.isprintable() else _REFUSED.sub("\ufffd", value)
    if isinstance(value, tuple):
        return tuple([storable(item) for item in value])
    if isinstance(value, dict):
        return {storable(name): storable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    return value


def storable_json(value: object) -> str:
    return json.dumps(storable(value))
