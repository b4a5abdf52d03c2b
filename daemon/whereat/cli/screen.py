"""Keeps the best hit of a ranked answer in view on a terminal.

Unasked, no more is printed than the terminal has rows for. A number of hits that was asked for is printed
whole, and if that is more than fits, in reverse: the best end up next to the prompt.
"""

from __future__ import annotations

import os

from whereat.cli import output
from whereat.protocol.printable import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from whereat.protocol.results import HitT

    Line = Sequence[object]
    # The lines that show some hits, with at most so many lines of each hit's text.
    Layout = Callable[[Sequence[HitT], int], list[Line]]

SNIPPET_LINES = 6
# Snippets shrink before hits are left out.
_SHORTER_SNIPPETS = (4, 2)
# A prompt may have two lines.
_PROMPT_ROWS = 2
REVERSED = "That is more than the terminal holds, so the best hit is last."


def fits(lines: Iterable[Line], notes: Iterable[str] = ()) -> bool:
    """Whether the first line is still in view at the next prompt. It is, on a terminal of unknown size."""
    columns, rows = os.get_terminal_size()
    if not (columns and rows):
        return True
    left = rows - _PROMPT_ROWS
    for line in [*map(output.note_line, notes), *lines]:
        left -= max(1, -(-_cells(printable("".join(map(str, line)))) // columns))
        if left < 0:
            return False
    return True


def _cells(text: str) -> int:
    if text.isascii():
        return len(text.expandtabs())
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text.expandtabs())


def fitted(
    hits: Sequence[HitT], layout: Layout[HitT], notes: Callable[[int], list[str]]
) -> tuple[list[Line], int]:
    """The lines of as many hits as fit above the notes, and how many that is. The notes depend on that."""
    for snippet_lines in (SNIPPET_LINES, *_SHORTER_SNIPPETS):
        if fits(lines := layout(hits, snippet_lines), notes(len(hits))):
            return lines, len(hits)
    from bisect import bisect_left

    def overflows(count: int) -> bool:
        return not fits(layout(hits[:count], snippet_lines), notes(count))

    count = bisect_left(range(1, len(hits)), True, key=overflows)
    return (layout(hits[:count], snippet_lines), count) if count else (layout(hits[:1], 1), 1)
