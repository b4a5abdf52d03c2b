"""The file beside a content store that holds resolved edges. It only saves work, so a bad one is ignored.

It is a digest of the store's identity and the rules of resolution, a checksum, and then the packed table.
"""

import hashlib
import os
import zlib
from pathlib import Path

from whereat.logs import tolerating
from whereat.protocol.replacing import replacing
from whereat.store.content import ContentStore

_NAME = "edges"


def write(store: ContentStore, rules: bytes, packed: bytes) -> None:
    with tolerating(OSError), replacing(_path(store), 0o600) as draft, open(draft, "wb") as stream:
        stream.writelines([_label(store, rules), _checksum(packed), packed])


def read(store: ContentStore, rules: bytes) -> bytes | None:
    label = _label(store, rules)
    with tolerating(OSError), Path(_path(store)).open("rb") as stream:
        if stream.read(len(label)) == label:
            checksum, packed = stream.read(len(_checksum(b""))), stream.read()
            return packed if _checksum(packed) == checksum else None
    return None


def _path(store: ContentStore) -> str:
    return os.path.join(os.path.dirname(store.path), _NAME)


def _label(store: ContentStore, rules: bytes) -> bytes:
    return hashlib.sha256(store.identity.encode() + rules).digest()


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(4)
