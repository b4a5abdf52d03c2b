"""Cuts a text into runs of whole lines, at definitions or headings, packing small neighbours together.

A short text is one chunk. In a longer one, some lines always start a chunk: code's first definition, and each
section of a short page. What lies between is cut at its definitions or headings until the pieces fit the size
limit. The limit is doubled for as long as there are too many chunks.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MAX_CHUNKS, Symbol
from whereat.analysis.prose import HEADING

CHUNK_CHARACTERS = 1500
_SCRAP = 200
_SHORT_PAGE = 3000
_DEEPEST = 6
_COMMENTS = {name: re.compile(rf"\s*(?:{row.comment})") for name, row in LANGUAGES.items()}
_LONGEST_COMMENT = 60
_NOT_ENDING_THE_HEAD = (HEADING, "variable", "constant", "module", "namespace")


def lines_of(text: str) -> list[str]:
    lines = text.split("\n")
    return lines if lines[-1] else lines[:-1]


def cut(lines: list[str], symbols: Sequence[Symbol], language: str) -> list[tuple[int, int]]:
    """The first and last line of each chunk. Together they hold every line once."""
    if not lines:
        return []
    offsets = [0, *accumulate(map(len, lines))]
    limit = max(CHUNK_CHARACTERS, 2 * offsets[-1] // MAX_CHUNKS)
    forced = _forced(lines, symbols, language, offsets[-1])
    if offsets[-1] <= limit and not forced:
        return [(1, len(lines))]
    boundaries = _boundaries(lines, symbols, language)
    while True:
        cutter = _Cutter(lines, offsets, boundaries, limit)
        starts = [start for part in pairwise([0, *forced, len(lines)]) for start in cutter.starts(*part, 0)]
        if len(starts) <= MAX_CHUNKS:
            return [(start + 1, end) for start, end in pairwise([*starts, len(lines)])]
        limit *= 2


def _forced(lines: list[str], symbols: Sequence[Symbol], language: str, size: int) -> list[int]:
    """The indexes of the lines that start a chunk however small its neighbours are."""
    if symbols and symbols[0].kind == HEADING:
        # In a short page each section is cheap to embed, and only its own vector can point at it.
        # A hit in a PDF names one page, so no chunk has the text of two.
        is_paged = language == "pdf" and len(symbols) < MAX_CHUNKS
        pairs = pairwise(symbols if size <= _SHORT_PAGE or is_paged else ())
        return [
            below.first_line - 1
            for above, below in pairs
            if any(map(str.isalnum, "".join(lines[above.line : below.first_line - 1])))
        ]
    # What precedes code's first definition is cut off, as its card stands for the whole file.
    first = next((symbol for symbol in symbols if symbol.kind not in _NOT_ENDING_THE_HEAD), None)
    return [start_with_comments(lines, first, language) - 1] if first and size > CHUNK_CHARACTERS else []


def start_with_comments(lines: list[str], symbol: Symbol, language: str) -> int:
    """The first line of a definition together with the comments right above it."""
    start = min(symbol.first_line, len(lines))
    floor = start if symbol.kind == HEADING else max(1, start - _LONGEST_COMMENT)
    while start > floor and _COMMENTS[language].match(lines[start - 2]):
        start -= 1
    return start


def _boundaries(lines: list[str], symbols: Sequence[Symbol], language: str) -> list[list[int]]:
    """For each depth of nesting, the indexes of the lines where something starts."""
    by_depth: list[set[int]] = [set() for _ in range(_DEEPEST)]
    ends: list[int] = []
    for symbol in symbols:
        while ends and ends[-1] < symbol.line:
            ends.pop()
        if len(ends) < _DEEPEST:
            by_depth[len(ends)].add(start_with_comments(lines, symbol, language) - 1)
        ends.append(symbol.last_line)
    return [sorted(starts) for starts in by_depth if starts]


class _Cutter:
    def __init__(self, lines: list[str], offsets: list[int], boundaries: list[list[int]], limit: int) -> None:
        self._lines = lines
        self._offsets = offsets
        self._boundaries = boundaries
        self._limit = limit

    def starts(self, start: int, end: int, depth: int) -> Iterator[int]:
        """Where the chunks of `lines[start:end]` start."""
        if depth == len(self._boundaries):
            yield from self._evenly(start, end)
            return
        level, offsets = self._boundaries[depth], self._offsets
        inner = level[bisect_right(level, start) : bisect_left(level, end)]
        packed = start
        for first, last in pairwise([start, *inner, end]):
            if offsets[last] - offsets[packed] <= self._limit:
                continue
            too_long = offsets[last] - offsets[first] > self._limit
            # A scrap before a long definition, such as a class's first line, goes with its first part.
            if first > packed and not (too_long and offsets[first] - offsets[packed] < _SCRAP):
                yield packed
                packed = first
            if too_long:
                yield from self.starts(packed, last, depth + 1)
                packed = last
        if packed < end:
            yield packed

    def _evenly(self, start: int, end: int) -> Iterator[int]:
        """Parts of about one size, ending at a blank line where one is near."""
        offsets = self._offsets
        while start < end:
            yield start
            left = offsets[end] - offsets[start]
            if left <= self._limit:
                return
            share = left // -(-left // self._limit)
            most = bisect_right(offsets, offsets[start] + min(self._limit, share * 5 // 4), start, end) - 1
            least = bisect_left(offsets, offsets[start] + share * 2 // 3, start, end)
            blank = next((line for line in range(most, least, -1) if not self._lines[line - 1]), most)
            start = max(blank, start + 1)
