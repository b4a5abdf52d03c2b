"""Which files depend on which. After a save, only the saved files are resolved again."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.graph.imports import resolver_for
from whereat.graph.imports.needs import needs
from whereat.graph.imports.resolver import Resolver
from whereat.store.arrays import Ints, Mask
from whereat.store.paths import PathTable
from whereat.store.view import View

Check = Callable[[], None]

_FILES_AT_ONCE = 500


class Edge(NamedTuple):
    """`source` depends on `target`, as shown at a place in `source`."""

    source: int
    target: int
    line: int
    column: int
    is_implied: int


@dataclass(frozen=True, eq=False)
class FileGraph:
    """`edges` has a row for each `Edge`, sorted by source. `code` marks the files that can have edges."""

    edges: Ints
    code: Mask

    def imports(self, file: int) -> list[Edge]:
        return _rows_with(self.edges, 0, file)

    def importers(self, file: int) -> list[Edge]:
        return _rows_with(self._by_target, 1, file)

    @cached_property
    def importer_counts(self) -> Ints:
        return np.bincount(self.edges[:, 1], minlength=len(self.code))

    @cached_property
    def _by_target(self) -> Ints:
        return self.edges[np.argsort(self.edges[:, 1], kind="stable")]


@dataclass(frozen=True)
class _Built:
    """Edges, to pending files too, with all that they were made from."""

    edges: Ints
    stored: tuple[str, Ints]  # The store, and each file's analysis in it; -1 for an unsaved buffer.
    resolvers: dict[str, Resolver]


def file_graph(view: View, check: Check = lambda: None) -> FileGraph:
    view = view.whole
    made = view.cached(_graphs)
    if not made:
        latest = view.paths.cached(_latest)
        built = _build(view, latest[0] if latest else None, check)
        latest[:] = [built]
        made.append(FileGraph(built.edges[view.present[built.edges[:, 1]]], view.in_language(*LANGUAGES)))
    return made[0]


def _graphs(view: View) -> list[FileGraph]:
    return []


def _latest(paths: PathTable) -> list[_Built]:
    return []


def _build(view: View, earlier: _Built | None, check: Check) -> _Built:
    resolvers = {name: resolver_for(view, name) for name in view.languages() if name in LANGUAGES}
    layer = view.layers[0]
    analyses = np.where(view.present & (layer.analyses == 0), -1, layer.analyses)
    parts, stale = [np.zeros((0, len(Edge._fields)), np.int32)], view.in_language(*resolvers) & view.present
    if earlier and earlier.stored[0] == layer.store.identity:
        unchanged = [name for name in resolvers if resolvers[name] is earlier.resolvers.get(name)]
        kept = (analyses == earlier.stored[1]) & (analyses > 0) & view.in_language(*unchanged)
        parts.append(earlier.edges[kept[earlier.edges[:, 0]]])
        stale &= ~kept
    files = np.flatnonzero(stale).tolist()
    for start in range(0, len(files), _FILES_AT_ONCE):
        check()
        batch = files[start : start + _FILES_AT_ONCE]
        imports = view.imports_of(batch)
        rows = [
            (file, *need)
            for file in batch
            for need in needs(view, resolvers[view.language(file)], file, imports.get(file, ()))
        ]
        parts.append(np.array(rows, np.int32).reshape(-1, len(Edge._fields)))
    edges = np.concatenate(parts)
    return _Built(edges[np.argsort(edges[:, 0], kind="stable")], (layer.store.identity, analyses), resolvers)


def _rows_with(edges: Ints, column: int, file: int) -> list[Edge]:
    keys = edges[:, column]
    return list(map(Edge._make, edges[bisect_left(keys, file) : bisect_right(keys, file)].tolist()))
