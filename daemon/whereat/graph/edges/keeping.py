"""Keeps the latest table of each worktree, and gives a request the one for its view.

A table is carried over from the latest one in memory, or else from the one on disk. Any will do, since it
only saves work. The table of a view with buffers, or with pending files, is kept by that view alone.
"""

import functools
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from whereat.analysis import digests
from whereat.analysis.languages import LANGUAGES
from whereat.graph.edges.matching import match_name
from whereat.graph.edges.records import FileEdges, NameEdges, rows_of
from whereat.graph.edges.resolving import resolve_file
from whereat.graph.edges.table import MOST_FILES_IN_DETAIL, EdgeTable
from whereat.store import edge_file
from whereat.store.freezing import FrozenDict
from whereat.store.memo import Memo
from whereat.store.view import View

# About three seconds of resolving, which a request does itself sooner than wait for a worker.
_MOST_BYTES_IN_A_REQUEST = 1_200_000
_MOST_NAMES_IN_A_REQUEST = 5_000
_TABLE = "table"


class _Stored(msgspec.Struct, array_like=True):
    """Paths are bytes, as one may not be UTF-8."""

    paths: bytes
    analyses: bytes
    files: dict[bytes, FileEdges]
    names: dict[str, NameEdges]
    unmatched: frozenset[str]


def table_of(view: View) -> EdgeTable:
    """All that is known to hold for a view, which may be nothing."""
    view = view.whole
    table: EdgeTable | None = view.cached(_own).peek(_TABLE)
    if table is None:
        latest = _latest(view)
        table = publish(view, latest.carried_to(view) if latest else EdgeTable.empty(view))
    return table


def table_at_hand(view: View) -> EdgeTable | None:
    """As `table_of`, but None after a change so large, such as a switch, that carrying would take long."""
    view = view.whole
    if view.cached(_own).peek(_TABLE) is None:
        latest = _latest(view)
        if latest is None or len(latest.changed_paths(view)) > MOST_FILES_IN_DETAIL:
            return None
    return table_of(view)


def complete_table(view: View, check: Callable[[], None]) -> EdgeTable | None:
    """Resolves what is missing. None if that is too much for a request."""
    if not is_within_budget(view):
        return None
    table = table_of(view)
    files = table.unresolved(view)
    if not (files or table.unmatched):
        return table
    if view.table["size"][files].sum() > _MOST_BYTES_IN_A_REQUEST:
        return None
    if not files and len(table.unmatched) > _MOST_NAMES_IN_A_REQUEST:
        return None
    resolved = {}
    for file in files:
        check()
        resolved[view.path(file)] = resolve_file(view, file)
    table = publish(view, table.with_files(resolved))
    matched: dict[str, NameEdges | None] = {}
    for name in table.unmatched:
        check()
        matched[name] = match_name(view, table.files, name, table.names.get(name))
    return publish(view, table.with_names(matched))


def is_within_budget(view: View) -> bool:
    """Whether the view has little enough code for all of it to be resolved."""
    budget = view.about.edge_budget
    return bool(budget) and view.whole.cached(_bytes_of_code) <= budget


def _bytes_of_code(view: View) -> int:
    return int(view.table["size"][view.in_language(*LANGUAGES)].sum())


def publish(view: View, table: EdgeTable) -> EdgeTable:
    view.whole.cached(_own).publish(_TABLE, table)
    if len(view.layers) == 1 and not view.about.pending_files and table.files:
        view.layers[0].store.carried.publish(_place(view, view.about.working_tree), table)
    return table


def _own(view: View) -> Memo:
    return Memo()


def _place(view: View, of_worktree: bool) -> object:
    """All the branches that a root is asked about share one place."""
    return _TABLE, view.about.root, of_worktree


def _latest(view: View) -> EdgeTable | None:
    store = view.layers[0].store
    kept: list[EdgeTable] = [
        table for place in (True, False) if (table := store.carried.peek(_place(view, place)))
    ]
    if len(kept) > 1:
        return min(kept, key=lambda table: len(table.changed_paths(view)))
    return kept[0] if kept else _loaded(view)


def save(view: View, table: EdgeTable) -> None:
    """The table must be of saved files."""
    files = {os.fsencode(path): each for path, each in table.files.items()}
    paths, analyses = os.fsencode("\0".join(table.paths)), table.analyses.astype("<i4").tobytes()
    stored = _Stored(paths, analyses, files, dict(table.names), table.unmatched)
    edge_file.write(view.layers[0].store, rules_digest(), msgspec.msgpack.encode(stored))


def _loaded(view: View) -> EdgeTable | None:
    if not (packed := edge_file.read(view.layers[0].store, rules_digest())):
        return None
    stored = msgspec.msgpack.decode(packed, type=_Stored)
    files = FrozenDict((os.fsdecode(path), each) for path, each in stored.files.items())
    paths, analyses = tuple(os.fsdecode(stored.paths).split("\0")), rows_of(stored.analyses, np.dtype("<i4"))
    table = EdgeTable(paths, analyses, files, FrozenDict(stored.names), stored.unmatched)
    return view.layers[0].store.carried.publish(_place(view, True), table)


@functools.cache
def rules_digest() -> bytes:
    """Of the code that resolves, and of the languages, so that stored edges expire when either changes."""
    package = Path(__file__).parents[2]
    sources = sorted([*package.glob("graph/**/*.py"), *package.glob("analysis/*.py")])
    languages = str(sorted(digests.current().items())).encode()
    return hashlib.sha256(b"".join([languages, *map(Path.read_bytes, sources)])).digest()
