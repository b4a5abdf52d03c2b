"""Many names, packed so that those holding some text, or nearly equal to it, are found without reading all.

Each name has a signature: one of 64 bits is set for each triple of neighbouring bytes in its folded form.
Signatures are kept as one row of bits for each of the 64, so that a search reads only the rows of its own.
"""

import functools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from whereat.store.arrays import Ints, Mask

_SCATTER = np.uint32(0x9E3779B1 << 8 & 0xFFFFFFFF)
_NEWLINE = ord("\n")
_LONGEST = 255
_SCANNED_IN_A_READ = 32
_STORED = ("<i4", "u1", "u1", "?")
# A swap takes four triples away. No edit takes more for each byte of its characters.
_TRIPLES_OF_AN_EDIT = 4


def fold(text: str) -> str:
    """Equal for texts that differ only in case or in Unicode form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def _bits(data: bytes) -> NDArray[np.uint32]:
    """The bit of the triple that starts at each offset but the last two."""
    # Four bytes are read at once; the factor's zero byte shifts the fourth out.
    words = np.ndarray(max(len(data) - 2, 0), "<u4", data + b"\0", strides=(1,))
    bits: NDArray[np.uint32] = words * _SCATTER >> 26
    return bits


@functools.lru_cache(16)
def _rows_of(folded: str) -> Ints:
    return np.unique(_bits(folded.encode())).astype(np.intp)


def _breaks(data: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == _NEWLINE).astype(np.int32)


@dataclass(frozen=True, eq=False)
class NameList:
    _data: bytes
    _breaks: Ints
    _signatures: NDArray[np.uint8]
    _sizes: NDArray[np.uint8]
    _not_ascii: Mask

    @classmethod
    def of(cls, lines: str) -> Self:
        """`lines` has one name on each line. They come back with their ASCII letters in lower case."""
        data = folded = f"\n{lines}\n".encode().lower()
        breaks = _breaks(data)
        sizes, not_ascii = np.diff(breaks) - 1, np.zeros(len(breaks) - 1, np.bool_)
        if not lines.isascii():
            not_ascii[:] = np.maximum.reduceat(np.frombuffer(data, np.uint8), breaks)[:-1] > 127
            names = list(map(fold, lines.split("\n")))
            folded, sizes = "\n".join(["", *names, ""]).encode(), np.array(list(map(len, names)))
        has = np.zeros((64, len(sizes)), np.bool_)
        has[_bits(folded + b"\n"), np.arange(len(sizes)).repeat(np.diff(_breaks(folded)))] = True
        signatures = np.packbits(has, axis=1).ravel()
        return cls(data, breaks, signatures, np.minimum(sizes, _LONGEST).astype(np.uint8), not_ascii)

    def packed(self) -> bytes:
        arrays = zip((self._breaks, self._signatures, self._sizes, self._not_ascii), _STORED, strict=True)
        parts = [array.astype(form).tobytes() for array, form in arrays]
        return msgspec.msgpack.encode([zstandard.compress(self._data, 1), *parts])

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        data, *parts = msgspec.msgpack.decode(packed)
        return cls(zstandard.decompress(data), *map(np.frombuffer, parts, _STORED))

    def holding(self, folded: str) -> Iterator[str]:
        in_all = np.bitwise_and.reduce(self._rows(folded), axis=0)
        octets = (in_all > 0).nonzero()[0]
        # Where the signatures rule out few names, as for a short text, one scan is quicker.
        if len(octets) * _SCANNED_IN_A_READ > len(self._sizes):
            places = self._scanned(folded.encode()).nonzero()[0]
        elif not len(octets):
            return iter(())
        else:
            bits = np.unpackbits(in_all.take(octets)).nonzero()[0]
            places = octets.take(bits >> 3) << 3 | bits & 7
        return (name for name in self._names(places) if folded in fold(name))

    def _rows(self, folded: str) -> NDArray[np.uint8]:
        return self._signatures.reshape(64, -1).take(_rows_of(folded), axis=0)

    def _scanned(self, text: bytes) -> Mask:
        offsets, at = [], 0
        while (at := self._data.find(text, at + 1, -1)) > 0:
            offsets.append(at)
        possible = self._not_ascii.copy()
        possible[np.searchsorted(self._breaks, offsets, side="right") - 1] = True
        return possible

    def near(self, folded: str, max_edits: int) -> Iterator[str]:
        """All names within an edit distance of a text, and others."""
        shortest, longest = (min(len(folded) + change, _LONGEST) for change in (-max_edits, max_edits))
        lacks = np.unpackbits(~self._rows(f"\n{folded}\n"), axis=1, count=len(self._sizes))
        alike = lacks.sum(axis=0, dtype=np.uint8) <= _TRIPLES_OF_AN_EDIT * max_edits * len(
            max(folded).encode()
        )
        return self._names(np.flatnonzero(alike & (self._sizes >= shortest) & (self._sizes <= longest)))

    def _names(self, places: Ints) -> Iterator[str]:
        spans = zip((self._breaks[places] + 1).tolist(), self._breaks[places + 1].tolist(), strict=True)
        return (self._data[start:end].decode() for start, end in spans)
