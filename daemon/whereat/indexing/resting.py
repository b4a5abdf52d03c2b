"""Gives memory back while nobody asks: what the next query can make again in a moment."""

import ctypes
import gc
import time

import apsw

from whereat import settings
from whereat.analysis import terms
from whereat.indexing.library import Library
from whereat.logs import tolerating
from whereat.store import memo


def give_back_memory(library: Library) -> None:
    """A rest is as long as an idle worker is kept for."""
    since = time.monotonic() - settings.load_or_default().worker_idle_seconds
    repositories = list(library.repositories.values())
    is_answering = any(root.users for root in list(library.roots.values()))
    if not (is_answering or any(each.busy or each.last_queried > since for each in repositories)):
        library.engines.model.unload_unless_used(since)
        # Once for each rest, as a full collection takes a tenth of a second.
        if memo.clear_spare():
            terms.forget()
            gc.collect()
        for repository in repositories:
            with tolerating(apsw.ConnectionClosedError):
                repository.store.free_caches()
    # glibc keeps what is freed below the top of its heap, such as what indexing leaves behind.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
