"""The first tag that contains each commit: of those that do, the one whose own commit is oldest."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from whereat.store.arrays import Ints
from whereat.store.history import HistoryStore

# Gives the numbers of some commits, once they are in the graph.
Numbering = Callable[[HistoryStore, Iterable[str]], Mapping[str, int]]

_LIKE_A_RELEASE = re.compile(r"\d+\.\d+$")


class FirstTags(NamedTuple):
    """It stays right as the graph grows, since a later commit is in none of these tags."""

    tagged: Ints  # For each commit, the first tagged one that contains it.
    names: Mapping[int, str]

    def of(self, store: HistoryStore, commits: Iterable[str]) -> dict[str, str | None]:
        numbers = store.numbers(commits).items()
        return {id: self.names.get(self.tagged.item(n)) for id, n in numbers if n < len(self.tagged)}


def first_tags(store: HistoryStore, tags: Mapping[str, str], numbering: Numbering) -> FirstTags | None:
    """`tags` has the object that each one leads to."""

    def compute() -> FirstTags:
        numbers, names = numbering(store, tags.values()), dict[int, str]()
        # Of several names for one commit, `2.0` says more than `2.0rc1` or `latest`.
        for name in sorted(tags, key=lambda name: (not _LIKE_A_RELEASE.search(name), name)):
            if tags[name] in numbers:
                names.setdefault(numbers[tags[name]], name)
        graph = store.graph
        return FirstTags(graph.first_reaching(sorted(names, key=lambda n: (graph.times[n], n))), names)

    return store.derived.get((first_tags, tuple(tags.items())), compute) if tags else None
