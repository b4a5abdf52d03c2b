"""Looks up the names and the links of one file by their places."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from whereat.analysis.facts import (
    END,
    KIND,
    OFFSETS,
    OPERAND,
    OPERAND_END,
    OPERAND_START,
    SPAN,
    START,
    Column,
    Facts,
    Link,
    Span,
)
from whereat.analysis.languages import LANGUAGES
from whereat.store.memo import derived_property

Links = dict[int, list[Span]]


def items(column: Column) -> Sequence[int]:
    """Single items come several times faster from a memoryview than from numpy."""
    return column.data


class Tables:
    """A name is known by the offset of its start."""

    subscripts_are_generics = False

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.language = LANGUAGES[facts.language]
        self._lines = items(facts.lines[START])
        self._starts, self._numbers = map(items, facts.tokens)
        self._rows: dict[Link, Sequence[tuple[Span, Span]]] = {}
        self._count = len(self._starts)
        self._link_starts, self._link_ends, self._from, self._to, self._kinds = map(items, facts.links)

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
        found = index < self._count and self._starts[index] == start
        return self.facts.names[self._numbers[index]] if found else ""

    def name_touching(self, offset: int) -> int | None:
        """The name that holds the offset or ends at it."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or self._starts[index] + len(self.facts.names[self._numbers[index]]) < offset:
            return None
        return self._starts[index]

    def names_between(self, start: int, end: int) -> Sequence[int]:
        return self._starts[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def occurrences(self, name: str) -> list[int]:
        starts, numbers = self.facts.tokens
        found: list[int] = starts[numbers == self._number(name)].tolist()
        return found

    def spellings(self, name: str) -> list[str]:
        """The name, and where case does not matter, the other ways in which the file writes it."""
        others = self._by_lower_case.get(name.lower(), ()) if self.language.ignores_case else ()
        return [name, *(each for each in others if each != name)]

    @derived_property
    def _by_lower_case(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.facts.names:
            found.setdefault(name.lower(), []).append(name)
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

    def rows(self, link: Link) -> Sequence[tuple[Span, Span]]:
        """Each span that has such a link, with its operand."""
        if link not in self._rows:
            table = self.facts.links
            found = table[OFFSETS, table[KIND] == link].T.tolist() if self.has(link) else ()
            self._rows[link] = tuple(((a, b), (c, d)) for a, b, c, d in found)
        return self._rows[link]

    def links_between(self, start: int, end: int) -> Column:
        return self.facts.links[
            :, bisect_left(self._link_starts, start) : bisect_left(self._link_starts, end)
        ]

    def has(self, link: Link) -> bool:
        return link in self._kinds_here

    def around(self, operand: Span) -> list[tuple[Span, int]]:
        """The reverse of `links`: the spans that have this operand, each with the link."""
        starts, order = self._by_operand
        rows = order[bisect_left(starts, operand[0]) : bisect_right(starts, operand[0])]
        return [
            ((self._link_starts[row], self._link_ends[row]), self._kinds[row])
            for row in rows
            if self._to[row] == operand[1]
        ]

    @derived_property
    def _by_operand(self) -> tuple[Sequence[int], Sequence[int]]:
        order = np.argsort(self.facts.links[OPERAND_START], kind="stable").astype(np.int32)
        return items(self.facts.links[OPERAND_START][order]), items(order)

    def expression_of(self, start: int) -> Span:
        """A name with its receiver."""
        end = start + len(self.name(start))
        return min(
            (at for at, _ in self.links(start, end).get(Link.MEMBER, ()) if at < start), default=start
        ), end

    def is_assigned(self, start: int) -> bool:
        return Link.ASSIGNED in self.links(*self.expression_of(start))

    @derived_property
    def _kinds_here(self) -> frozenset[int]:
        return frozenset(np.bincount(self.facts.links[KIND]).nonzero()[0].tolist())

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
        return calls.item(OPERAND_START, row), calls.item(OPERAND_END, row)

    @derived_property
    def _calls(self) -> Column:
        return self.facts.links[:, self.facts.links[KIND] == Link.CALL]

    @derived_property
    def _by_callee(self) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        """The end of each callee's name, in order, and the start and the end of its call."""
        starts, ends, callee_starts, callee_ends, _ = self._calls
        named_ends = callee_ends.copy()
        # Type arguments follow the name, as in `new Shelf<T>()`.
        generic = self.facts.links[END, self.facts.links[KIND] == Link.GENERIC]
        for row in np.flatnonzero(np.isin(callee_ends, generic)).tolist():
            head = self.head((callee_starts.item(row), callee_ends.item(row)))
            if head is not None and not self.subscripts_are_generics:
                named_ends[row] = head + len(self.name(head))
        order = np.lexsort((ends, named_ends))
        return items(named_ends[order]), items(starts[order]), items(ends[order])

    def is_called(self, start: int, name: str) -> bool:
        return self.call_of(start + len(name)) is not None

    def call_of(self, name_end: int) -> Span | None:
        """The whole call whose callee is named by the name that ends there."""
        callee_ends, starts, ends = self._by_callee
        row = bisect_right(callee_ends, name_end) - 1
        return (starts[row], ends[row]) if row >= 0 and callee_ends[row] == name_end else None

    @derived_property
    def _types(self) -> Column:
        links = self.facts.links
        return np.hstack([links[OPERAND, links[KIND] == Link.TYPE], links[SPAN, links[KIND] == Link.BASE]])

    def is_in_type(self, offset: int) -> bool:
        starts, ends = self._types
        return bool(((starts <= offset) & (offset < ends)).any())

    @derived_property
    def base_names(self) -> set[int | None]:
        return {self.head(span) for span, _ in self.rows(Link.BASE)}

    @derived_property
    def _module_paths(self) -> list[Span]:
        return [span for span, _ in self.rows(Link.MODULE)]

    def module_path_around(self, offset: int) -> Span | None:
        index = bisect_left(self._module_paths, (offset + 1, 0)) - 1
        return self._module_paths[index] if index >= 0 and offset < self._module_paths[index][1] else None
