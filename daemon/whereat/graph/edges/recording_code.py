"""Stands in for a file's `Code`, and notes which parts of its outline are read.

The accessors that read the tables are listed here, each with the parts that its answer follows from. Any
other method of `Code` is run on this object, and so reads through them. What gets past them counts as reading
the whole file. So a new accessor can cost work, but never a stale answer.
"""

import functools
import inspect
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

from whereat.analysis.facts import Link, Span
from whereat.graph.edges import outlines
from whereat.graph.edges.outlines import BODY, EVERYTHING, HEADER, IMPORTS, links_part
from whereat.graph.names.code import Code
from whereat.graph.names.scopes import Binding, Scope

T = TypeVar("T")


def _at_offset(method: Callable[..., Any]) -> Callable[..., Any]:
    """For an accessor whose answer follows from the region at its first argument."""

    def read(self: "RecordingCode", offset: int, *others: object) -> Any:
        self._read.add(self._region_names[bisect_right(self._region_starts, offset) - 1])
        return method(self._code, offset, *others)

    return read


def _over_span(method: Callable[..., Any]) -> Callable[..., Any]:
    def read(self: "RecordingCode", span: Span) -> Any:
        self._read_between(*span)
        return method(self._code, span)

    return read


def _between(method: Callable[..., Any]) -> Callable[..., Any]:
    def read(self: "RecordingCode", start: int, end: int) -> Any:
        self._read_between(start, end)
        return method(self._code, start, end)

    return read


def _by_key(method: Callable[..., Any], part_of: Callable[[Any], str]) -> Callable[..., Any]:
    """For an accessor that has a part of its own for each argument."""

    def read(self: "RecordingCode", key: object) -> Any:
        self._read.add(part_of(key))
        return method(self._code, key)

    return read


def _of_links(name: str, *links: Link) -> property:
    """For a property that follows from all the links of some kinds."""

    def read(self: "RecordingCode") -> Any:
        self._read.update(map(links_part, links))
        return getattr(self._code, name)

    return property(read)


