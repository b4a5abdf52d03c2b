"""Gathers the stored uses of one name from many files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whereat.graph.edges import ids
from whereat.graph.edges.records import CLASS, EDGE, USE, ClassKind, FileEdges, Rows, rows_of
from whereat.graph.edges.resolving import class_id
from whereat.store.arrays import Ints
from whereat.store.view import Located, View


class UseClass(NamedTuple):
    """With the place of one use, which stands for all."""

    id: int
    kind: ClassKind
    receiver: str
    file: int
    start: int


class Gathered(NamedTuple):
    classes: list[UseClass]
    uses: Rows  # The field `class` is a place in `classes`.
    files: Ints  # Of each use.
    edges: Rows  # Of these classes, and of others.


def gather(view: View, stored: Mapping[str, FileEdges], name: str, files: Iterable[int]) -> Gathered:
    """The smallest file gives each class its example, as that is the quickest to read."""
    classes: list[UseClass] = []
    places: dict[int, int] = {}
    uses: list[bytes] = []
    edges: list[bytes] = []
    runs: list[tuple[int, int, int]] = []  # A class's place, a file, and how many uses.
    for file in sorted(files, key=lambda file: len(stored[view.path(file)].packed)):
        record = stored[view.path(file)].unpacked()
        if (at := f"\0{record.names}\0".find(f"\0{name}\0")) < 0:
            continue
        number, own, rows = (
            record.names.count("\0", 0, at),
            rows_of(record.classes, CLASS),
            rows_of(record.uses, USE),
        )
        first, last = own["name"].searchsorted((number, number + 1)).tolist()
        bounds = rows["class"].searchsorted(np.arange(first, last + 1, dtype=np.int32)).tolist()
        known = len(classes)
        for (each, _, receiver, kind), start, end in zip(
            own[first:last].tolist(), bounds, bounds[1:], strict=False
        ):
            if each not in places:
                places[each] = len(classes)
                written = record.receivers.split("\0", receiver + 1)[receiver]
                classes.append(UseClass(each, kind, written, file, rows["start"].item(start)))
            runs.append((places[each], file, end - start))
        uses.append(record.uses[bounds[0] * USE.itemsize : bounds[-1] * USE.itemsize])
        if len(classes) > known:
            edges.append(record.edges)
    place, in_file, count = np.array(runs, np.int32).reshape(-1, 3).T
    joined = rows_of(uses, USE).copy()
    joined["class"] = place.repeat(count)
    return Gathered(classes, joined, in_file.repeat(count), rows_of(edges, EDGE))


class Grouper:
    """A receiver's name matters only as far as it ends in the name of a type that has the member."""

    def __init__(self, definitions: Sequence[Located]) -> None:
        self._containers = {container_of(each) for each in definitions}

    def types_named(self, receiver: str) -> Iterator[str]:
        for name in map(_folded, receiver.split()):
            yield from (name[start:] for start in range(len(name)) if name[start:] in self._containers)

    def group_of(self, use: UseClass) -> int:
        if not use.receiver:
            return use.id
        return ids.digest(class_id(use.id, use.receiver), *self.types_named(use.receiver))


def container_of(located: Located) -> str:
    return _folded(located.symbol.container.rpartition(".")[2])


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
