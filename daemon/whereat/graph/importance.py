"""How central each file is: PageRank over the dependencies between files."""

import numpy as np
from numpy.typing import NDArray

from whereat.graph.file_graph import Check, FileGraph, file_graph
from whereat.store.arrays import Ints, Mask
from whereat.store.paths import PathTable
from whereat.store.view import View

Ranks = NDArray[np.float64]

_DAMPING = 0.85
_TOLERANCE = 1e-6


def importance(view: View, check: Check = lambda: None) -> Ranks:
    """A score for each file slot. Those of code add up to 1, and other files have 0."""
    graph = file_graph(view, check)
    latest = view.paths.cached(_latest)
    ranks = next((ranks for earlier, ranks in latest if _same_shape(earlier, graph)), None)
    if ranks is None:
        ranks = page_rank(graph.edges[:, 0].astype(np.intp), graph.edges[:, 1].astype(np.intp), graph.code)
    latest[:] = [(graph, ranks)]
    return ranks


def page_rank(sources: Ints, targets: Ints, nodes: Mask) -> Ranks:
    """A node with no edge out shares its rank among all `nodes`."""
    uniform: Ranks = nodes / max(int(nodes.sum()), 1)
    share = _DAMPING / np.bincount(sources, minlength=len(nodes))[sources]
    ranks, change = uniform, 1.0
    while change > _TOLERANCE:
        passed = np.bincount(targets, ranks[sources] * share, len(nodes))
        earlier, ranks = ranks, passed + (1 - passed.sum()) * uniform
        change = np.abs(ranks - earlier).sum()
    return ranks


def _latest(paths: PathTable) -> list[tuple[FileGraph, Ranks]]:
    return []


def _same_shape(one: FileGraph, other: FileGraph) -> bool:
    return one is other or (
        np.array_equal(one.edges[:, :2], other.edges[:, :2]) and np.array_equal(one.code, other.code)
    )
