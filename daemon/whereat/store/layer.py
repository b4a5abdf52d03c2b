"""The files of a view that come from one content store."""

import threading
import weakref
from functools import cached_property

import numpy as np

from whereat.store.arrays import Ints, runs
from whereat.store.content import ContentStore

_live: "weakref.WeakSet[Layer]" = weakref.WeakSet()
_live_lock = threading.Lock()


class Layer:
    def __init__(self, store: ContentStore, analyses: Ints) -> None:
        """`analyses` has an id for each slot of the view's paths, or 0 where this store gives none."""
        self.store = store
        self.reader = store.reader
        # Held, since collection replaces the store's catalog and moves its chunks.
        self.catalog = store.catalog
        self.analyses = analyses
        with _live_lock:
            _live.add(self)

    @cached_property
    def _copies(self) -> tuple[Ints, Ints, Ints]:
        counts = np.bincount(self.analyses, minlength=int(self.analyses.max(initial=0)) + 2)
        return np.argsort(self.analyses, kind="stable"), np.cumsum(counts) - counts, counts

    def spread(self, analyses: Ints) -> tuple[Ints, Ints]:
        """Each file here that has one of `analyses`: the analysis's place in that array, and the file."""
        by_analysis, first, counts = self._copies
        known = np.minimum(analyses, len(counts) - 1)
        copies = counts[known]
        return np.repeat(np.arange(len(known)), copies), by_analysis[runs(first[known], copies)]


def live_analyses(store: ContentStore) -> set[int]:
    """What the views that are still being read name, which collection must spare."""
    with _live_lock:
        layers = [layer for layer in _live if layer.store is store]
    return set().union(*(layer.analyses.tolist() for layer in layers))