class RecordingCode:
    def __init__(self, code: Code, regions: outlines.Regions, read: set[str]) -> None:
        self._code, self._regions, self._read = code, regions, read
        self._region_starts, self._region_names = regions.starts, regions.names
        self.facts = _RecordingFacts(code, read)
        # These are in the part `EXISTS`, or only turn one form of a place into another.
        self.language, self.rules, self.wildcards = code.language, code.rules, code.wildcards
        self.position, self.offset = code.position, code.offset
        # An import is in the digests of its region and of its name, and a place comes from one of those.
        self.import_at = code.import_at

    def __getattr__(self, name: str) -> Any:
        if inspect.isfunction(method := getattr(Code, name, None)):
            return functools.partial(method, self)
        self._read.add(EVERYTHING)
        return getattr(self._code, name)

    name = _at_offset(Code.name)
    links = _at_offset(Code.links)
    links_of = _at_offset(Code.links_of)
    indentation = _at_offset(Code.indentation)
    is_called = _at_offset(Code.is_called)
    is_in_type = _at_offset(Code.is_in_type)
    callee_around = _at_offset(Code.callee_around)
    module_path_around = _at_offset(Code.module_path_around)
    scopes_around = _at_offset(Code.scopes_around)
    scope_named = _at_offset(Code.scope_named)
    container = _at_offset(Code.container)
    last_name = _over_span(Code.last_name)
    head = _over_span(Code.head)
    scopes_spanning = _over_span(Code.scopes_spanning)
    names_between = _between(Code.names_between)
    links_between = _between(Code.links_between)
    occurrences = _by_key(Code.occurrences, outlines.uses_part)
    rows = _by_key(Code.rows, links_part)
    has = _by_key(Code.has, outlines.presence_part)
    import_from = _by_key(Code.import_from, lambda _: IMPORTS)
    exports = _of_links("exports", Link.EXPORT, Link.DEFAULT_EXPORT)
    is_one_value = _of_links("is_one_value", Link.DEFAULT_EXPORT)

    def _region_at(self, offset: int) -> str:
        return self._region_names[bisect_right(self._region_starts, offset) - 1]

    def _read_between(self, start: int, end: int) -> None:
        starts = self._region_starts
        first, last = bisect_right(starts, start) - 1, bisect_right(starts, max(start, end - 1))
        self._read.update(self._region_names[first:last])

    def _read_scope(self, index: int) -> str:
        """All that is directly in a scope. Returns the region in which it starts."""
        header = self._region_at(self._code.scope(index).start) if index else BODY
        self._read.update((header, header.replace(HEADER, BODY, 1)))
        return header

    def bindings(self, name: str) -> Mapping[int, list[Binding]]:
        if name in self.language.self_names:
            return _SelfBindings(self, name)
        self._read.add(EVERYTHING if self.language.ignores_case else outlines.bindings_part(name))
        return self._code.bindings(name)

    def scope(self, index: int) -> Scope:
        scope = self._code.scope(index)
        if index:
            self._read.add(self._region_at(scope.start))
        return scope

    def owner(self, scope: Scope) -> Span | None:
        if scope.parent >= 0:
            self._read.add(self._region_at(max(scope.start, scope.name)))
        return self._code.owner(scope)

    def spans_in(self, scope: int, link: Link) -> list[Span]:
        self._read_scope(scope)
        return self._code.spans_in(scope, link)

    def children(self, index: int) -> list[int]:
        self._read.add(outlines.children_part(self._read_scope(index)))
        return self._code.children(index)

    def around(self, operand: Span) -> list[tuple[Span, int]]:
        self._read.add(self._region_at(operand[0]))
        return self._code.around(operand)

    def call_of(self, name_end: int) -> Span | None:
        self._read.add(self._region_at(name_end - 1))
        return self._code.call_of(name_end)

    def of_scope(self, read: Callable[[Code, int], T], scope: int) -> T:
        known = self._regions.read_for_scope
        if (read, scope) not in known:
            parts: set[str] = set()
            read(cast(Code, RecordingCode(self._code, self._regions, parts)), scope)
            known[read, scope] = frozenset(parts)
        self._read |= known[read, scope]
        return self._code.of_scope(read, scope)

    @property
    def headers(self) -> "_Headers":
        return _Headers(self)

    @property
    def narrowings(self) -> "_Narrowings":
        return _Narrowings(self)


class _SelfBindings(Mapping[int, list[Binding]]):
    """Every method binds `self`, so one more method must not concern those who looked it up in another."""

    def __init__(self, owner: RecordingCode, name: str) -> None:
        self._owner, self._name = owner, name

    def __getitem__(self, index: int) -> list[Binding]:
        owner, code = self._owner, self._owner._code
        owner._read.add(outlines.shared_bindings_part(self._name))
        if outlines.is_local_scope(code, index):
            owner._read_between(code.scope(index).start, code.scope(index).end)
        return code.bindings(self._name)[index]

    def __iter__(self) -> Iterator[int]:
        self._owner._read.add(outlines.bindings_part(self._name))
        return iter(self._owner._code.bindings(self._name))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Headers:
    def __init__(self, owner: RecordingCode) -> None:
        self._owner = owner

    def __contains__(self, start: int) -> bool:
        self._owner._read.add(self._owner._region_at(start))
        return start in self._owner._code.headers

    def __iter__(self) -> Iterator[int]:
        self._owner._read.add(EVERYTHING)
        return iter(self._owner._code.headers)


class _Narrowings:
    def __init__(self, owner: RecordingCode) -> None:
        self._owner = owner

    def get(self, name: str, default: object) -> object:
        self._owner._read.add(outlines.narrowings_part(name))
        return self._owner._code.narrowings.get(name, default)


class _RecordingFacts:
    def __init__(self, code: Code, read: set[str]) -> None:
        self._facts, self._read = code.facts, read
        self.package, self.language = code.facts.package, code.facts.language

    def __getattr__(self, name: str) -> Any:
        self._read.add(IMPORTS if name == "imports" else EVERYTHING)
        return getattr(self._facts, name)
