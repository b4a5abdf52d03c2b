"""What is kept of one file and of one name, and its packed form."""

import os
from collections.abc import Iterable, Sequence
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from whereat.analysis.model import Import
from whereat.graph.edges.recording import ImportLookup
from whereat.store.compression import decompressed
from whereat.store.edge_file import Blob

Rows = NDArray[np.void]


class ClassKind(IntEnum):
    """What the uses of a class resolve to."""

    SYMBOL = 0  # Symbols that are no members, and can mean nothing else.
    MEMBER = 1  # Symbols that are members, which others may override.
    UNTYPED = 2  # Nothing: they are members of a receiver that is unknown, or lacks them.
    OTHER = 3  # Something outside, a guess, or a definition that is no symbol.


class UseFlag(IntFlag):
    RENAMES = 1  # An import or an export gives the name another.
    NO_STEP = 2  # It is a definition or a mention, so the code around it does not depend on its meaning.


# The uses of one name that no matcher can tell apart. `receiver` is a place among the file's `receivers`.
CLASS = np.dtype([("id", "<u8"), ("name", "<u4"), ("receiver", "<u4"), ("kind", "u1")])
# `owner` is the ordinal of the symbol around the use, and `role` a place in `searching.ROLES`.
USE = np.dtype(
    [
        *((field, "<i4") for field in ("class", "start", "line", "column", "owner")),
        ("role", "u1"),
        ("flags", "u1"),
    ]
)
# A class may mean a symbol. `class` is its id.
EDGE = np.dtype([("class", "<u8"), ("symbol", "<u8"), ("certainty", "u1")])
# Classes that differ only in a receiver's name that tells nothing are one group.
GROUPING = np.dtype([("class", "<u8"), ("group", "<u8")])


class FileUses(msgspec.Struct, array_like=True, frozen=True):
    """Classes are in the order of `names`, and uses in that of their classes. Strings are joined by NULs."""

    names: str
    receivers: str
    classes: bytes
    uses: bytes
    edges: bytes  # To the symbols that a class resolves to.
    descriptors: str
    symbol_ids: bytes
    traits: bytes


class FileEdges(NamedTuple):
    reads: bytes  # `ReadKey`s.
    lookups: Blob  # `ImportLookup`s.
    packed: Blob

    def unpacked(self) -> FileUses:
        return _FILE_DECODER.decode(decompressed(bytes(self.packed)))


class NameEdges(NamedTuple):
    reads: bytes
    lookups: Blob
    untyped: bytes  # The ids of the symbols for which a `ClassKind.UNTYPED` use is `name_only`.
    groups: bytes
    edges: bytes  # From groups, to the symbols that they may mean besides those that they resolve to.


_FILE_DECODER = msgspec.msgpack.Decoder(FileUses)
_LOOKUP_DECODER = msgspec.msgpack.Decoder(list[tuple[bytes, Import, bytes]])


def pack_uses(uses: FileUses) -> bytes:
    # The compressor's result keeps the room that it might have needed, and a copy does not.
    return bytes(memoryview(zstandard.compress(msgspec.msgpack.encode(uses))))


def pack_lookups(lookups: Iterable[ImportLookup]) -> bytes:
    rows = [(os.fsencode(importer), each, os.fsencode("\0".join(paths))) for importer, each, paths in lookups]
    return bytes(memoryview(zstandard.compress(msgspec.msgpack.encode(rows)))) if rows else b""


def unpack_lookups(packed: Blob) -> list[tuple[bytes, Import, bytes]]:
    """Each importer, its statement, and the paths joined by NULs."""
    return _LOOKUP_DECODER.decode(decompressed(bytes(packed))) if packed else []


def rows_of(packed: bytes | Sequence[bytes], kind: Any) -> NDArray[Any]:
    """The rows of one array, or of several end to end."""
    return np.frombuffer(packed if isinstance(packed, bytes) else b"".join(packed), kind)
