"""The files and symbols that differ between two views."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from whereat.analysis.model import Symbol
from whereat.graph.file_graph import Check
from whereat.graph.walk import Node
from whereat.store.view import View

How = Literal["removed", "signature", "moved", "body", "added"]

_VALUES = ("variable", "constant", "field", "variant")
_LEAST_LIKENESS = 0.6


class FileChange(NamedTuple):
    """A path's slot before and after; None where there is no such file."""

    path: str
    old: int | None
    new: int | None


@dataclass(frozen=True, eq=False)
class Version:
    """A symbol in one view. `body` is its own lines, without those of the symbols inside it."""

    path: str
    node: Node
    symbol: Symbol
    body: tuple[str, ...]


class Change(NamedTuple):
    how: How
    old: Version | None
    new: Version | None
    renamed: Version | None = None  # What a removed symbol seems to be called now.

    @property
    def latest(self) -> Version:
        found = self.new or self.old
        assert found
        return found


def changed_files(old: View, new: View) -> list[FileChange]:
    """A file that is pending in either view is left out: it may be the same."""
    found = []
    for path in sorted({*old.paths.names, *new.paths.names}):
        before, after = old.paths.slots.get(path), new.paths.slots.get(path)
        if (before is not None and not old.present[before]) or (after is not None and not new.present[after]):
            continue
        if before is None or after is None or old.identity(before) != new.identity(after):
            found.append(FileChange(path, before, after))
    return found


def changed_symbols(old: View, new: View, files: list[FileChange], check: Check) -> list[Change]:
    found: list[Change] = []
    gone: list[Version] = []
    come: list[Version] = []
    for file in files:
        check()
        before, after = _versions(old, file.old), _versions(new, file.new)
        for key in _SAME_SYMBOL:
            found += (Change(how, a, b) for a, b in _pair(before, after, key) if (how := _difference(a, b)))
        gone += before
        come += after
    found += (Change("moved", a, b) for a, b in _moves(gone, come, check))
    renamed = dict(_pair(list(gone), list(come), _without_name))
    found += (Change("removed", version, None, renamed.get(version)) for version in gone)
    return found + [Change("added", None, version) for version in come]


def _versions(view: View, file: int | None) -> list[Version]:
    if file is None or not (symbols := view.symbols(file)):
        return []
    lines = view.lines(file)
    bodies: list[list[str]] = [[] for _ in symbols]
    owners: dict[int, list[int]] = {}
    # Longest first, so that a line ends up with the innermost symbols. A first line is shared.
    for ordinal, symbol in sorted(
        enumerate(symbols), key=lambda each: each[1].first_line - each[1].last_line
    ):
        for number in range(symbol.first_line, min(symbol.last_line, len(lines)) + 1):
            around = owners.get(number, [])
            # A field that a method assigns is still a line of that method.
            shares = symbol.kind in _VALUES and any(symbols[o].container == symbol.container for o in around)
            owners[number] = [o for o in around if shares or symbols[o].line == number] + [ordinal]
    for number in sorted(owners):
        if line := lines[number - 1].rstrip():
            for ordinal in owners[number]:
                bodies[ordinal].append(line)
    return [
        Version(view.path(file), Node(file, ordinal), symbol, _dedented(body))
        for ordinal, (symbol, body) in enumerate(zip(symbols, bodies, strict=True))
    ]


def _dedented(lines: list[str]) -> tuple[str, ...]:
    margin = lines[0].removesuffix(lines[0].lstrip()) if lines else ""
    return tuple(line.removeprefix(margin) for line in lines)


def _header(symbol: Symbol) -> str:
    return "".join(
        (symbol.signature.partition("=")[0] if symbol.kind in _VALUES else symbol.signature).split()
    )


def _difference(old: Version, new: Version) -> How | None:
    if old.symbol.kind != new.symbol.kind or _header(old.symbol) != _header(new.symbol):
        return "signature"
    return "body" if old.body != new.body else None


Key = Callable[[Version], Hashable]

# Overloads share a name, so those that are most alike are paired first.
_SAME_SYMBOL: tuple[Key, ...] = (
    lambda each: (each.symbol.container, each.symbol.name, each.body),
    lambda each: (each.symbol.container, each.symbol.name, each.symbol.signature),
    lambda each: (each.symbol.container, each.symbol.name),
)


def _without_name(version: Version) -> Hashable:
    if len(version.body) < 2:
        return version
    body = tuple(line.replace(version.symbol.name, "") for line in version.body)
    return version.path, version.symbol.container, body


def _pair(old: list[Version], new: list[Version], key: Key) -> list[tuple[Version, Version]]:
    """Takes the versions with equal keys out of both lists."""
    waiting: dict[Hashable, list[Version]] = defaultdict(list)
    for version in reversed(new):
        waiting[key(version)].append(version)
    pairs = [(version, partners.pop()) for version in old if (partners := waiting.get(key(version)))]
    _take_out(pairs, old, new)
    return pairs


def _take_out(pairs: list[tuple[Version, Version]], old: list[Version], new: list[Version]) -> None:
    paired = {version for pair in pairs for version in pair}
    for versions in (old, new):
        versions[:] = [version for version in versions if version not in paired]


def _moves(gone: list[Version], come: list[Version], check: Check) -> Iterator[tuple[Version, Version]]:
    """Takes out the symbols that left one place and came to another, with much the same text."""
    yield from _pair(gone, come, _SAME_SYMBOL[0])
    namesakes: dict[str, list[Version]] = defaultdict(list)
    for version in come:
        namesakes[version.symbol.name].append(version)
    pairs = []
    for version in gone:
        check()
        candidates = namesakes[version.symbol.name]
        likeness = [_likeness(version, other) for other in candidates]
        if likeness and max(likeness) >= _LEAST_LIKENESS:
            pairs.append((version, candidates.pop(likeness.index(max(likeness)))))
    _take_out(pairs, gone, come)
    yield from pairs


def _likeness(old: Version, new: Version) -> float:
    if old.symbol.container == new.symbol.container:
        return Indel.normalized_similarity(" ".join(old.body).split(), " ".join(new.body).split())
    # Short members of unrelated types are often alike, so the shared first line counts for nothing.
    if len(old.body) < 3 and old.path != new.path:
        return 0
    return Indel.normalized_similarity(old.body[1:], new.body[1:]) if old.body[1:] else 0
