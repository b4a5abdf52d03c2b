"""Compares two runs of lines, with git's own algorithm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pygit2
from pygit2.enums import DiffOption

_OPTIONS = DiffOption.FORCE_TEXT | DiffOption.PATIENCE | DiffOption.INDENT_HEURISTIC
_CONTEXT_LINES = 3


class Hunk(NamedTuple):
    """Lines count from 1. A side with no lines starts at the line that follows."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    sides = _bytes(old), _bytes(new)
    patch = pygit2.Patch.create_from(*sides, flag=_OPTIONS, context_lines=0)
    return [
        Hunk(h.old_start + (not h.old_lines), h.old_lines, h.new_start + (not h.new_lines), h.new_lines)
        for h in patch.hunks
    ]


def unified(old: Sequence[str], old_first: int, new: Sequence[str], new_first: int) -> Iterator[str]:
    """The lines of a unified diff of two excerpts, numbered as in their files."""
    sides = _bytes(old), _bytes(new)
    for hunk in pygit2.Patch.create_from(*sides, flag=_OPTIONS, context_lines=_CONTEXT_LINES).hunks:
        old_start, new_start = hunk.old_start + old_first - 1, hunk.new_start + new_first - 1
        yield f"@@ -{old_start},{hunk.old_lines} +{new_start},{hunk.new_lines} @@"
        yield from (line.origin + line.content.removesuffix("\n") for line in hunk.lines)


def _bytes(lines: Sequence[str]) -> bytes:
    """A patch does not copy them, so the caller holds them for as long as it is read."""
    return "\n".join([*lines, ""]).encode(errors="replace")
