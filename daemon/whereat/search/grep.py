"""Finds the lines of a view that match a pattern."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np

from whereat.protocol.requests.lookup import GrepHit
from whereat.search.line_pattern import LinePattern
from whereat.search.required_text import files_that_may_hold
from whereat.store.hits import line_hit, lines_hit, shortened
from whereat.store.view import View

_HITS_BETWEEN_CHECKS = 256
# A match may be a whole file. Its range is exact, and its text stops after these.
_MOST_LINES_OF_A_MATCH = 100


def grep(
    view: View,
    pattern: LinePattern,
    check: Callable[[], None] = lambda: None,
    before: int = 0,
    after: int = 0,
) -> Iterator[GrepHit]:
    """One hit for each matching line, by path and line. A file is read only when its turn comes."""
    for file in np.flatnonzero(files_that_may_hold(view, pattern.needs, pattern.any_case)).tolist():
        check()
        for count, hit in enumerate(_hits(view.path(file), view.data(file), pattern), 1):
            if count % _HITS_BETWEEN_CHECKS == 0:
                check()
            yield _with_context(hit, view.lines(file), before, after) if before or after else hit


def matching_files(
    view: View, pattern: LinePattern, check: Callable[[], None], counted: bool
) -> Iterator[GrepHit]:
    """The first matching line of each file, by path. If `counted`, it has the number of lines that match."""
    for file in np.flatnonzero(files_that_may_hold(view, pattern.needs, pattern.any_case)).tolist():
        check()
        data = view.data(file)
        if hit := next(_hits(view.path(file), data, pattern), None):
            if counted:
                hit["count"] = _count(data, pattern, check)
            yield hit


def _count(data: bytes, pattern: LinePattern, check: Callable[[], None]) -> int:
    count = 0
    for count, _ in enumerate(pattern.matches(data), 1):
        if count % _HITS_BETWEEN_CHECKS == 0:
            check()
    return count


def _hits(path: str, data: bytes, pattern: LinePattern) -> Iterator[GrepHit]:
    number, counted = 1, 0
    for start, end, first, last in pattern.matches(data):
        number, counted = number + data.count(b"\n", counted, start), start
        line = data[start:end]
        if not line.isascii():
            first, last = (len(line[:offset].decode(errors="ignore")) for offset in (first, last))
        text = line.decode()
        if "\n" not in text:
            yield cast(GrepHit, line_hit(path, number, first + 1, last + 1, text))
            continue
        lines = text.split("\n", _MOST_LINES_OF_A_MATCH)[:_MOST_LINES_OF_A_MATCH]
        hit = lines_hit(path, lines, number, first + 1, last - text.rfind("\n"))
        yield cast(GrepHit, {**hit, "end_line": number + text.count("\n")})


def _with_context(hit: GrepHit, lines: Sequence[str], before: int, after: int) -> GrepHit:
    line = hit["line"]
    hit["before"] = shortened(lines[max(0, line - 1 - before) : line - 1])
    hit["after"] = shortened(lines[hit["end_line"] : hit["end_line"] + after])
    return hit
