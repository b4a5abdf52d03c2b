"""Chooses what is worth showing of a hit, for clients that have little room."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whereat.protocol.requests.briefing import MapEntry
    from whereat.protocol.requests.search import SearchHit
    from whereat.protocol.results import Hit

_LONGEST_QUOTE = 120


def best_lines(hit: SearchHit, count: int) -> list[tuple[int, str]]:
    """The first line, the focus, then those with most of the query's words; numbered and in order."""
    first, *rest = enumerate(hit["text"].split("\n"), hit["line"])
    texts, words = dict(rest), dict[int, set[str]]()
    for line, column, end_column in hit.get("marks", ()):
        words.setdefault(line, set()).add(texts.get(line, "")[column - 1 : end_column - 1].lower())
    telling = [line for line in rest if any(map(str.isalnum, line[1]))]
    telling.sort(key=lambda line: (line[0] != hit.get("focus"), -len(words.get(line[0], ()))))
    return sorted([first, *telling[: count - 1]])


def qualified(hit: Hit) -> str:
    """`Container.name`. A heading goes alone, as those above it are not worth their room."""
    container = None if hit.get("kind") == "heading" else hit.get("container")
    return ".".join(filter(None, (container, hit.get("name"))))


def map_line(entry: MapEntry) -> str:
    """What follows the place of an entry in a task's map."""
    quote = f": {entry['text'].strip()[:_LONGEST_QUOTE]}" if entry["quoted"] else ""
    return f"{qualified(entry)} ({entry['why']}){quote}".lstrip()


def is_document(path: str) -> bool:
    """Whether it names a PDF or a Word file, whose hits are in its extracted text."""
    return path[-5:].lower().endswith((".pdf", ".docx"))


def section_of(hit: Hit) -> str:
    """The page of a hit in a PDF, or its heading in a Word file. Empty for any other."""
    return f"Page {hit['page']}" if "page" in hit else hit.get("heading", "")
