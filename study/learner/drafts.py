"""Two tabs may hold the same task. A tab that has fallen behind adds to the draft, never erases."""

import json
from zlib import crc32

from study.learner.attempts import Answers
from study.marking.derivations import LINES


def fingerprint(draft: Answers) -> str:
    """A form carries this for the draft that it last saw."""
    return f"{crc32(json.dumps(draft, sort_keys=True).encode()):08x}"


def merge(stored: Answers, typed: Answers) -> Answers:
    merged = stored | typed
    for box in stored.keys() & typed.keys():
        if box.rpartition(".")[2] == LINES:  # in an exam, after the number of its question
            merged[box] = _merge_lines(stored[box].split("\n"), typed[box].split("\n"))
    return merged


def _merge_lines(stored: list[str], typed: list[str]) -> str:
    """The stored lines, then the typed ones that are new. Of two that begin alike, the longer."""
    lines, known = list(stored), set(stored)
    for place, line in enumerate(typed):
        other = stored[place] if place < len(stored) else ""
        if line in known or other.startswith(line):
            continue
        if other and line.startswith(other):
            lines[place] = line
        else:
            lines.append(line)
    return "\n".join(lines).strip("\n")
