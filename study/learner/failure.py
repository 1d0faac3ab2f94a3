"""The one error that storage raises when it cannot do its job."""


class StorageError(Exception):
    """Progress cannot be read or written. The message is a sentence for a terminal."""
