"""Makes the few lines that stand for a hit in a list, and puts a file's hits together."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, cast

from whereat.gateway.http.highlighting import Line, highlighted
from whereat.gateway.http.place import Place
from whereat.protocol.requests.search import SearchHit
from whereat.protocol.results import Hit
from whereat.protocol.snippets import best_lines

_MOST_LINES = 6
# Of a hit that was found by its meaning alone.
_FIRST_LINES = 4
# Hits that agree in these are shown once, as two uses on one line are.
_SHOWN = ("line", "text", "certainty", "commit", "reason")


class Excerpt(NamedTuple):
    file: Place
    hit: Hit
    hit_count: int  # Of those that it stands for.
    lines: list[Line]

    def url(self, line: int) -> str:
        """A hit of history leads to its commit, since its file may be gone."""
        if commit := cast(SearchHit, self.hit).get("commit"):
            return self.file.top.pinned(commit).url("/commit")
        return self.file.line_url(line)


class FileHits(NamedTuple):
    file: Place
    excerpts: list[Excerpt]

    @property
    def hit_count(self) -> int:
        return sum(each.hit_count for each in self.excerpts)


def by_file(hits: Iterable[tuple[Place, Hit]]) -> list[FileHits]:
    """Each hit comes with the place that it was found from. Joining only neighbours keeps the order."""
    placed = ((place.of(hit), cast(SearchHit, hit)) for place, hit in hits)
    alike = itertools.groupby(placed, lambda pair: (pair[0], [pair[1].get(name) for name in _SHOWN]))
    excerpts = (_excerpt(file, [hit for _, hit in run]) for (file, _), run in alike)
    return [FileHits(file, list(run)) for file, run in itertools.groupby(excerpts, lambda each: each.file)]


def _excerpt(file: Place, alike: list[SearchHit]) -> Excerpt:
    """The hit's first line and those that match best, without the indent that all its lines share."""
    hit = alike[0]
    texts = hit["text"].split("\n")
    indent = min((len(text) - len(text.lstrip()) for text in texts if text.strip()), default=0)
    marks = defaultdict[int, list[tuple[int, int]]](list)
    for line, column, end_column in itertools.chain.from_iterable(map(_marks, alike)):
        shift = indent + (hit.get("text_column", 1) - 1 if line == hit["line"] else 0)
        marks[line].append((column - shift, end_column - shift))
    matching = {line for line, _ in best_lines(hit, _MOST_LINES) if line in marks or line == hit.get("focus")}
    shown = {hit["line"], *matching} if matching else range(hit["line"], hit["line"] + _FIRST_LINES)
    lines = highlighted("\n".join(text[indent:] for text in texts), file.name, first=hit["line"], marks=marks)
    return Excerpt(file, hit, len(alike), [line for line in lines if line.number in shown])


def _marks(hit: SearchHit) -> list[list[int]]:
    """A ranked hit lists them. The range of an exact hit of one line is its match."""
    is_exact = "\n" not in hit["text"] and "commit" not in hit
    return hit.get("marks", [[hit["line"], hit["column"], hit["end_column"]]] if is_exact else [])
