"""A learner's progress: what is stored, and when each card comes back."""

from study.learner.database import Database
from study.learner.failure import StorageError

__all__ = ["Database", "StorageError"]
