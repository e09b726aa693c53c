"""Keep what was lately loaded, within a budget of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """For values that never change, so that an entry cannot go stale."""

    def __init__(self, budget: int, size_of: Callable[[T], int]) -> None:
        self._budget, self._size_of = budget, size_of
        self._entries: OrderedDict[str, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str, load: Callable[[], T]) -> T:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = load()  # outside the lock: one slow load must not hold up other keys
        if (size := self._size_of(value)) <= self._budget:
            with self._lock:
                self._entries[key] = value, size
                while sum(size for _, size in self._entries.values()) > self._budget:
                    self._entries.popitem(last=False)
        return value
