"""Chooses the few lines of a long hit that are worth showing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whereat.protocol.requests.search import SearchHit


def best_lines(hit: SearchHit, count: int) -> list[tuple[int, str]]:
    """The first line, then those with most of the query's words, then the earliest; numbered and in order."""
    first, *rest = enumerate(hit["text"].split("\n"), hit["line"])
    texts, words = dict(rest), dict[int, set[str]]()
    for line, column, end_column in hit.get("marks", ()):
        words.setdefault(line, set()).add(texts.get(line, "")[column - 1 : end_column - 1].lower())
    telling = [line for line in rest if any(map(str.isalnum, line[1]))]
    return sorted([first, *sorted(telling, key=lambda line: -len(words.get(line[0], ())))[: count - 1]])
