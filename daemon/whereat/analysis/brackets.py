"""Tells how far things reach in code that no grammar has read, by its brackets and its indentation.

The code has had its comments and the insides of its strings blanked. A bracket that is never closed pairs
with nothing, so it costs no more than itself.
"""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from whereat.analysis.facts import Span

_OPENER_OF = dict(zip(b")]}", b"([{", strict=True))
_INDENTED_LINE = re.compile(rb"^[ \t]*+(?=\S)", re.M)


class Brackets:
    def __init__(self, code: bytes, bracket: re.Pattern[bytes]) -> None:
        self._code = code
        self.ends: dict[int, int] = {}  # For each opening bracket, the offset after the one that closes it.
        opened: list[int] = []
        counts = Counter[int]()
        for each in bracket.finditer(code):
            at = each.start()
            if (wanted := _OPENER_OF.get(code[at])) is None:
                opened.append(at)
                counts[code[at]] += 1
            elif counts[wanted]:
                while code[start := opened.pop()] != wanted:
                    counts[code[start]] -= 1
                counts[wanted] -= 1
                self.ends[start] = at + 1
        self._starts = sorted(self.ends)

    @cached_property
    def _lines(self) -> list[Span]:
        """The indentation of each line that is not blank."""
        return [each.span() for each in _INDENTED_LINE.finditer(self._code)]

    def level(self, start: int, end: int) -> bytes:
        """A part of the code, with spaces for all that is inside brackets there."""
        pieces, at = list[bytes](), start
        while (index := bisect_left(self._starts, at)) < len(self._starts) and self._starts[index] < end:
            opener = self._starts[index]
            closer = self.ends[opener] - 1
            pieces += (self._code[at : opener + 1], b" " * (closer - opener - 1))
            at = closer
        return b"".join([*pieces, self._code[at:end]])

    def end_at(self, head: Span, stop: re.Pattern[bytes]) -> int:
        """After the first `stop` that ends or follows a head at its level, or else where that level ends.

        `stop` also matches any bracket, as its group `bracket`.
        """
        at = head[0]
        while found := stop.search(self._code, at):
            if not found["bracket"] and found.end() >= head[1]:
                return found.end()
            if found["bracket"] and found["bracket"] in b")]}":
                return max(head[1], found.start())
            at = self.ends.get(found.start(), found.start() + 1)
        return len(self._code)

    def end_of_indented(self, head: Span, closing: re.Pattern[bytes]) -> int:
        """After the lines that are indented deeper than a head's first, and a `closing` line below them."""
        lines, code = self._lines, self._code
        first = max(0, bisect_left(lines, (head[0] + 1, 0)) - 1)
        depth = lines[first][1] - lines[first][0]
        for index in range(first + 1, len(lines)):
            start, text = lines[index]
            if text < head[1] or text - start > depth or code[text] == ord("{"):
                continue
            if text - start < depth or not closing.match(code, text):
                return start
            # `) {` ends the parameters, and the body goes on below.
            line_end = code.find(b"\n", text) % (len(code) + 1)
            if not code[text:line_end].rstrip().endswith((b"{", b"(", b"=")) and code[text] != ord(")"):
                return line_end
        return len(code)
