"""Numbers the lines of a unified diff, for a page to show."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class PatchLine(NamedTuple):
    kind: Literal["hunk", "added", "removed", "same"]
    old: int | None  # Its number before the change, and after it.
    new: int | None
    text: str


def numbered(patch: Iterable[str]) -> list[PatchLine]:
    lines, old, new = [], 0, 0
    for line in patch:
        if header := _HEADER.match(line):
            old, new = int(header[1]), int(header[2])
            lines.append(PatchLine("hunk", None, None, line))
        elif line.startswith("+"):
            lines.append(PatchLine("added", None, new, line[1:]))
            new += 1
        elif line.startswith("-"):
            lines.append(PatchLine("removed", old, None, line[1:]))
            old += 1
        elif line.startswith(" "):
            lines.append(PatchLine("same", old, new, line[1:]))
            old, new = old + 1, new + 1
    return lines
