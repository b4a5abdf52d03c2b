"""Which files depend on which.

A file's edges follow from its own text, its language's resolver, and the names that the other files of its
family declare. So the edges of an earlier view are kept for each file for which all three are the same, and
after most saves only the saved file is resolved again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.graph.imports import resolver_for
from whereat.graph.imports.needs import indexes_read, needs
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.memo import derived_property
from whereat.store.view import Contents, View

Check = Callable[[], None]

_FILES_AT_ONCE = 500


class Edge(NamedTuple):
    """`source` depends on `target`, as shown at a place in `source`."""

    source: int
    target: int
    line: int
    column: int
    is_implied: int


# The columns of a table of edges.
SOURCE, TARGET, IS_IMPLIED = map(Edge._fields.index, ("source", "target", "is_implied"))


@dataclass(frozen=True, eq=False)
class FileGraph:
    """`edges` has a row for each `Edge`, sorted by source. `code` marks the files that can have edges."""

    edges: Ints
    code: Mask

    def imports(self, file: int) -> list[Edge]:
        return _rows_with(self.edges, SOURCE, file)

    def importers(self, file: int) -> list[Edge]:
        return _rows_with(self._by_target, TARGET, file)

    def edges_with(self, column: int, files: Ints) -> Ints:
        """The rows that have one of some files as their `SOURCE` or `TARGET`, in the order of those files."""
        edges = self.edges if column == SOURCE else self._by_target
        first, last = (edges[:, column].copy().searchsorted(files + step) for step in (0, 1))
        return edges.take(runs(first, last - first), axis=0)

    @derived_property
    def importer_counts(self) -> Ints:
        return np.bincount(self.edges[:, TARGET], minlength=len(self.code))

    @derived_property
    def _by_target(self) -> Ints:
        return self.edges[np.argsort(self.edges[:, TARGET], kind="stable")]


class _Built(NamedTuple):
    """A view's graph, with all that it was made from."""

    graph: FileGraph
    edges: Ints  # Those to pending files too.
    contents: Contents
    inputs: Mapping[str, tuple[object, ...]]  # By language: its resolver, and the indexes that were read.


def file_graph(view: View, check: Check = lambda: None) -> FileGraph:
    return view.carried(_build, check=check).graph


def _build(view: View, earlier: _Built | None, check: Check) -> _Built:
    resolvers = {name: resolver_for(view, name) for name in view.languages() if name in LANGUAGES}
    inputs = {name: (resolver, *indexes_read(view, resolver, name)) for name, resolver in resolvers.items()}
    parts, stale = [np.zeros((0, len(Edge._fields)), np.int32)], view.in_language(*resolvers) & view.present
    if earlier:
        unchanged = [name for name in inputs if inputs[name] == earlier.inputs.get(name)]
        kept = view.in_language(*unchanged) & ~view.changed_since(earlier.contents)
        parts.append(earlier.edges[kept[earlier.edges[:, SOURCE]]])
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
    edges = edges[np.argsort(edges[:, SOURCE], kind="stable")]
    graph = FileGraph(edges[view.present[edges[:, TARGET]]], view.in_language(*LANGUAGES))
    return _Built(graph, edges, view.contents, inputs)


def _rows_with(edges: Ints, column: int, file: int) -> list[Edge]:
    keys = edges[:, column]
    return list(map(Edge._make, edges[bisect_left(keys, file) : bisect_right(keys, file)].tolist()))
