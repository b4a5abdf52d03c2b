"""The file beside a content store that holds resolved edges. It only saves work, so a bad one is ignored.

It has a label for the store's identity and the rules of resolution, a checksum, the length of a head, the
head, and then many blobs. The head is read into memory, and each blob only when it is needed.
"""

import hashlib
import os
import struct
import weakref
import zlib
from collections.abc import Iterable
from itertools import chain

from whereat.logs import tolerating
from whereat.protocol.replacing import replacing
from whereat.store.content import ContentStore

_NAME = "edges"
_START = struct.Struct("<32sIQ")
_BLOCK_BYTES = 1 << 16


class EdgeFile:
    """It stays open, and readable after another has replaced it, for as long as one of its blobs lives."""

    def __init__(self, path: str) -> None:
        self.descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self.descriptor)
        self._next = _START.size

    def next_blob(self, length: int) -> "StoredBlob":
        """Blobs are taken in their order, the head first."""
        self._next += length
        return StoredBlob(self, self._next - length, length)


class StoredBlob:
    """`bytes(blob)` reads it."""

    __slots__ = ("_file", "_length", "_offset")

    def __init__(self, file: EdgeFile, offset: int, length: int) -> None:
        self._file, self._offset, self._length = file, offset, length

    def __len__(self) -> int:
        return self._length

    def __bytes__(self) -> bytes:
        return os.pread(self._file.descriptor, self._length, self._offset)

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (bytes(self),)


Blob = bytes | StoredBlob


def write(
    store: ContentStore, rules: bytes, head: bytes, blobs: Iterable[Blob]
) -> tuple[bytes, EdgeFile] | None:
    """As `read` gives it afterwards. None if it cannot be written."""
    with tolerating(OSError), replacing(_path(store), 0o600) as draft:
        with open(draft, "wb") as stream:
            stream.seek(_START.size)
            checksum = 0
            for data in map(bytes, chain([head], blobs)):
                stream.write(data)
                checksum = zlib.crc32(data, checksum)
            stream.seek(0)
            stream.write(_START.pack(_label(store, rules), checksum, len(head)))
        file = EdgeFile(draft)
        return bytes(file.next_blob(len(head))), file
    return None


def read(store: ContentStore, rules: bytes) -> tuple[bytes, EdgeFile] | None:
    """The head, and the file to take the blobs from."""
    with tolerating(OSError, struct.error):
        file, checksum = EdgeFile(_path(store)), 0
        label, expected, length = _START.unpack(os.read(file.descriptor, _START.size))
        while label == _label(store, rules) and (block := os.read(file.descriptor, _BLOCK_BYTES)):
            checksum = zlib.crc32(block, checksum)
        if (label, checksum) == (_label(store, rules), expected):
            return bytes(file.next_blob(length)), file
    return None


def _path(store: ContentStore) -> str:
    return os.path.join(os.path.dirname(store.path), _NAME)


def _label(store: ContentStore, rules: bytes) -> bytes:
    return hashlib.sha256(store.identity.encode() + rules).digest()
