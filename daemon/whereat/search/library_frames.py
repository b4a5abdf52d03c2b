"""Finds the frames of a pasted trace in the libraries that are installed here.

The trace may come from another machine and another version. So a frame's path counts from where its package
starts, and its line is believed only if it lies in the function that the frame names.
"""

from collections.abc import Iterator, Sequence
from typing import cast

from whereat.graph.installed.extended_view import ExtendedView
from whereat.graph.installed.finder import Finder
from whereat.protocol.requests.search import SearchHit
from whereat.search.anchors.locations import line_in_function
from whereat.search.ranking.traces import Frame
from whereat.store.hits import range_hit

_LINES_AROUND = 2


def in_libraries(view: ExtendedView, finder: Finder, frames: Sequence[Frame]) -> Iterator[SearchHit]:
    """In the order of the frames, each place once. A file is analysed only when its turn comes."""
    seen = set()
    for frame in frames:
        found = next(finder.counterparts(frame.path), None) if frame.line and not frame.is_cited else None
        if found is None or view.file(found.absolute.removeprefix(finder.top + "/")) is not None:
            continue
        for file in view.add([found]):
            named = line_in_function(view.symbols(file), frame) if frame.function else 0
            line, last = named or frame.line, len(view.lines(file))
            if line > last or (file, line) in seen:
                continue
            seen.add((file, line))
            around = [each for each in view.symbols(file) if each.first_line <= line <= each.last_line]
            is_sure = named == frame.line or frame.path == found.absolute
            first, end = max(line - _LINES_AROUND, 1), min(line + _LINES_AROUND, last)
            hit = cast(SearchHit, range_hit(view, file, first, end))
            hit["focus"], hit["marks"], hit["mode"] = line, [], "frame"
            hit["certainty"] = "resolved" if is_sure and line == frame.line else "likely"
            for symbol in around[-1:]:
                hit["name"], hit["kind"], hit["container"] = symbol.name, symbol.kind, symbol.container
            yield hit
