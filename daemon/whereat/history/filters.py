"""Which commits a request's `author`, `since` and `path` let through."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whereat.sources import commits
from whereat.sources.commits import Commit
from whereat.store.arrays import Mask
from whereat.store.history import HistoryStore
from whereat.store.paths import PathTable


class Filters(NamedTuple):
    author: str = ""
    since: float | None = None
    globs: Sequence[str] = ()
    folder: str = ""

    def allowed(self, store: HistoryStore, root: str, among: Mask) -> Mask:
        """Of some commits, those that have been read and pass."""
        count, table = len(among), store.table
        allowed = among & table.has_words[:count]
        if self.since is not None:
            allowed &= store.graph.times[:count] >= self.since
        if self.author and allowed.any():
            written = table.authors.names.copy()
            pairs = zip(written, commits.canonical_identities(root, written), strict=True)
            wanted = [number for number, pair in enumerate(pairs) if self._is_author(*pair)]
            allowed &= np.isin(table.author[:count], wanted)
        if self.globs or self.folder:
            numbers, paths = table.changes
            matching = np.logical_and.reduce(
                [table.paths_matching(each)[paths] for each in self._glob_lists()]
            )
            allowed &= np.isin(np.arange(count), numbers[matching])
        return allowed

    def passes(self, commit: Commit, paths: Sequence[str]) -> bool:
        return (
            (self.since is None or commit.time >= self.since)
            and self._is_author(commit.identity, f"{commit.author} <{commit.email}>")
            and bool(self.matching(paths))
        )

    def matching(self, paths: Sequence[str]) -> Sequence[str]:
        for globs in self._glob_lists():
            table = PathTable(paths)
            paths = [table.names[slot] for slot in np.flatnonzero(table.matching(globs))]
        return paths

    def _glob_lists(self) -> list[Sequence[str]]:
        """A path must match each list."""
        folder = ["/" + re.sub(r"[^\w/]", r"\\\g<0>", self.folder)] if self.folder else []
        return [globs for globs in (self.globs, folder) if globs]

    def _is_author(self, *identities: str) -> bool:
        return any(_folded(self.author) in _folded(identity) for identity in identities)


def _folded(text: str) -> str:
    """Without case and accents, which few type."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
