"""How central each file is: PageRank over the dependencies between files.

Each file passes most of its rank on to the files that it imports, in equal shares, and the rest to all code
alike. That is repeated until the ranks stop moving. A save that changes no edge keeps the earlier ranks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whereat.graph.file_graph import SOURCE, TARGET, Check, FileGraph, file_graph
from whereat.store.arrays import Ints, Mask
from whereat.store.view import View

Ranks = NDArray[np.float64]

_DAMPING = 0.85
_TOLERANCE = 1e-6


class _Ranked(NamedTuple):
    graph: FileGraph
    ranks: Ranks


def importance(view: View, check: Check = lambda: None) -> Ranks:
    """A score for each file slot. Those of code add up to 1, and other files have 0."""
    return view.carried(_ranked, check=check).ranks


def _ranked(view: View, earlier: _Ranked | None, check: Check) -> _Ranked:
    graph = file_graph(view, check)
    if earlier and _same_shape(earlier.graph, graph):
        return _Ranked(graph, earlier.ranks)
    sources, targets = (graph.edges[:, column].astype(np.intp) for column in (SOURCE, TARGET))
    return _Ranked(graph, page_rank(sources, targets, graph.code))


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


def _same_shape(one: FileGraph, other: FileGraph) -> bool:
    return np.array_equal(one.code, other.code) and all(
        np.array_equal(one.edges[:, column], other.edges[:, column]) for column in (SOURCE, TARGET)
    )
