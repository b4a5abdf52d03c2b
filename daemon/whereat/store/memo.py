"""A cache of computed values that threads share, bounded by the values' weights."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Memo:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._values: LRUCache[Hashable, tuple[Any, int]] = LRUCache(capacity, getsizeof=lambda pair: pair[1])

    def get(self, key: Hashable, compute: Callable[[], T], weigh: Callable[[T], int] = lambda _: 1) -> T:
        """The value of `key`. Two threads may both compute it, so that neither waits for the other."""
        with self._lock:
            found = self._values.get(key)
        if found is None:
            value = compute()
            found = value, min(weigh(value), self._capacity)
            with self._lock:
                self._values[key] = found
        result: T = found[0]
        return result

    def get_all(
        self, keys: Iterable[K], compute: Callable[[list[K]], list[T]], weigh: Callable[[T], int]
    ) -> dict[K, T]:
        """As `get`, with one call of `compute` for all the keys that lack a value."""
        wanted = dict.fromkeys(keys)
        with self._lock:
            found = {key: self._values[key][0] for key in wanted if key in self._values}
        if lacking := [key for key in wanted if key not in found]:
            found.update(zip(lacking, compute(lacking), strict=True))
            with self._lock:
                for key in lacking:
                    self._values[key] = found[key], min(weigh(found[key]), self._capacity)
        return found

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
