"""Which symbols and files use each symbol, as steps for a walk.

With a complete table of edges the whole graph is a few arrays, and a walk has no limit. Without one, as in a
tree past `edge_budget` or before the worker is done, each symbol's references are searched for as the walk
comes to it, the rarest names first, until the request has used its time.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from whereat.graph import traits
from whereat.graph.edges import ids, keeping
from whereat.graph.edges.joining import Joined, joined
from whereat.graph.file_graph import IS_IMPLIED, SOURCE, TARGET, Check, file_graph
from whereat.graph.nodes import owner
from whereat.graph.references import Certainty, Navigator
from whereat.graph.traits import Trait
from whereat.graph.walk import (
    CERTAINTY,
    FILE,
    IMPORT,
    LINE,
    RELATIONS,
    START,
    Node,
    Numbering,
    as_steps,
)
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.hits import located_at
from whereat.store.view import View

# Of the processor, so that a busy machine gives the same answer.
SEARCH_SECONDS = 3.0


class _OutOfTime(Exception):
    pass


class Traits(NamedTuple):
    """Of some nodes. A file has no flags, and is its own parent."""

    parent: Ints
    first_line: Ints
    last_line: Ints
    flags: Ints

    def have(self, trait: Trait) -> Mask:
        has: Mask = self.flags & trait.value != 0
        return has


class SymbolGraph(ABC):
    """For one request."""

    def __init__(self, view: View, at_least: Certainty, check: Check) -> None:
        self.view, self.at_least, self.check = view, at_least, check
        self.numbering = view.cached(Numbering)
        self.navigator = Navigator(view, check)
        # The symbols whose uses were not looked for, as the time ran out.
        self.unsearched: set[int] = set()
        # The nodes from which a step was left out, as it is less certain than `at_least`.
        self.has_less_certain = np.zeros(self.numbering.count, np.bool_)
        self._deadline = time.thread_time() + SEARCH_SECONDS

    @property
    def unfollowed(self) -> int:
        return len(self.unsearched)

    @property
    def is_out_of_time(self) -> bool:
        return bool(self.unsearched)

    def in_time(self, nodes: Sequence[int]) -> Iterator[int]:
        """The nodes for which there is time to search."""
        for place, node in enumerate(nodes):
            self.check()
            if time.thread_time() > self._deadline:
                self.unsearched.update(nodes[place:])
                return
            yield node

    def users(self, nodes: Ints) -> Ints:
        """A step to the code around each reference of some symbols, but for those inside the symbol."""
        steps = self._references(nodes)
        self.has_less_certain[nodes[self.have_untyped_uses(nodes)]] = True
        return self.leaving(steps)

    def leaving(self, steps: Ints) -> Ints:
        """The steps that are certain enough, and whose place is outside their start."""
        own = self.traits(steps[:, START])
        is_inside = (own.first_line <= steps[:, LINE]) & (steps[:, LINE] <= own.last_line)
        is_inside &= self.numbering.files(steps[:, START]) == steps[:, FILE]
        return self.certain_enough(steps.compress(~is_inside, axis=0))

    def certain_enough(self, steps: Ints) -> Ints:
        is_left_out = steps[:, CERTAINTY] < self.at_least
        if not is_left_out.any():
            return steps
        self.has_less_certain[steps[is_left_out, START]] = True
        return steps.compress(~is_left_out, axis=0)

    def importers(self, nodes: Ints) -> Ints:
        """A step to each file that imports one of some files."""
        return self._along(nodes, TARGET, SOURCE)

    def imports(self, nodes: Ints) -> Ints:
        return self._along(nodes, SOURCE, TARGET)

    def _along(self, nodes: Ints, start: int, end: int) -> Ints:
        if not len(nodes):
            return as_steps()
        graph, of_file = file_graph(self.view, self.check), self.numbering.of_file
        edges = graph.edges_with(start, self.numbering.files(nodes))
        certainty = np.where(edges[:, IS_IMPLIED], Certainty.LIKELY, Certainty.RESOLVED)
        ends, relation = of_file[edges[:, [start, end]]], np.full(len(edges), IMPORT)
        sites = np.delete(edges, [TARGET, IS_IMPLIED], axis=1)
        return self.certain_enough(np.column_stack([ends, relation, certainty, sites]).astype(np.int32))

    def are_files(self, nodes: Ints) -> Mask:
        are: Mask = self.numbering.of_file[self.numbering.files(nodes)] == nodes
        return are

    def members(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Pairs of a file or a type, and a symbol in it that other code can name."""
        files, of_file = self.numbering.files(nodes), self.numbering.of_file
        pairs = [np.zeros((2, 0), np.int32)]
        for node, file in zip(nodes.tolist(), files.tolist(), strict=True):
            symbols = np.arange(of_file[file] + 1, of_file[file + 1], dtype=np.int32)
            own, is_in = self.traits(symbols), np.full(len(symbols), node == of_file[file])
            while (more := ~is_in & np.isin(own.parent, [node, *symbols[is_in]])).any():
                is_in |= more
            symbols = symbols[is_in & ~own.have(Trait.FIELD | Trait.NESTED)]
            pairs.append(np.stack([np.full_like(symbols, node), symbols]))
        wholes, members = np.hstack(pairs)
        return wholes, members

    def traits(self, nodes: Ints) -> Traits:
        return Traits(*self._traits(nodes).take(nodes, axis=0).T)

    @abstractmethod
    def _traits(self, nodes: Ints) -> Ints:
        """A row for each node of the view, of which at least these are filled."""

    @abstractmethod
    def _references(self, nodes: Ints) -> Ints: ...

    @abstractmethod
    def have_untyped_uses(self, nodes: Ints) -> Mask:
        """Whether a receiver of unknown type may be using each. Ask after `users`."""

    def names(self, file: int, nodes: Iterable[int]) -> list[str]:
        """Of some nodes of one file: each symbol's name with those around it, and nothing for the file."""
        own, descriptors = self.numbering.number(Node(file)), self._descriptors(file)
        return ["" if node == own else descriptors[node - own - 1].rpartition("(")[0] for node in nodes]

    def _descriptors(self, file: int) -> Sequence[str]:
        return ids.descriptors(self.view, file)

    def id_of(self, node: int) -> str:
        file = self.numbering.node(node).file
        [name] = self.names(file, [node])
        return self.view.path(file) + (f":{name}" if name else "")


