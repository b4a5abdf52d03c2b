"""One file's facts, arranged for look-ups by place and by name. Nothing here looks at another file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whereat.analysis.facts import Column, Facts, Link, ScopeKind, Span
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.store.view import View

Links = dict[int, list[Span]]
NO_SCOPE = -1


class Scope(NamedTuple):
    start: int
    end: int
    body: int
    name: int  # The start of its name, or -1.
    kind: int
    parent: int


class Binding(NamedTuple):
    start: int
    link: int  # `Link.MODULE` for an import.


def code_of(view: View, file: int) -> "Code | None":
    """None for a file that no grammar has read."""
    return view.derived(file, _read, 4)


def _read(view: View, file: int) -> "Code | None":
    packed = view.facts(file)
    return Code(Facts.unpack(packed)) if packed else None


class Code:
    """A name is known by the offset of its start."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.language = LANGUAGES[facts.language]
        # Single items come several times faster from a memoryview than from numpy.
        self._lines = facts.lines[0].data
        self._starts, self._numbers = (column.data for column in facts.tokens)
        self._link_starts, self._link_ends, self._from, self._to, self._kinds = (c.data for c in facts.links)
        self._scope_starts = facts.scopes[0].data
        self._scopes: dict[int, Scope] = {}
        self._bindings: dict[str, dict[int, list[Binding]]] = {}

    # Places and names.

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._lines, offset)
        return line, offset - self._lines[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._lines[line - 1] + column - 1

    def indentation(self, offset: int) -> int:
        """About how deep the line is: the column of its first name."""
        line_start = self._lines[bisect_right(self._lines, offset) - 1]
        return self._starts[bisect_left(self._starts, line_start)] - line_start

    def name(self, start: int) -> str:
        index = bisect_left(self._starts, start)
        found = index < len(self._starts) and self._starts[index] == start
        return self.facts.names[self._numbers[index]] if found else ""

    def name_touching(self, offset: int) -> int | None:
        """The name that holds the offset or ends at it."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or self._starts[index] + len(self.facts.names[self._numbers[index]]) < offset:
            return None
        return self._starts[index]

    def names_between(self, start: int, end: int) -> list[int]:
        return self._starts[bisect_left(self._starts, start) : bisect_left(self._starts, end)].tolist()

    def occurrences(self, name: str) -> list[int]:
        starts, numbers = self.facts.tokens
        found: list[int] = starts[numbers == self._number(name)].tolist()
        return found

    def _number(self, name: str) -> int:
        try:
            return self.facts.names.index(name)
        except ValueError:
            return -1

    # Links.

    def links(self, start: int, end: int) -> Links:
        """The operands of all links of a span, by kind. Empty operands are left out."""
        found: Links = {}
        index = bisect_left(self._link_starts, start)
        for row in range(index, bisect_right(self._link_starts, start, index)):
            if self._link_ends[row] == end:
                operands = found.setdefault(self._kinds[row], [])
                if self._from[row] < self._to[row]:
                    operands.append((self._from[row], self._to[row]))
        return found

    def links_of(self, start: int) -> Links:
        return self.links(start, start + len(self.name(start)))

    def rows(self, link: Link) -> list[tuple[Span, Span]]:
        """Each span that has such a link, with its operand."""
        table = self.facts.links
        return [((a, b), (c, d)) for a, b, c, d in table[:4, table[4] == link].T.tolist()]

    def spans_in(self, scope: int, link: Link) -> list[Span]:
        """The spans with such a link that are directly in a function or type."""
        start, end = self.scope(scope)[:2]
        rows = range(bisect_left(self._link_starts, start), bisect_left(self._link_starts, end))
        table = self.facts.links[:, rows.start : rows.stop]
        spans = zip(*table[:2, table[4] == link].tolist(), strict=True)
        return [span for span in spans if self._holder(*span) == scope]

    def _holder(self, start: int, end: int) -> int:
        for index, scope in self.scopes_around(start):
            if scope.kind != ScopeKind.BLOCK and scope.start < start and end <= scope.end:
                return index
        return 0

    def last_name(self, span: Span) -> int | None:
        """The name that a span ends in: `c` of `a.b.c`."""
        start = self.name_touching(span[1] - 1)
        return start if start is not None and start + len(self.name(start)) == span[1] else None

    def head(self, span: Span) -> int | None:
        """The name that says what an expression is: `B` of `*a.B<T>()`."""
        while inner := next(self._inner_spans(span), None):
            span = inner
        return self.last_name(span)

    def _inner_spans(self, span: Span) -> Iterator[Span]:
        links = self.links(*span)
        for link in (Link.GENERIC, Link.CALL, Link.SAME):
            yield from (inner for inner in links.get(link, ()) if inner[1] - inner[0] < span[1] - span[0])

    def callee_around(self, offset: int) -> Span | None:
        """The callee of the innermost call whose arguments hold the offset."""
        starts, ends, _, callee_ends, _ = calls = self._calls
        around = np.flatnonzero((starts <= offset) & (callee_ends <= offset) & (offset < ends))
        if not len(around):
            return None
        row = around[callee_ends[around].argmax()]
        return calls.item(2, row), calls.item(3, row)

    @cached_property
    def _calls(self) -> Column:
        return self.facts.links[:, self.facts.links[4] == Link.CALL]

    @cached_property
    def _callee_ends(self) -> memoryview:
        return np.sort(self._calls[3]).data

    def is_called(self, start: int, name: str) -> bool:
        ends, end = self._callee_ends, start + len(name)
        index = bisect_left(ends, end)
        return index < len(ends) and ends[index] == end

    @cached_property
    def _types(self) -> Column:
        return self.facts.links[2:4, self.facts.links[4] == Link.TYPE]

    def is_in_type(self, offset: int) -> bool:
        starts, ends = self._types
        return bool(((starts <= offset) & (offset < ends)).any())

    @cached_property
    def base_names(self) -> set[int | None]:
        return {self.head(span) for span, _ in self.rows(Link.BASE)}

    @cached_property
    def _module_paths(self) -> list[Span]:
        return [span for span, _ in self.rows(Link.MODULE)]

    def module_path_around(self, offset: int) -> Span | None:
        index = bisect_left(self._module_paths, (offset + 1, 0)) - 1
        return self._module_paths[index] if index >= 0 and offset < self._module_paths[index][1] else None

    # Scopes.

    def scope(self, index: int) -> Scope:
        if index not in self._scopes:
            self._scopes[index] = Scope._make(self.facts.scopes[:, index].tolist())
        return self._scopes[index]

    def scopes_around(self, offset: int) -> Iterator[tuple[int, Scope]]:
        """From the innermost to the file's own."""
        index = bisect_right(self._scope_starts, offset) - 1
        while index != NO_SCOPE:
            scope = self._scopes.get(index) or self.scope(index)
            if offset < scope.end:
                yield index, scope
            index = scope.parent

    def scope_named(self, start: int) -> int | None:
        """The scope that the definition of this name opens."""
        return next((index for index, scope in self.scopes_around(start) if scope.name == start), None)

    def scopes_spanning(self, span: Span) -> list[int]:
        """The anonymous scopes that an expression is."""
        rows = range(bisect_left(self._scope_starts, span[0], 1), bisect_right(self._scope_starts, span[0]))
        return [index for index in rows if self.scope(index).end == span[1] and self.scope(index).name < 0]

    def owner(self, scope: Scope) -> Span | None:
        """The type that a method, or a block of them, is written outside of."""
        links = self.links_of(scope.name) if scope.name >= 0 else self.links(scope.start, scope.end)
        return next(iter(links.get(Link.OWNER, ())), None)

    def container(self, offset: int) -> list[str]:
        """The names of the definitions around a place, outermost first."""
        starts: list[int | None] = []
        for _, scope in self.scopes_around(offset):
            if scope.name != offset:
                starts.append(scope.name)
            if owner := self.owner(scope):
                starts.append(self.head(owner))
        return [self.name(start) for start in reversed(starts) if start is not None and start >= 0]

    # Bindings.

    @cached_property
    def import_at(self) -> dict[int, Import]:
        """Each import, under its own place and those of its name and alias."""
        places = self.facts.import_places.T.tolist()
        return {
            at: each for row, each in zip(places, self.facts.imports, strict=True) for at in row if at >= 0
        }

    @cached_property
    def mentions(self) -> set[int]:
        """The names that are no use of what they mean: new names for it, and names in strings."""
        _, names, aliases = self.facts.import_places
        starts, kinds = self.facts.links[::4]
        renamings = aliases[(names >= 0) & (names != aliases)].tolist()
        return {*renamings, *starts[(kinds == Link.QUOTED) | (kinds == Link.EXPORT)].tolist()}

    @cached_property
    def wildcards(self) -> list[Import]:
        return [each for each in self.facts.imports if each.name == "*"]

    @cached_property
    def exports(self) -> dict[str, list[Span]]:
        """The expressions that other files import under a name that is not their own."""
        found: dict[str, list[Span]] = {}
        for (start, _), value in self.rows(Link.EXPORT):
            found.setdefault(self.name(start), []).append(value)
        if defaults := [value for _, value in self.rows(Link.DEFAULT_EXPORT)]:
            found["default"] = defaults
        return found

    @cached_property
    def export_names(self) -> dict[int | None, list[str]]:
        """What `exports` calls each name that it holds."""
        found: dict[int | None, list[str]] = {}
        for name, values in self.exports.items():
            for value in values:
                found.setdefault(self.last_name(value), []).append(name)
        return found

    @cached_property
    def _binders(self) -> tuple[Column, ...]:
        starts, kinds = self.facts.links[::4, self.facts.links[4] >= Link.OUTER]
        tokens = self.facts.tokens
        return (
            starts,
            kinds,
            tokens[1].take(tokens[0].searchsorted(starts), mode="clip") if len(tokens[0]) else starts,
        )

    def bindings(self, name: str) -> dict[int, list[Binding]]:
        """All that bind a name, by scope, in the order of the text."""
        if name not in self._bindings:
            starts, kinds, numbers = self._binders
            rows = np.flatnonzero(numbers == self._number(name))
            links: dict[int, set[int]] = {}
            for start, link in zip(starts[rows].tolist(), kinds[rows].tolist(), strict=True):
                if start not in self.import_at:
                    links.setdefault(start, set()).add(link)
            for row, each in enumerate(self.facts.imports):
                if each.alias == name:
                    links[self.facts.import_places.item(0, row)] = {Link.MODULE}
            found: dict[int, list[Binding]] = {}
            for start in sorted(links):
                for link in _strongest(links[start]):
                    found.setdefault(self._home(start, link), []).append(Binding(start, link))
            self._bindings[name] = found
        return self._bindings[name]

    def _home(self, start: int, link: int) -> int:
        if link >= Link.VARIABLE and Link.OWNER in self.links_of(start):
            return NO_SCOPE
        for index, scope in self.scopes_around(start):
            if link == Link.FIELD:
                if scope.kind == ScopeKind.TYPE:
                    return index
            elif scope.name != start and not (link == Link.HOISTED and scope.kind == ScopeKind.BLOCK):
                return index
        return NO_SCOPE


def _strongest(links: set[int]) -> set[int]:
    """Of the ways in which one name binds, those that count. A parameter can be a field as well."""
    if Link.HOISTED in links and links <= {Link.HOISTED, Link.VARIABLE, Link.LOCAL}:
        return {Link.HOISTED}
    return links if Link.FIELD in links else {max(links)}
