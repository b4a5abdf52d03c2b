"""A text as the parser sees it, and the way from its byte offsets to code points, lines and columns."""

from bisect import bisect_right

import numpy as np

from whereat.analysis.facts import Column


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.data = text.encode("utf-8", "replace")
        octets = np.frombuffer(self.data, np.uint8)
        self.line_starts = np.concatenate(([0], np.flatnonzero(octets == 10) + 1)).astype(np.int32)
        self._line_starts: list[int] = self.line_starts.tolist()
        self._continuations = None if text.isascii() else np.flatnonzero(octets & 0xC0 == 0x80)

    def slice(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "ignore")

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        if self._continuations is not None:
            start += bisect_right(self._continuations, offset - 1) - bisect_right(self._continuations, start)
        return line, offset - start + 1

    def to_code_points(self, offsets: Column) -> None:
        """Changes byte offsets in place."""
        if self._continuations is not None:
            offsets -= np.searchsorted(self._continuations, offsets)
