"""Many names, packed so that those holding some text, or nearly equal to it, are found without reading all.

Each name has a signature: one of 64 bits is set for each pair of neighbouring bytes in its folded form.
"""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from whereat.store.arrays import Ints

_BIT_OF_PAIR = np.uint64(1) << (np.arange(1 << 16, dtype=np.uint32) * np.uint32(0x9E3779B1) >> 26)
_NEWLINE = ord("\n")
# A swap of two characters takes three pairs away, and no other slip takes more.
_PAIRS_OF_A_SLIP = 3


def fold(text: str) -> str:
    """Equal for texts that differ only in case or in Unicode form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def _bits(data: bytes) -> NDArray[np.uint64]:
    """The bit of the pair that starts at each offset but the last."""
    return _BIT_OF_PAIR[np.ndarray(len(data) - 1, "<u2", data, strides=(1,))]


def _signature(folded: str) -> np.uint64:
    return np.uint64(np.bitwise_or.reduce(_bits(folded.encode())))


def _breaks(data: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == _NEWLINE).astype(np.int32)


class NameList:
    def __init__(self, lines: str) -> None:
        """`lines` has one name on each line."""
        self._data = f"\n{lines}\n".encode()
        self._breaks = _breaks(self._data)
        folded = self._data.lower()
        if not lines.isascii():
            folded = "\n".join(["", *map(fold, lines.split("\n")), ""]).encode()
        breaks = _breaks(folded)
        self._signatures = np.bitwise_or.reduceat(_bits(folded), breaks[:-1])
        self._sizes = np.minimum(np.diff(breaks) - 1, 255).astype(np.uint8)

    def __len__(self) -> int:
        return len(self._signatures)

    def holding(self, folded: str) -> list[str]:
        wanted = _signature(folded)
        names = self._names(np.flatnonzero(self._signatures & wanted == wanted))
        return [name for name in names if folded in fold(name)]

    def near(self, folded: str, slips: int) -> list[str]:
        """All names within some slips of the finger of a text, and others."""
        size, width = min(len(folded.encode()), 255), len(max(folded).encode())
        slack = slips * width
        places = np.flatnonzero(
            (self._sizes >= max(size - slack, 0)) & (self._sizes <= min(size + slack, 255))
        )
        missing = np.bitwise_count(~self._signatures[places] & _signature(f"\n{folded}\n"))
        return self._names(places[missing <= _PAIRS_OF_A_SLIP * slack])

    def _names(self, places: Ints) -> list[str]:
        spans = zip((self._breaks[places] + 1).tolist(), self._breaks[places + 1].tolist(), strict=True)
        return [self._data[start:end].decode() for start, end in spans]
