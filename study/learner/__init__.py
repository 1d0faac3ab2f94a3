"""A learner's progress: what is stored, and when each card comes back."""

from study.learner.database import Database, StorageError

__all__ = ["Database", "StorageError"]
