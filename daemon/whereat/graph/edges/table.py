"""The results that hold for one view, and how they are carried over to another.

The outlines of each changed file, before and after, give the parts that differ. A result that read none of
them still holds, provided that each import that it followed leads where it did.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.graph import imports
from whereat.graph.edges import records
from whereat.graph.edges.ids import ReadKey, read_key
from whereat.graph.edges.outlines import EVERYTHING, bindings_part, outline
from whereat.graph.edges.records import CLASS, GROUPING, ClassKind, FileEdges, NameEdges, rows_of
from whereat.graph.imports.name_index import name_index
from whereat.store.arrays import Ints, Mask
from whereat.store.edge_file import Blob
from whereat.store.freezing import FrozenDict, SelfFreezing
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.view import About, View

Result = TypeVar("Result", FileEdges, NameEdges)

# Comparing a file part by part takes about 10 ms. Past this many, few results would survive it anyway.
MOST_FILES_IN_DETAIL = 64


@dataclass(frozen=True, eq=False)
class EdgeTable(SelfFreezing):
    """It is complete when every file of code has a result and no name is `unmatched`."""

    paths: Sequence[str]
    analyses: Ints  # As in `View.contents`.
    files: Mapping[str, FileEdges] = field(default_factory=FrozenDict)
    names: Mapping[str, NameEdges] = field(default_factory=FrozenDict)
    unmatched: frozenset[str] = frozenset()
    # The resolvers, and what they read. While these stay the same, so does where each import leads.
    import_inputs: object = None

    @classmethod
    def empty(cls, view: View) -> "EdgeTable":
        return cls(view.paths.names, view.contents.analyses)

    def unresolved(self, view: View) -> list[int]:
        """The files of code that have no result, in the view that this table is for."""
        code = np.flatnonzero(view.in_language(*LANGUAGES) & view.present).tolist()
        return [] if len(code) == len(self.files) else [f for f in code if view.path(f) not in self.files]

    def is_complete(self, view: View) -> bool:
        return not self.unmatched and not self.unresolved(view)

    def with_files(self, files: Mapping[str, FileEdges]) -> "EdgeTable":
        unmatched = {name for each in files.values() for name in self._not_matched(each)}
        return replace(self, files=FrozenDict({**self.files, **files}), unmatched=self.unmatched | unmatched)

    def _not_matched(self, edges: FileEdges) -> Iterator[str]:
        record = edges.unpacked()
        names, classes = record.names.split("\0"), rows_of(record.classes, CLASS)
        for each, number, _, _ in classes[classes["kind"] != ClassKind.SYMBOL].tolist():
            matched = self.names.get(names[number])
            if not (matched and each in rows_of(matched.groups, GROUPING)["class"]):
                yield names[number]

    def with_names(self, names: Mapping[str, NameEdges | None]) -> "EdgeTable":
        """None is for a name that needs no result."""
        kept = FrozenDict((name, each) for name, each in {**self.names, **names}.items() if each)
        return replace(self, names=kept, unmatched=self.unmatched - names.keys())

    def changed_paths(self, view: View) -> list[str]:
        now = view.contents.analyses
        if self.paths is view.paths.names or self.paths == view.paths.names:
            return [self.paths[file] for file in np.flatnonzero(now != self.analyses).tolist()]
        before = zip(self.paths, self.analyses.tolist(), strict=True)
        differing = set(before) ^ set(zip(view.paths.names, now.tolist(), strict=True))
        return sorted({path for path, _ in differing})

    def carried_to(self, view: View) -> "EdgeTable":
        """This table must be of saved files, in the view's store."""
        if not (changed := self.changed_paths(view)):
            return self if self.paths is view.paths.names else replace(self, paths=view.paths.names)
        if not self.files or (old := self._view_of(changed, view)) is None:
            return EdgeTable.empty(view)
        keys, defined = _differences(old, view, changed)
        files = _untouched(self.files, keys, set(changed))
        names = _untouched(self.names, keys, ())
        inputs = _import_inputs(view)
        if inputs != self.import_inputs or any(
            (old.file(p) is None) != (view.file(p) is None) for p in changed
        ):
            checker = _ImportChecker(view)
            files, names = checker.holding(files), checker.holding(names)
        unmatched = self.unmatched | defined | (self.names.keys() - names.keys())
        return EdgeTable(view.paths.names, view.contents.analyses, files, names, unmatched, inputs)

    def _view_of(self, paths: Collection[str], view: View) -> View | None:
        """Some files as they were. None if the store has collected one since."""
        before, table = dict(zip(self.paths, self.analyses.tolist(), strict=True)), PathTable(paths)
        layer = Layer(view.layers[0].store, np.array([before.get(path, 0) for path in table.names], np.int32))
        rows, catalog = layer.analyses[layer.analyses > 0], layer.catalog
        if rows.max(initial=0) > catalog.newest or not catalog.retired.isdisjoint(rows.tolist()):
            return None
        return View(About(root=""), table, [layer]) if catalog.analyses["content"][rows].all() else None


