"""Looks up the names and the links of one file by their places."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from whereat.analysis.facts import (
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

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.language = LANGUAGES[facts.language]
        self._lines = items(facts.lines[START])
        self._starts, self._numbers = map(items, facts.tokens)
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
        if link not in self._kinds_here:
            return []
        table = self.facts.links
        return [((a, b), (c, d)) for a, b, c, d in table[OFFSETS, table[KIND] == link].T.tolist()]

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
    def _callee_ends(self) -> Sequence[int]:
        return items(np.sort(self._calls[OPERAND_END]))

    def is_called(self, start: int, name: str) -> bool:
        ends, end = self._callee_ends, start + len(name)
        index = bisect_left(ends, end)
        return index < len(ends) and ends[index] == end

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
