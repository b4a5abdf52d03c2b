"""Joins a complete table's uses with their edges, into the arrays that a walk reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whereat.graph import traits
from whereat.graph.edges.records import CLASS, EDGE, GROUPING, USE, UseFlag, rows_of
from whereat.graph.edges.table import EdgeTable
from whereat.graph.names.model import Certainty
from whereat.graph.walk import CERTAINTY, COLUMN, END, FILE, LINE, RELATION, START, Numbering, as_steps
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.view import View

Digests = NDArray[np.uint64]


class Joined(NamedTuple):
    steps: Ints  # From each symbol to its users, by symbol and then by place.
    first_step: Ints  # By node.
    traits: Ints
    has_untyped_uses: Mask
    descriptors: list[str]  # By file, joined by NULs.


class _Edges(NamedTuple):
    classes: Digests
    nodes: Ints
    certainties: Ints


def joined(view: View, table: EdgeTable) -> Joined:
    numbering = view.cached(Numbering)
    files = np.array(sorted(view.paths.slots[path] for path in table.files), np.int32)
    records = [table.files[view.path(file)].unpacked() for file in files.tolist()]
    first_nodes, symbol_counts = numbering.of_file[files], view.table["symbols"][files]
    nodes = runs(first_nodes + 1, symbol_counts)
    symbols = _Index(rows_of([each.symbol_ids for each in records], "<u8"), nodes)
    edges = _edges(table, rows_of([each.edges for each in records], EDGE), symbols)

    uses = rows_of([each.uses for each in records], USE)
    use_counts = np.array([len(each.uses) // USE.itemsize for each in records], np.intp)
    class_counts = np.array([len(each.classes) // CLASS.itemsize for each in records], np.intp)
    use_class = uses["class"] + (np.cumsum(class_counts) - class_counts).repeat(use_counts)
    first_edge, edge_counts = _ranges(edges.classes, rows_of([each.classes for each in records], CLASS)["id"])
    counts = np.where(uses["flags"] & UseFlag.NO_STEP.value, 0, edge_counts[use_class])
    use, edge = np.arange(len(uses)).repeat(counts), runs(first_edge[use_class], counts)
    file = files.repeat(use_counts)[use]
    # An offset in all the files end to end puts the uses in the order of their places.
    sizes = view.table["size"].astype(np.int64) + 1
    order = np.argsort(
        edges.nodes[edge] * sizes.sum() + (np.cumsum(sizes) - sizes)[file] + uses["start"][use]
    )
    use, edge, file = use[order], edge[order], file[order]
    steps = np.empty((len(use), as_steps().shape[1]), np.int32)
    steps[:, START], steps[:, CERTAINTY] = edges.nodes[edge], edges.certainties[edge]
    steps[:, FILE], steps[:, END] = file, numbering.of_file[file] + uses["owner"][use] + 1
    for column, field in ((RELATION, "role"), (LINE, "line"), (COLUMN, "column")):
        steps[:, column] = uses[field][use]

    all_traits = np.zeros((numbering.count, len(traits.TRAITS.names or ())), np.int32)
    all_traits[:, 0] = numbering.of_file[:-1].repeat(np.diff(numbering.of_file))
    own_traits = rows_of([each.traits for each in records], traits.TRAITS)
    all_traits[nodes] = traits.numbered(own_traits, first_nodes.repeat(symbol_counts))
    has_untyped_uses = np.zeros(numbering.count, np.bool_)
    has_untyped_uses[symbols.find(rows_of([each.untyped for each in table.names.values()], "<u8"))] = True
    descriptors = [""] * len(view.paths)
    for slot, record in zip(files.tolist(), records, strict=True):
        descriptors[slot] = record.descriptors
    first_step = np.concatenate([[0], np.cumsum(np.bincount(steps[:, START], minlength=numbering.count))])
    return Joined(steps, first_step, all_traits, has_untyped_uses, descriptors)


class _Index:
    """The node of each symbol's id."""

    def __init__(self, symbol_ids: Digests, nodes: Ints) -> None:
        order = np.argsort(symbol_ids)
        self._ids, self._nodes = symbol_ids[order], nodes[order]

    def find(self, symbol_ids: Digests) -> Ints:
        """An edge is dropped with any symbol that it leads to, so all are there."""
        return self._nodes[self._ids.searchsorted(symbol_ids)]


def _edges(table: EdgeTable, direct: NDArray[np.void], symbols: _Index) -> _Edges:
    """Each edge once, in the order of the classes' ids. The files have the same ones many times."""
    groups = rows_of([each.groups for each in table.names.values()], GROUPING)
    matched = rows_of([each.edges for each in table.names.values()], EDGE)
    matched = matched[matched["certainty"] >= Certainty.LIKELY]
    matched = matched[np.argsort(matched["class"])]
    first, counts = _ranges(matched["class"], groups["group"])
    spread = matched[runs(first, counts)]
    spread["class"] = groups["class"].repeat(counts)
    edges = np.concatenate([direct, spread])
    once = np.unique(edges["class"] ^ edges["symbol"], return_index=True)[1]
    order = once[np.argsort(edges["class"][once])]
    return _Edges(edges["class"][order], symbols.find(edges["symbol"][order]), edges["certainty"][order])


def _ranges(in_order: Digests, wanted: Digests) -> tuple[Ints, Ints]:
    """Where each wanted value starts among some in order, and how often it is there."""
    order = np.argsort(wanted)
    first, counts = np.empty((2, len(wanted)), np.intp)
    # A search for values in order stays in the processor's cache.
    in_order, ordered = np.ascontiguousarray(in_order), wanted[order]
    first[order] = in_order.searchsorted(ordered)
    counts[order] = in_order.searchsorted(ordered, "right") - first[order]
    return first, counts
