"""Many names, packed so that those holding some text, or nearly equal to it, are found without reading all.

Each name has a signature: one of 64 bits is set for each pair of neighbouring bytes in its folded form.
"""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from whereat.store.arrays import Ints

_BIT_OF_PAIR = np.uint64(1) << (np.arange(1 << 16, dtype=np.uint32) * np.uint32(0x9E3779B1) >> 26)
_NEWLINE = ord("\n")
_LONGEST = 255
# A swap takes three pairs away. No slip takes more for each byte of its characters.
_PAIRS_OF_A_SLIP = 3


def fold(text: str) -> str:
    """Equal for texts that differ only in case or in Unicode form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def _bits(data: bytes) -> NDArray[np.uint64]:
    """The bit of the pair that starts at each offset but the last."""
    bits: NDArray[np.uint64] = _BIT_OF_PAIR.take(np.ndarray(len(data) - 1, "<u2", data, strides=(1,)))
    return bits


def _signature(folded: str) -> np.uint64:
    return np.uint64(np.bitwise_or.reduce(_bits(folded.encode())))


def _breaks(data: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == _NEWLINE).astype(np.int32)


class NameList:
    def __init__(self, lines: str) -> None:
        """`lines` has one name on each line."""
        self._data = f"\n{lines}\n".encode()
        self._breaks = _breaks(self._data)
        folded, sizes = self._data.lower(), np.diff(self._breaks) - 1
        if not lines.isascii():
            names = list(map(fold, lines.split("\n")))
            folded, sizes = "\n".join(["", *names, ""]).encode(), np.array(list(map(len, names)))
        self._signatures = np.bitwise_or.reduceat(_bits(folded), _breaks(folded)[:-1])
        self._sizes = np.minimum(sizes, _LONGEST).astype(np.uint8)

    def holding(self, folded: str) -> list[str]:
        wanted = _signature(folded)
        names = self._names(np.flatnonzero(self._signatures & wanted == wanted))
        return [name for name in names if folded in fold(name)]

    def near(self, folded: str, slips: int) -> list[str]:
        """All names within some slips of the finger of a text, and others."""
        shortest, longest = (min(len(folded) + change, _LONGEST) for change in (-slips, slips))
        places = np.flatnonzero((self._sizes >= shortest) & (self._sizes <= longest))
        missing = np.bitwise_count(~self._signatures[places] & _signature(f"\n{folded}\n"))
        return self._names(places[missing <= _PAIRS_OF_A_SLIP * slips * len(max(folded).encode())])

    def _names(self, places: Ints) -> list[str]:
        spans = zip((self._breaks[places] + 1).tolist(), self._breaks[places + 1].tolist(), strict=True)
        return [self._data[start:end].decode() for start, end in spans]
