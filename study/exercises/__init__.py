"""The generators, a file per topic. Each file lists its own in GENERATORS, by their ids."""

from importlib import import_module
from pkgutil import iter_modules

from study.exercises.model import Generator, Numbers, Question

GENERATORS: dict[str, Generator] = {
    exercise_id: generator
    for topic in iter_modules(__path__)
    for exercise_id, generator in getattr(
        import_module(f"{__name__}.{topic.name}"), "GENERATORS", {}
    ).items()
}

__all__ = ["GENERATORS", "Generator", "Numbers", "Question"]
