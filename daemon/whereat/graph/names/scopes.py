"""The scopes of one file, and what binds each name in them. Nothing here looks at another file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from whereat.analysis.facts import (
    KIND,
    PARENT,
    SPAN,
    START,
    Column,
    Facts,
    Link,
    ScopeKind,
    Span,
)
from whereat.analysis.model import Import
from whereat.graph.names.tables import Links, Tables, items
from whereat.store.memo import derived_property

NO_SCOPE = -1


class Scope(NamedTuple):
    start: int
    end: int
    body: int
    name: int  # The start of its name, or -1.
    kind: int
    parent: int

    @property
    def is_function(self) -> bool:
        return self.kind in (ScopeKind.FUNCTION, ScopeKind.PROPERTY)


class Binding(NamedTuple):
    start: int
    link: int  # `Link.MODULE` for an import.

    @property
    def is_variable(self) -> bool:
        return Link.LOCAL <= self.link <= Link.FIELD


class Scopes(Tables):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._scope_starts = items(facts.scopes[START])
        self._scopes: dict[int, Scope] = {}
        self._bindings: dict[str, dict[int, list[Binding]]] = {}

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

    def children(self, index: int) -> list[int]:
        found: list[int] = np.flatnonzero(self.facts.scopes[PARENT] == index).tolist()
        return found

    def scope_named(self, start: int) -> int | None:
        """The scope that the definition of this name opens."""
        return next((index for index, scope in self.scopes_around(start) if scope.name == start), None)

    def scopes_spanning(self, span: Span) -> list[int]:
        """The anonymous scopes that an expression is."""
        rows = range(bisect_left(self._scope_starts, span[0], 1), bisect_right(self._scope_starts, span[0]))
        return [index for index in rows if self.scope(index).end == span[1] and self.scope(index).name < 0]

    def owner(self, scope: Scope) -> Span | None:
        """The type that a method, or a block of them, is written outside of."""
        return next(iter(self.header_links(scope).get(Link.OWNER, ())), None)

    def header_links(self, scope: Scope) -> Links:
        return self.links_of(scope.name) if scope.name >= 0 else self.links(scope.start, scope.end)

    def function_named(self, start: int) -> int | None:
        """The scope that has the parameters of the function that a name defines."""
        index = self.scope_named(start) if start >= 0 else None
        if index is None or self.scope(index).kind != ScopeKind.FUNCTION:
            return None
        # In `f = (x) => x` they are those of the value.
        values = self.links_of(start).get(Link.VALUE, ())
        return next((inner for value in values for inner in self.scopes_spanning(value)), index)

    def container(self, offset: int) -> list[str]:
        """The names of the definitions around a place, outermost first."""
        starts: list[int | None] = []
        for _, scope in self.scopes_around(offset):
            if scope.name != offset:
                starts.append(scope.name)
            if owner := self.owner(scope):
                starts.append(self.head(owner))
        return [self.name(start) for start in reversed(starts) if start is not None and start >= 0]

    def spans_in(self, scope: int, link: Link) -> list[Span]:
        """The spans with such a link that are directly in a function or type."""
        start, end, *_ = self.scope(scope)
        table = self.links_between(start, end)
        spans = zip(*table[SPAN, table[KIND] == link].tolist(), strict=True)
        return [span for span in spans if self.holder(*span) == scope]

    def holder(self, start: int, end: int) -> int:
        """The innermost function or type that a span is inside."""
        for index, scope in self.scopes_around(start):
            if (
                scope.kind != ScopeKind.BLOCK
                and scope.start <= start
                and end <= scope.end
                and (scope.start, scope.end) != (start, end)
            ):
                return index
        return 0

    # Imports, exports and bindings.

    @derived_property
    def import_at(self) -> dict[int, Import]:
        """Each import, under its own place and those of its name and alias."""
        places = self.facts.import_places.T.tolist()
        return {
            at: each for row, each in zip(places, self.facts.imports, strict=True) for at in row if at >= 0
        }

    def import_from(self, offset: int) -> Import | None:
        """The first import at a place or after it."""
        row = int(self.facts.import_places[START].searchsorted(offset))
        return self.facts.imports[row] if row < len(self.facts.imports) else None

    @derived_property
    def mentions(self) -> set[int]:
        """The names that are no use of what they mean: new names for it, and names in strings."""
        _, names, aliases = self.facts.import_places
        starts, *_, kinds = self.facts.links
        renamings = aliases[(names >= 0) & (names != aliases)].tolist()
        return {*renamings, *starts[(kinds == Link.QUOTED) | (kinds == Link.EXPORT)].tolist()}

    @derived_property
    def headers(self) -> set[int]:
        """The names that define or declare a function or a type."""
        starts, *_, kinds = self.facts.links
        return set(starts[kinds >= Link.DEFINITION].tolist())

    @derived_property
    def wildcards(self) -> list[Import]:
        return [each for each in self.facts.imports if each.name == "*"]

    @derived_property
    def _binders(self) -> tuple[Column, ...]:
        """The start, the link and the name's number of all that bind."""
        starts, *_, kinds = self.facts.links[:, self.facts.links[KIND] >= Link.OUTER]
        token_starts, numbers = self.facts.tokens
        # A name that the parser made up, to mend a syntax error, has no token.
        rows = token_starts.searchsorted(starts)
        real = np.append(token_starts, -1)[rows] == starts
        return starts[real], kinds[real], numbers[rows[real]]

    def bindings(self, name: str) -> dict[int, list[Binding]]:
        """All that bind a name, by scope, in the order of the text."""
        if name not in self._bindings:
            starts, kinds, numbers = self._binders
            rows = reduce(or_, (numbers == self._number(each) for each in self.spellings(name))).nonzero()[0]
            links: dict[int, set[int]] = {}
            for start, link in zip(starts[rows].tolist(), kinds[rows].tolist(), strict=True):
                if start not in self.import_at:
                    links.setdefault(start, set()).add(link)
            for row, each in enumerate(self.facts.imports):
                if each.alias == name:
                    links[self.facts.import_places.item(START, row)] = {Link.MODULE}
            found: dict[int, list[Binding]] = {}
            for start in sorted(links):
                for link in _strongest(links[start]):
                    found.setdefault(self._home(start, link), []).append(Binding(start, link))
            self._bindings[name] = found
        return self._bindings[name]

    def defines_variable(self, start: int) -> bool:
        return start >= 0 and max(self.links_of(start), default=0) <= Link.FIELD

    def end_of(self, binding: Binding) -> int:
        """Where the statement that binds ends."""
        return max(
            (end for _, end in self.links_of(binding.start).get(binding.link, ())), default=binding.start
        )

    def sources(self, start: int) -> list[Span]:
        """The expressions that a local gets its value from, through the patterns around it too."""
        spans = [(start, start + len(self.name(start)))]
        for span in spans:
            spans += [
                outer
                for outer, link in self.around(span)
                if link in (Link.TUPLE, Link.SAME) and outer not in spans
            ]
        links = [self.links(*span) for span in spans]
        return [source for each in links for source in (*each.get(Link.VALUE, ()), *each.get(Link.ITEMS, ()))]

    def is_named_as_its_type(self, start: int) -> bool:
        """As in `struct inode *inode`, `url *url.URL` or `Color Color`."""
        types = self.links_of(start).get(Link.TYPE, ())
        return any(self.name(at) == self.name(start) for span in types for at in self.names_between(*span))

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
