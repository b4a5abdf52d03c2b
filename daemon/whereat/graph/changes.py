"""The files and symbols that differ between two views.

Within each changed file, old and new symbols are paired by container and name; overloads by their bodies
first, then by their signatures. A pair that differs has a changed signature or body. Of the symbols left over
in all files, two with one name and much the same text are a move. The rest are removed or added, and a
removed one whose text comes again under another name is marked as renamed.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Symbol
from whereat.graph.file_graph import Check
from whereat.graph.signature_text import whole_signature
from whereat.graph.walk import Node
from whereat.protocol.reasons import Reason
from whereat.store.view import View

How = Literal["removed", "signature", "moved", "body", "added"]

_VALUES = ("variable", "constant", "field", "variant")
_NAMESPACES = ("module", "namespace")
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
    signature: str  # All of it, where the symbol's own is cut.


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
    """A file that is pending or skipped in either view, as outside a sparse checkout, is left out."""
    found = []
    for path in sorted({*old.paths.names, *new.paths.names}):
        before, after = old.file(path), new.file(path)
        if (before is None and _is_unread(old, path)) or (after is None and _is_unread(new, path)):
            continue
        if before is None or after is None or not old.same_content(before, new, after):
            found.append(FileChange(path, before, after))
    return found


def _is_unread(view: View, path: str) -> bool:
    return path in view.paths.slots or view.about.why_absent(path) not in (None, Reason.MISSING)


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
    changed = {file.path for file in files}
    gone, come = _unless_reopened(old, gone, new, changed), _unless_reopened(new, come, old, changed)
    found += (Change("moved", a, b) for a, b in _moves(gone, come, check))
    gone, come = _unless_reopened(old, gone, new), _unless_reopened(new, come, old)
    # A docstring may keep the old name, and a recursive call cannot.
    renamed = dict(each for n in (1, -1) for each in _pair(gone[:], come[:], partial(_without_name, count=n)))
    found += (Change("removed", version, None, renamed.get(version)) for version in gone)
    return found + [Change("added", None, version) for version in come]


def _unless_reopened(
    view: View, versions: list[Version], other: View, but: Container[str] = ()
) -> list[Version]:
    """Without the namespaces that the other view has in some file, `but` for some.

    In Ruby, C++ or C#, each file of a module opens it again, so one file more or less is no change to it.
    """
    namesakes = cache(other.symbols_named)

    def is_reopened(version: Version) -> bool:
        symbol, language = version.symbol, view.language(version.node.file)
        # Ruby also opens a class just to put another in it.
        is_namespace = symbol.kind in _NAMESPACES or (symbol.kind == "class" and version.body[1:] == ("end",))
        if not is_namespace or language not in LANGUAGES or LANGUAGES[language].visibility == "file":
            return False
        return any(
            (each.symbol.kind, each.symbol.container) == (symbol.kind, symbol.container)
            and other.language(each.file) == language
            and other.path(each.file) not in but
            for each in namesakes(symbol.name)
        )

    return [version for version in versions if not is_reopened(version)]


def _versions(view: View, file: int | None) -> list[Version]:
    if file is None or not (symbols := view.symbols(file)):
        return []
    lines, inner = view.lines(file), _nested(symbols)
    return [
        Version(
            view.path(file),
            Node(file, ordinal),
            symbol,
            _body(lines, symbol, inner[symbol]),
            whole_signature(lines, symbol),
        )
        for ordinal, symbol in enumerate(symbols)
    ]


def _nested(symbols: Sequence[Symbol]) -> dict[Symbol, list[Symbol]]:
    """The symbols directly inside each. A field that a method assigns is still a line of that method."""
    inner: dict[Symbol, list[Symbol]] = defaultdict(list)
    around: list[Symbol] = []
    for symbol in sorted(symbols, key=lambda each: (each.first_line, -each.last_line)):
        while around and around[-1].last_line < symbol.last_line:
            around.pop()
        is_assigned = bool(around) and symbol.kind in _VALUES and symbol.container == around[-1].container
        if around and symbol.first_line > around[-1].line and not is_assigned:
            inner[around[-1]].append(symbol)
        around.append(symbol)
    return inner


def _body(lines: Sequence[str], symbol: Symbol, inner: list[Symbol]) -> tuple[str, ...]:
    """With no blank lines, and without the indentation of the first."""
    starts = [symbol.first_line - 1, *(each.last_line for each in inner)]
    ends = [*(each.first_line - 1 for each in inner), symbol.last_line]
    own = [line for start, end in zip(starts, ends, strict=True) for line in lines[start:end]]
    margin = own[0].removesuffix(own[0].lstrip()) if own else ""
    return tuple(filter(None, [line.removeprefix(margin).rstrip() for line in own]))


def _header(version: Version) -> str:
    signature = version.signature
    return "".join((signature.partition("=")[0] if version.symbol.kind in _VALUES else signature).split())


def _difference(old: Version, new: Version) -> How | None:
    if old.symbol.kind != new.symbol.kind or _header(old) != _header(new):
        return "signature"
    return "body" if old.body != new.body else None


Key = Callable[[Version], Hashable]

# Overloads share a name, so those that are most alike are paired first.
_SAME_SYMBOL: tuple[Key, ...] = (
    lambda each: (each.symbol.container, each.symbol.name, each.body),
    lambda each: (each.symbol.container, each.symbol.name, each.symbol.signature),
    lambda each: (each.symbol.container, each.symbol.name),
)


def _without_name(version: Version, count: int) -> Hashable:
    if len(version.body) < 2:
        return version
    body = "\n".join(version.body).replace(version.symbol.name, "", count)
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
