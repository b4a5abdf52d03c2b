"""What a worker does for the edge tier: resolves files and matches names, in a view of its own."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whereat.graph.edges.matching import match_name
from whereat.graph.edges.records import FileEdges, NameEdges
from whereat.graph.edges.resolving import resolve_file
from whereat.graph.edges.table_file import rules_digest
from whereat.protocol.errors import WhereatError
from whereat.store.content import ContentStore
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.view import About, View


class Snapshot(NamedTuple):
    """A view of saved files, as it is sent to a worker."""

    store_path: str
    store_identity: str
    rules: bytes
    paths: tuple[str, ...]
    analyses: bytes

    @classmethod
    def of(cls, view: View) -> "Snapshot":
        store, analyses = view.layers[0].store, view.layers[0].analyses.astype(np.int32).tobytes()
        return cls(store.path, store.identity, rules_digest(), view.paths.names, analyses)


def resolve(snapshot: Snapshot, files: Sequence[int]) -> dict[str, FileEdges]:
    view = _view(snapshot)
    return {view.path(file): resolve_file(view, file) for file in files}


def match(
    snapshot: Snapshot, files: Mapping[str, FileEdges], names: Mapping[str, NameEdges | None]
) -> dict[str, NameEdges | None]:
    """`names` has the result of each that still holds for some of its uses."""
    view = _view(snapshot)
    return {name: match_name(view, files, name, earlier) for name, earlier in names.items()}


@functools.lru_cache(maxsize=1)
def _view(snapshot: Snapshot) -> View:
    """Kept with its caches for the next job, which is mostly about the same view."""
    store = ContentStore(snapshot.store_path, read_only=True)
    if (store.identity, rules_digest()) != (snapshot.store_identity, snapshot.rules):
        raise WhereatError("unavailable", "The index or whereat itself was replaced.", "Restart the daemon.")
    layer = Layer(store, np.frombuffer(snapshot.analyses, np.int32))
    return View(About(root=""), PathTable(snapshot.paths), [layer])
