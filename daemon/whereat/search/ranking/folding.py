"""Folds hits that are copies of a better one into it."""

from collections import defaultdict

from rapidfuzz.distance import Indel

from whereat.protocol.requests.search import SearchHit

_ALIKE = 0.95
_LIKE_SIZE = 0.9
_SHORTEST_COMPARED = 120
_MOST_COMPARED = 50
_MOST_LISTED = 20


class Copies:
    """A copy has the same text as a whole, or is of like size and nearly the same where it matches.

    So is the same section of a page of the same name that is kept for an older version.
    """

    def __init__(self) -> None:
        self._by_content: defaultdict[object, list[tuple[str, SearchHit]]] = defaultdict(list)
        self._by_section: dict[tuple[str, str | None], SearchHit] = {}
        self._shown: list[tuple[str, int, SearchHit]] = []

    def fold(self, hit: SearchHit, path: str, content: object, size: int, is_old_page: bool) -> bool:
        """Whether an earlier hit now stands for this one. `path` tells its file from every other."""
        same = (first for other, first in self._by_content[content] if other != path)
        alike = (
            earlier
            for other, other_size, earlier in self._shown
            if other != path
            and min(size, other_size) >= _LIKE_SIZE * max(size, other_size)
            and Indel.normalized_similarity(hit["text"], earlier["text"], score_cutoff=_ALIKE)
        )
        section = path.rpartition("/")[2].rpartition(".")[0], hit.get("name")
        current = self._by_section.get(section) if is_old_page else None
        if original := next(same, None) or current or next(alike, None):
            copies = original.setdefault("duplicates", [])
            if path not in copies and len(copies) < _MOST_LISTED:
                copies.append(path)
            return True
        self._by_section.setdefault(section, hit)
        self._by_content[content] = self._by_content[content] or [(path, hit)]
        if len(hit["text"]) >= _SHORTEST_COMPARED and len(self._shown) < _MOST_COMPARED:
            self._shown.append((path, size, hit))
        return False
