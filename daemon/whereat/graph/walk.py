"""A breadth-first walk over files and symbols, a level at a time, that remembers how it came to each.

Nodes are numbers and steps are rows of an array, since one level can hold a hundred thousand.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whereat.store.arrays import Ints
from whereat.store.view import View

# A number, so that a file sorts before its symbols.
WHOLE_FILE = -1

# The columns of a table of steps. A step leads from one node to another, as a place in the code shows.
START, END, RELATION, CERTAINTY, FILE, LINE, COLUMN = _COLUMNS = range(7)
# The first four are the first four roles of a reference.
RELATIONS = ("call", "import", "inherit", "use", "override", "link", "mention")
CALL, IMPORT, INHERIT, USE, OVERRIDE, LINK, MENTION = range(len(RELATIONS))

Steps = Callable[[Ints], Ints]


class Node(NamedTuple):
    """A symbol, by its place among its file's symbols; or a whole file."""

    file: int
    ordinal: int = WHOLE_FILE

    @property
    def is_file(self) -> bool:
        return self.ordinal == WHOLE_FILE


class Site(NamedTuple):
    file: int
    line: int
    column: int


class Numbering:
    """Numbers a view's nodes: each file, and then its symbols."""

    def __init__(self, view: View) -> None:
        self.of_file = np.concatenate([[0], np.cumsum(view.table["symbols"] + 1)]).astype(np.int32)
        self.count = int(self.of_file[-1])

    def number(self, node: Node) -> int:
        return int(self.of_file.item(node.file)) + node.ordinal + 1

    def numbers(self, nodes: Iterable[Node]) -> Ints:
        return np.fromiter(map(self.number, nodes), np.int32)

    def files(self, numbers: Ints) -> Ints:
        return self.of_file.searchsorted(numbers, "right") - 1

    def node(self, number: int) -> Node:
        file = int(self.of_file.searchsorted(np.int32(number), "right")) - 1
        return Node(file, number - self.of_file.item(file) - 1)


def as_steps(rows: Iterable[tuple[int, ...]] = ()) -> Ints:
    return np.array(list(rows), np.int32).reshape(-1, len(_COLUMNS))


def first_to_each(steps: Ints) -> Ints:
    """Of the steps that end at one node only the first, in their order."""
    return steps.take(np.sort(np.unique(steps[:, END], return_index=True)[1]), axis=0)


class Paths:
    """The step by which each node was reached, with the certainty of the weakest step on its way."""

    def __init__(self, count: int, seeds: Ints) -> None:
        # Zeros cost no memory until they are written, which matters among millions of nodes.
        self.is_reached = np.zeros(count, np.bool_)
        self.is_reached[seeds] = True
        self.depth = np.zeros(count, np.int32)
        self.step_to = np.zeros((count, len(_COLUMNS)), np.int32)
        self.step_to[seeds, CERTAINTY] = np.iinfo(np.int32).max

    def take(self, steps: Ints) -> Ints:
        """Follow the first step to each node that is new, and return those nodes."""
        steps = first_to_each(steps.compress(~self.is_reached[steps[:, END]], axis=0))
        starts, ends = steps[:, START], steps[:, END]
        steps[:, CERTAINTY] = np.minimum(steps[:, CERTAINTY], self.step_to[starts, CERTAINTY])
        self.is_reached[ends], self.depth[ends], self.step_to[ends] = True, self.depth[starts] + 1, steps
        return ends

    def via(self, node: int) -> list[int]:
        """The nodes from a seed up to the one before this."""
        way = []
        for _ in range(self.depth.item(node)):
            way.append(node := self.step_to.item(node, START))
        return way[::-1]


class Walk(Paths):
    """All that is within `depth` steps of the seeds. `reached` has it nearest first."""

    def __init__(self, count: int, seeds: Ints, steps: Steps, depth: int) -> None:
        super().__init__(count, seeds)
        self._steps, self._met = steps, [as_steps()]
        levels = [seeds]
        while len(levels) <= depth and len(levels[-1]):
            self._met.append(steps(levels[-1]))
            levels.append(self.take(self._met[-1]))
        self._last_level = levels[-1]
        self.reached: Ints = np.concatenate(levels)[len(seeds) :]

    def __len__(self) -> int:
        return len(self.reached)

    def goes_on(self) -> bool:
        """Whether one more step would reach anything new. Mostly the first few nodes show that."""
        rest, size = self._last_level, 1
        while len(rest):
            if not self.is_reached[self._steps(rest[:size])[:, END]].all():
                return True
            rest, size = rest[size:], size * 4
        return False

    def ways_to(self, node: int) -> tuple[list[int], int]:
        """The other nodes that lead to one in a step, and at how many places its parent does."""
        steps, ends, order = self._by_end
        first, last = ends.searchsorted(np.array((node, node + 1), ends.dtype)).tolist()
        parent = self.step_to.item(node, START)
        if last - first == 1:
            return [], 1
        rows = steps.take(order[first:last], axis=0).tolist()
        others = [start for start in dict.fromkeys(row[START] for row in rows) if start not in (node, parent)]
        return others, len({tuple(row[FILE:]) for row in rows if row[START] == parent})

    @cached_property
    def _by_end(self) -> tuple[Ints, Ints, Ints]:
        steps = np.concatenate(self._met)
        order = np.argsort(steps[:, END], kind="stable")
        return steps, steps[order, END], order
