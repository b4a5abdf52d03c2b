"""What a tree had listed when it was closed. It spares the next run the walk and `git ls-files`.

A checkpoint has the stamp of everything that the list depends on: each folder, ignore file and git index.
If one of them differs, or the settings or the release do, none of it is used.
"""

from typing import NamedTuple, Self

import msgpack
import zstandard

from whereat.logs import tolerating


class Checkpoint(NamedTuple):
    """Columns of plain values, so that loading it builds no object for each file."""

    fingerprint: bytes
    rule_stamps: dict[str, bytes]
    index_stamps: list[bytes]
    # Each folder's stamp, its subfolders, and the stamp of its ignore file.
    folders: dict[str, tuple[bytes, list[str], bytes]]
    pruned: list[str]
    nested: list[str]
    needed: list[str]
    paths: list[str]
    standings: bytes  # One for each path.
    linked: list[str]

    def packed(self) -> bytes:
        data = msgpack.packb(self, unicode_errors="surrogateescape")
        return zstandard.ZstdCompressor(1, write_checksum=True).compress(data)

    @classmethod
    def unpacked(cls, packed: bytes) -> Self | None:
        """None for one that is damaged, or of another layout."""
        with tolerating(zstandard.ZstdError, TypeError, ValueError):
            return cls(*msgpack.unpackb(zstandard.decompress(packed), unicode_errors="surrogateescape"))
        return None
