"""The files of a view that come from one content store.

A store finds rows by analysis id, for all branches. A layer has each file's analysis, and inverts that on
first use, so that rows become files of this view and those of other branches drop out. Files with the same
text share an analysis, and are kept in a sorted list beside the inverse.
"""

import threading
import weakref

import numpy as np

from whereat.store.arrays import Ints, runs
from whereat.store.content import ContentStore
from whereat.store.freezing import frozen
from whereat.store.memo import derived_property

_ABSENT, _SHARED = -1, -2
_FEW = 4

_live: "weakref.WeakSet[Layer]" = weakref.WeakSet()
_live_lock = threading.Lock()


class Layer:
    def __init__(self, store: ContentStore, analyses: Ints) -> None:
        """`analyses` has an id for each slot of the view's paths, or 0 where this store gives none."""
        self.store = store
        self.reader = store.reader
        # Held, since collection replaces the store's catalog and moves its chunks.
        self.catalog = store.catalog
        self.analyses = frozen(analyses)
        with _live_lock:
            _live.add(self)

    @derived_property
    def _file_of(self) -> Ints:
        """By analysis: its one file here, `_ABSENT` or `_SHARED`. The last is absent."""
        files = np.full(int(self.analyses.max(initial=0)) + 2, _ABSENT, np.int32)
        slots = np.arange(len(self.analyses), dtype=np.int32)
        files[self.analyses] = slots
        files[self.analyses[files.take(self.analyses) != slots]] = _SHARED
        files[0] = _ABSENT
        return files

    @derived_property
    def _shared(self) -> tuple[Ints, Ints]:
        """The analyses of the files that share one, in order, and those files."""
        files = np.flatnonzero(self._file_of.take(self.analyses) == _SHARED)
        files = files[np.argsort(self.analyses[files], kind="stable")]
        return self.analyses[files].astype(np.int64), files

    def spread(self, analyses: Ints) -> tuple[Ints, Ints]:
        """For each file here that has one of `analyses`, in no order: that one's place, and the file."""
        # The first answer after a save seldom needs more, and the table would take longer to make.
        if len(analyses) <= _FEW and "_file_of" not in self.__dict__:
            return np.divmod(
                np.flatnonzero(self.analyses == analyses[:, None].astype(np.int32)), len(self.analyses)
            )
        files = self._file_of.take(analyses, mode="clip")
        which, shared = (files >= 0).nonzero()[0], (files == _SHARED).nonzero()[0]
        if not len(shared):
            return which, files.take(which)
        in_order, their_files = self._shared
        first = in_order.searchsorted(analyses[shared])
        copies = in_order.searchsorted(analyses[shared], "right") - first
        return (
            np.concatenate([which, shared.repeat(copies)]),
            np.concatenate([files.take(which), their_files[runs(first, copies)]]),
        )


def live_analyses(store: ContentStore) -> set[int]:
    """What the views that are still being read name, which collection must spare."""
    with _live_lock:
        layers = [layer for layer in _live if layer.store is store]
    return set().union(*(layer.analyses.tolist() for layer in layers))