def symbol_graph(view: View, at_least: Certainty, check: Check, is_long_walk: bool = True) -> SymbolGraph:
    """A table has no edges that are `name_only`, and a short walk is not worth completing one."""
    view = view.whole
    if is_long_walk and at_least >= Certainty.LIKELY and (table := keeping.complete_table(view, check)):
        return _StoredGraph(view, at_least, check, view.cached_while(table, joined, table))
    return _SearchedGraph(view, at_least, check)


class _StoredGraph(SymbolGraph):
    def __init__(self, view: View, at_least: Certainty, check: Check, stored: Joined) -> None:
        super().__init__(view, at_least, check)
        self._stored = stored
        self._names: dict[int, Sequence[str]] = {}

    def _traits(self, nodes: Ints) -> Ints:
        return self._stored.traits

    def _references(self, nodes: Ints) -> Ints:
        first = self._stored.first_step
        return self._stored.steps.take(runs(first[nodes], first[nodes + 1] - first[nodes]), axis=0)

    def have_untyped_uses(self, nodes: Ints) -> Mask:
        return self._stored.has_untyped_uses[nodes]

    def _descriptors(self, file: int) -> Sequence[str]:
        if file not in self._names:
            packed = self._stored.descriptors[file]
            self._names[file] = packed.split("\0") if packed else super()._descriptors(file)
        return self._names[file]


class _SearchedGraph(SymbolGraph):
    def __init__(self, view: View, at_least: Certainty, check: Check) -> None:
        super().__init__(view, at_least, check)
        self._known_traits = np.zeros((self.numbering.count, len(Traits._fields)), np.int32)
        self._read: set[int] = set()
        self._found: dict[int, Ints] = {}
        self._untyped: set[int] = set()
        self._searcher = Navigator(view, self._check_in_time)

    def _traits(self, nodes: Ints) -> Ints:
        for file in set(self.numbering.files(nodes).tolist()) - self._read:
            self._read.add(file)
            first, last = self.numbering.of_file[file : file + 2]
            own = traits.of_file(self.view, file)
            self._known_traits[first, 0] = first
            self._known_traits[first + 1 : last] = traits.numbered(own, first)
        return self._known_traits

    def _references(self, nodes: Ints) -> Ints:
        new = [node for node in set(nodes[~self.are_files(nodes)].tolist()) if node not in self._found]
        by_rarity = sorted((self._files_naming(node), node) for node in self.in_time(sorted(new)))
        for node in self.in_time([node for _, node in by_rarity]):
            try:
                self._found[node] = self._search(node)
            except _OutOfTime:
                self.unsearched.add(node)
        return np.concatenate(
            [as_steps(), *(self._found[node] for node in nodes.tolist() if node in self._found)]
        )

    def _check_in_time(self) -> None:
        """The first search, which is for a target, is finished however long it takes."""
        self.check()
        if self._found and time.thread_time() > self._deadline:
            raise _OutOfTime

    def _files_naming(self, node: int) -> int:
        file, ordinal = self.numbering.node(node)
        return len(self.view.files_naming(self.view.symbols(file)[ordinal].name))

    def _search(self, node: int) -> Ints:
        view, rows = self.view, []
        target = self.navigator.of(located_at(view, *self.numbering.node(node)))
        for each in self._searcher.references_of_member(target):
            if each.certainty == Certainty.NAME_ONLY < self.at_least:
                if each.role != "definition":
                    self._untyped.add(node)
            elif each.role != "definition" and each.site[1:] not in traits.function_headers(view, each.file):
                end = self.numbering.number(owner(view, each.file, each.line))
                rows.append((node, end, RELATIONS.index(each.role), each.certainty, *each.site))
        return as_steps(sorted(rows, key=lambda row: row[FILE:]))

    def have_untyped_uses(self, nodes: Ints) -> Mask:
        return np.isin(nodes, list(self._untyped))
