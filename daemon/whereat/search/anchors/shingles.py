"""Finds pasted text in source by its shingles: each run of three words, whatever lies between them.

Layout and punctuation do not count, and a renamed variable costs only the shingles that hold it, so a near
copy shares most of them.
"""

import re
from collections.abc import Iterator

_SIZE = 3
# A paste of any length is known by its start.
_MOST_CHARACTERS = 20_000
_WORD = re.compile(r"\w+")

Shingle = tuple[str, ...]


def shingles_of(text: str) -> frozenset[Shingle]:
    return frozenset(_shingles(text))


def shared_with(shingles: frozenset[Shingle], source: str) -> frozenset[Shingle]:
    return shingles.intersection(_shingles(source))


def _shingles(text: str) -> Iterator[Shingle]:
    words = _WORD.findall(text[:_MOST_CHARACTERS])
    return zip(*(words[start:] for start in range(_SIZE)), strict=False)


def middle_line(source: str, shared: frozenset[Shingle]) -> int:
    """The line, from 0, around which some source has most of some of its shingles."""
    placed = [
        (word, number) for number, line in enumerate(source.split("\n")) for word in _WORD.findall(line)
    ]
    words = [word for word, _ in placed]
    lines = [placed[at][1] for at in range(len(words)) if tuple(words[at : at + _SIZE]) in shared]
    return lines[len(lines) // 2] if lines else 0
