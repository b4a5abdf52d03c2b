"""The one way to keep derived state: a value is computed on first use, frozen, and then shared by threads.

The call that asks for a value declares what it is derived from, and so how long it lives:

- by content: `view.derived(file, function)`, for all views that hold the same text;
- by set of paths: `view.paths.cached(function)`, until a file is added or removed;
- by view: `view.cached(function)`, until anything is saved. `view.carried(update)` is the same, but `update`
  is also given an earlier view's value, so that it can redo only what has changed since.

Each is a `Memo`. Two threads may both compute a value, so that neither waits for the other.
"""

import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, Self, TypeVar, overload

from cachetools import LRUCache

from whereat.store.freezing import SelfFreezing, frozen

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# Each filter of a request is one value, and so is each table of a language family.
_VALUES_OF_AN_OWNER = 128


class Memo(SelfFreezing):
    """Frozen values by key. The least recently used go when their weights pass the capacity."""

    def __init__(self, capacity: int = _VALUES_OF_AN_OWNER) -> None:
        self._capacity = capacity
        self._lock = threading.Lock()
        self._values: LRUCache[Hashable, tuple[Any, int]] = LRUCache(capacity, getsizeof=lambda pair: pair[1])

    def get(self, key: Hashable, compute: Callable[[], T], weigh: Callable[[T], int] = lambda _: 1) -> T:
        with self._lock:
            entry = self._values.get(key)
        if entry is None:
            value = compute()
            return self.publish(key, value, weigh(value))
        known: T = entry[0]
        return known

    def get_all(
        self, keys: Iterable[K], compute: Callable[[list[K]], list[T]], weigh: Callable[[T], int]
    ) -> dict[K, T]:
        """As `get`, with one call of `compute` for all the keys that lack a value."""
        wanted = dict.fromkeys(keys)
        with self._lock:
            values = {key: self._values[key][0] for key in wanted if key in self._values}
        if lacking := [key for key in wanted if key not in values]:
            for key, value in zip(lacking, compute(lacking), strict=True):
                values[key] = self.publish(key, value, weigh(value))
        return values

    def peek(self, key: Hashable) -> Any:
        """The value of a key, or None."""
        with self._lock:
            entry = self._values.get(key)
        return entry and entry[0]

    def publish(self, key: Hashable, value: T, weight: int = 1) -> T:
        """Freeze a value, and put it in the place of any other of that key."""
        value = frozen(value)
        with self._lock:
            self._values[key] = value, min(weight, self._capacity)
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()


class SpareMemo(Memo):
    """For many values that each take a moment to compute again. A daemon at rest gives them up."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity)
        with _spare_lock:
            _spare.add(self)

    @property
    def is_empty(self) -> bool:
        return not self._values


_spare: "weakref.WeakSet[SpareMemo]" = weakref.WeakSet()
_spare_lock = threading.Lock()


def clear_spare() -> bool:
    """False if there was nothing to clear."""
    with _spare_lock:
        filled = [memo for memo in _spare if not memo.is_empty]
    for memo in filled:
        memo.clear()
    return bool(filled)


class Lifetime(SelfFreezing):
    """Something immutable, which keeps the values that are derived from it for as long as it lives."""

    def __init__(self) -> None:
        self._memo = Memo()

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(self, *arguments)`, computed once."""
        return self._memo.get((function, arguments), lambda: function(self, *arguments))

    def cached_while(self, stamp: object, function: Callable[..., T], *arguments: Hashable) -> T:
        """As `cached`, for a value that also depends on something that changes, of which `stamp` tells."""
        key = function, arguments
        entry: tuple[object, T] | None = self._memo.peek(key)
        if entry is None or entry[0] != stamp:
            entry = self._memo.publish(key, (stamp, frozen(function(self, *arguments))))
        return entry[1]


class derived_property(Generic[T]):
    """As `functools.cached_property`, but the value is frozen, and no lock is held while it is computed."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...

    @overload
    def __get__(self, owner: object, kind: type) -> T: ...

    def __get__(self, owner: object, kind: type) -> Self | T:
        if owner is None:
            return self
        value: T = owner.__dict__.setdefault(self._compute.__name__, frozen(self._compute(owner)))
        return value
