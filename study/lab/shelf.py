"""Keeps what was costly to work out, up to a budget of memory."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Kept = TypeVar("Kept")
LEAST_WEIGHT = 1_000_000


class Shelf:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._kept: dict[tuple[Hashable, ...], tuple[Any, int]] = {}  # the latest used is last
        self._lock = threading.Lock()

    def find(self, key: tuple[Hashable, ...]) -> Any:
        """None if it is not kept."""
        with self._lock:
            if found := self._kept.pop(key, None):
                self._kept[key] = found
            return found and found[0]

    def get(
        self,
        key: tuple[Hashable, ...],
        make: Callable[[], Kept],
        weigh: Callable[[Kept], int] | None = None,
    ) -> Kept:
        """What has no `weigh` is small, and no room is made for it."""
        kept: Kept | None = self.find(key)
        if kept is not None:
            return kept
        if weigh:  # first, so that a large fit goes before the next is made
            with self._lock:
                self._shrink()
        made = make()
        with self._lock:
            self._kept[key] = made, max(weigh(made) if weigh else 0, LEAST_WEIGHT)
        return made

    def forget(self, *start: Hashable) -> None:
        """Everything whose key begins so."""
        with self._lock:
            self._kept = {k: v for k, v in self._kept.items() if k[: len(start)] != start}

    def _shrink(self) -> None:
        """Spares the one used last, which is what the next thing is made from."""
        excess = sum(weight for _, weight in self._kept.values()) - self._budget
        for key in list(self._kept)[:-1]:
            if excess > 0:
                excess -= self._kept.pop(key)[1]
