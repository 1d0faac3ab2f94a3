"""Reads and writes the files that a command is given."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def read_up_to(path: Path, size: int) -> bytes:
    """Or else exit with a sentence."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        sys.exit(f"Cannot read {path} ({error.strerror}).")


def write_whole(path: Path, content: bytes) -> None:
    """Or else exit with a sentence, leaving neither half a file nor a hole where the last was."""
    unfinished = Path(f"{path}.unfinished")
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        sys.exit(f"Cannot write {path} ({error.strerror}).")
