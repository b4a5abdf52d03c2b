"""Finds symbols on several branches at once, and tells which branches have each."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from whereat.protocol.requests.lookup import BranchHit
from whereat.search.symbols import Match, merged
from whereat.store.hits import symbol_hit
from whereat.store.view import View

# A symbol's container, name and kind, and how many like it come before it in its file.
_Identity = tuple[str, str, str, int]


def on_branches(views: Mapping[str, View], find: Callable[[View], list[Match]]) -> Iterator[BranchHit]:
    """Each symbol once, best first. One that has only moved within its file is the same symbol."""
    seen = set()
    for view, match in merged((view, find(view)) for view in dict.fromkeys(views.values())):
        file, path = match.located.file, view.path(match.located.file)
        identity = view.derived(file, _identities)[match.located.ordinal]
        if (path, identity) not in seen:
            seen.add((path, identity))
            having = [name for name, other in views.items() if _has(other, path, identity)]
            yield {**symbol_hit(view, match.located), "branch": having[0], "branches": having}


def _has(view: View, path: str, identity: _Identity) -> bool:
    file = view.file(path)
    return file is not None and bool(view.outline(file)) and identity in view.derived(file, _identities)


def _identities(view: View, file: int) -> list[_Identity]:
    earlier: Counter[tuple[str, str, str]] = Counter()
    found = []
    for symbol in view.outline(file):
        key = symbol.container, symbol.name, symbol.kind
        found.append((*key, earlier[key]))
        earlier[key] += 1
    return found
