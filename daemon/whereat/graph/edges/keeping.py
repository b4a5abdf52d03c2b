"""Keeps the latest table of each worktree, and gives a request the one for its view.

A table is carried over from the latest one in memory, or else from the one on disk. Any will do, since it
only saves work. The table of a view with buffers, or with pending files, is kept by that view alone.
"""

from collections.abc import Callable

from whereat.analysis.languages import LANGUAGES
from whereat.graph.edges import table_file
from whereat.graph.edges.matching import match_name
from whereat.graph.edges.records import NameEdges
from whereat.graph.edges.resolving import resolve_file
from whereat.graph.edges.table import MOST_FILES_IN_DETAIL, EdgeTable
from whereat.store.memo import Memo
from whereat.store.view import View

# Several seconds of resolving, which a request does itself sooner than wait for a worker.
_MOST_BYTES_IN_A_REQUEST = 1_200_000
_MOST_NAMES_IN_A_REQUEST = 5_000
_TABLE = "table"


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
    if not kept and (loaded := table_file.read(store)):
        return store.carried.publish(_place(view, True), loaded)
    return kept[0] if kept else None


def save(view: View, table: EdgeTable) -> EdgeTable:
    """Write a table of saved files, and keep in its place one that leaves its blobs on the disk."""
    return publish(view, table_file.write(view.layers[0].store, table) or table)
