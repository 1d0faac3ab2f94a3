"""The schema, a file per subject. Any change here needs a migration in migrations/versions."""

from importlib import import_module
from pkgutil import iter_modules

from study.learner.tables.base import metadata

for subject in iter_modules(__path__):  # importing a file adds its tables to the metadata
    import_module(f"{__name__}.{subject.name}")

__all__ = ["metadata"]
