"""Writes a table to the store's file of edges, and reads it back with its large parts left on the disk."""

import functools
import hashlib
import os
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from whereat.analysis import digests
from whereat.graph.edges.records import FileEdges, NameEdges, rows_of
from whereat.graph.edges.table import EdgeTable
from whereat.store import edge_file
from whereat.store.content import ContentStore
from whereat.store.freezing import FrozenDict


class _Head(msgspec.Struct, array_like=True):
    """Each blob is here as its length. Paths are bytes, as one may not be UTF-8."""

    paths: bytes
    analyses: bytes
    files: list[tuple[bytes, bytes, int, int]]
    names: list[tuple[str, bytes, int, bytes, bytes, bytes]]
    unmatched: frozenset[str]


def write(store: ContentStore, table: EdgeTable) -> EdgeTable | None:
    """Gives the table as it is read back."""
    head = _Head(
        os.fsencode("\0".join(table.paths)),
        table.analyses.astype("<i4").tobytes(),
        [
            (os.fsencode(path), reads, len(lookups), len(packed))
            for path, (reads, lookups, packed) in table.files.items()
        ],
        [
            (name, each.reads, len(each.lookups), each.untyped, each.groups, each.edges)
            for name, each in table.names.items()
        ],
        table.unmatched,
    )
    blobs = [blob for each in table.files.values() for blob in (each.lookups, each.packed)]
    blobs += [each.lookups for each in table.names.values()]
    written = edge_file.write(store, rules_digest(), msgspec.msgpack.encode(head), blobs)
    return (
        replace(_table(*written), paths=table.paths, import_inputs=table.import_inputs) if written else None
    )


def read(store: ContentStore) -> EdgeTable | None:
    stored = edge_file.read(store, rules_digest())
    return _table(*stored) if stored else None


def _table(packed_head: bytes, file: edge_file.EdgeFile) -> EdgeTable:
    head, blob = msgspec.msgpack.decode(packed_head, type=_Head), file.next_blob
    files = FrozenDict(
        (os.fsdecode(path), FileEdges(reads, blob(lookups), blob(packed)))
        for path, reads, lookups, packed in head.files
    )
    names = FrozenDict(
        (name, NameEdges(reads, blob(lookups), untyped, groups, edges))
        for name, reads, lookups, untyped, groups, edges in head.names
    )
    paths = tuple(os.fsdecode(head.paths).split("\0"))
    return EdgeTable(paths, rows_of(head.analyses, np.dtype("<i4")), files, names, head.unmatched)


@functools.cache
def rules_digest() -> bytes:
    """Of the code that resolves, and of the languages, so that stored edges expire when either changes."""
    package = Path(__file__).parents[2]
    sources = sorted([*package.glob("graph/**/*.py"), *package.glob("analysis/*.py")])
    languages = str(sorted(digests.current().items())).encode()
    return hashlib.sha256(b"".join([languages, *map(Path.read_bytes, sources)])).digest()