def _differences(old: View, new: View, paths: Sequence[str]) -> tuple[set[ReadKey], set[str]]:
    """The parts that differ, and the names whose symbols do."""
    keys, defined = {read_key("", EVERYTHING)}, set()
    in_detail = len(paths) <= MOST_FILES_IN_DETAIL
    for path in paths:
        sides = [(view, file) for view in (old, new) if (file := view.file(path)) is not None]
        both = [outline(view, file, in_detail and len(sides) == 2) for view, file in sides]
        one, other = (*both, FrozenDict(), FrozenDict())[:2]
        differing = {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}
        names = {each.name for view, file in sides for each in view.symbols(file) if each.kind != "heading"}
        defined |= {name for name in names if read_key("", bindings_part(name)) in differing}
        keys |= differing
    return keys, defined


def _untouched(
    results: Mapping[str, Result], keys: Iterable[ReadKey], dropped: Collection[str]
) -> Mapping[str, Result]:
    reads = [each.reads for each in results.values()]
    ends = np.cumsum(np.fromiter(map(len, reads), np.int64, len(reads))) // np.uint32().itemsize
    touching = np.flatnonzero(among(rows_of(reads, np.uint32), np.fromiter(keys, np.uint32)))
    touched = set(ends.searchsorted(touching, "right").tolist())
    return FrozenDict(
        pair for n, pair in enumerate(results.items()) if n not in touched and pair[0] not in dropped
    )


def among(digests: NDArray[Any], wanted: NDArray[Any]) -> Mask:
    """As `np.isin`, and many times quicker for digests: their low bits rule nearly all of them out."""
    low_bits = np.zeros(1 << 16, np.bool_)
    low_bits[wanted.astype(np.uint16)] = True
    found: Mask = low_bits[digests.astype(np.uint16)]
    found[found] = np.isin(digests[found], wanted)
    return found


def _import_inputs(view: View) -> object:
    resolvers = [imports.resolver_for(view, name) for name in sorted(view.languages()) if name in LANGUAGES]
    return [(each, *(name_index(view, each.family, read) for read in each.reads)) for each in resolvers]


class _ImportChecker:
    def __init__(self, view: View) -> None:
        self._view = view
        self._leads_to: dict[tuple[bytes, Import], bytes | None] = {}

    def holding(self, results: Mapping[str, Result]) -> Mapping[str, Result]:
        return FrozenDict(pair for pair in results.items() if self._holds(pair[1].lookups))

    def _holds(self, lookups: Blob) -> bool:
        for importer, statement, paths in records.unpack_lookups(lookups):
            if (importer, statement) not in self._leads_to:
                self._leads_to[importer, statement] = self._resolved(os.fsdecode(importer), statement)
            if self._leads_to[importer, statement] != paths:
                return False
        return True

    def _resolved(self, importer: str, statement: Import) -> bytes | None:
        view = self._view
        if (file := view.file(importer)) is None:
            return None
        return os.fsencode("\0".join(map(view.path, imports.resolve(view, file, statement))))
