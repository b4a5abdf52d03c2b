"""Ids that stay the same while lines move and other files change.

As in SCIP, a symbol is known by its file's path, the names around it, and a number that tells it from earlier
symbols of the same full name, such as overloads. Only the digest of these is kept.
"""

import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NewType

from whereat.graph.imports.declarations import qualified
from whereat.store.view import View

SymbolId = NewType("SymbolId", int)
# Names something that a resolution can read. Two that collide only cost work, so 32 bits are enough.
ReadKey = NewType("ReadKey", int)


def digest(*parts: object) -> int:
    """Of 64 bits, and the same in every process for strings, numbers, and lists and tuples of them."""
    return int.from_bytes(hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest())


def descriptors(view: View, file: int) -> Sequence[str]:
    """What tells each symbol from the others of its file."""
    return view.derived(file, _descriptors, 0.3)


def _descriptors(view: View, file: int) -> Sequence[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for name in map(qualified, view.symbols(file)):
        numbered.append(f"{name}({seen[name]})")
        seen[name] += 1
    return numbered


def symbol_id(view: View, file: int, ordinal: int) -> SymbolId:
    return SymbolId(digest(view.path(file), descriptors(view, file)[ordinal]))


def read_key(path: str, part: str) -> ReadKey:
    """With no path, a part of the whole view."""
    return ReadKey(zlib.crc32(f"{path}\0{part}".encode(errors="surrogatepass")))
