"""The steps that lead on from files and symbols, in each direction.

A step from a file follows its imports, and a step from a symbol its references. Each public method gives the
steps from one level of a walk.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from whereat.graph.nodes import is_function, is_implicit
from whereat.graph.references import Certainty, Target
from whereat.graph.suites import are_tests
from whereat.graph.symbol_graph import SymbolGraph
from whereat.graph.traits import Trait
from whereat.graph.walk import (
    CALL,
    CERTAINTY,
    COLUMN,
    END,
    FILE,
    IMPORT,
    INHERIT,
    LINE,
    OVERRIDE,
    RELATION,
    START,
    Node,
    as_steps,
)
from whereat.store import roles
from whereat.store.arrays import Ints, runs
from whereat.store.hits import located_at
from whereat.store.view import Located

# A file that so many import says little of what a change to one of its own imports reaches.
HUB_IMPORTERS = 25


class Explorer:
    """For one walk. The members of a target that is a file or a type count as changed too."""

    def __init__(self, graph: SymbolGraph, targets: Ints) -> None:
        self.graph = graph
        self._view, self._numbering, self._navigator = graph.view, graph.numbering, graph.navigator
        self._is_target = np.zeros(self._numbering.count, np.bool_)
        self._is_target[targets] = True
        # What only passes a symbol on, or overrides it. Its own users do not run the symbol.
        self._is_end = np.zeros(self._numbering.count, np.bool_)
        self._hubs: set[int] = set()

    @property
    def unfollowed(self) -> int:
        return self.graph.unfollowed + len(self._hubs)

    def imports(self, nodes: Ints) -> Ints:
        return self.graph.imports(nodes)

    def importers(self, nodes: Ints) -> Ints:
        are_files = self.graph.are_files(nodes)
        by_name = self.graph.users(nodes[~are_files])
        by_name = by_name[by_name[:, RELATION] == IMPORT]
        by_name[:, END] = self._numbering.of_file[by_name[:, FILE]]
        return np.concatenate([self.graph.importers(nodes[are_files]), by_name])

    def callees(self, nodes: Ints) -> Ints:
        rows = []
        for node, target in self._targets(nodes):
            for other, calls in self._navigator.callees(target, Certainty.NAME_ONLY):
                calls.sort(key=lambda call: -call.certainty)
                rows += [(node, self._number(other), CALL, call.certainty, *call.site) for call in calls]
        return self.graph.certain_enough(as_steps(rows))

    def callers(self, nodes: Ints) -> Ints:
        steps = self._through(nodes, nodes)
        steps = steps[steps[:, RELATION] == CALL]
        return np.take(steps, np.argsort(-steps[:, CERTAINTY], kind="stable"), axis=0)

    def supertypes(self, nodes: Ints) -> Ints:
        return as_steps(
            self._inherits(node, base, target.definitions[0], INHERIT)
            for node, target in self._targets(nodes)
            for base in self._navigator.supertypes(target)
        )

    def subtypes(self, nodes: Ints) -> Ints:
        steps = as_steps(
            self._inherits(node, subtype, subtype, INHERIT, certainty)
            for node, target in self._targets(nodes)
            for subtype, certainty in self._navigator.graded_subtypes(target).items()
        )
        return self.graph.certain_enough(steps)

    def uses(self, nodes: Ints) -> Ints:
        """Every kind of use. A file that uses a symbol is not also listed for importing it."""
        graph = self.graph
        nodes = nodes[self._is_target[nodes] | ~(self._is_end[nodes] | are_tests(graph, nodes))]
        targets, own = nodes[self._is_target[nodes]], graph.traits(nodes)
        wholes, members = graph.members(targets[~graph.traits(targets).have(Trait.FUNCTION)])
        steps = self._through(np.concatenate([nodes, wholes]), np.concatenate([nodes, members]))
        # Nothing names such a field, so a framework reads it wherever its type is used.
        unnamed = own.have(Trait.FIELD) & ~np.isin(nodes, steps[:, START]) & ~graph.are_files(own.parent)
        steps = np.concatenate([steps, self._through(nodes[unnamed], own.parent[unnamed])])
        steps = steps.compress(~self._is_target[self._numbering.of_file[steps[:, FILE]]], axis=0)
        steps = np.concatenate([steps, as_steps(self._overrides(targets)), self._importers_of_few(nodes)])

        is_import, is_using = steps[:, RELATION] == IMPORT, np.zeros(len(self._view.paths), np.bool_)
        is_using[steps[~is_import, FILE]] = True
        steps = steps.compress(~(is_import & is_using[steps[:, FILE]]), axis=0)
        is_passing = np.isin(steps[:, RELATION], (IMPORT, OVERRIDE))
        ends = steps[is_passing & ~graph.are_files(steps[:, START]), END]
        self._is_end[ends[~np.isin(ends, steps[~is_passing, END])]] = True
        return self._source_first(steps)

    def _source_first(self, steps: Ints) -> Ints:
        """Then the certain ones, then by place."""
        files = steps[:, FILE].astype(np.int64)
        rank = roles.of_files(self._view)[files] * 2 + (steps[:, CERTAINTY] != Certainty.RESOLVED)
        line = (rank.astype(np.int64) * len(self._view.paths) + files) << 32 | steps[:, LINE]
        return steps.take(np.lexsort((steps[:, COLUMN], line)), axis=0)

    def _through(self, nodes: Ints, parts: Ints) -> Ints:
        """The steps from each node to the users of its part, or of the type of a part that is never named."""
        graph, own = self.graph, self.graph.traits(parts)
        is_implicit = own.have(Trait.IMPLICIT) & ~graph.are_files(own.parent)
        distinct, places = np.unique(np.concatenate([parts, own.parent[is_implicit]]), return_inverse=True)
        steps = graph.users(distinct)
        # A call of one constructor, as in `super().__init__()`, runs no constructor that overrides it.
        is_dispatch = graph.traits(steps[:, START]).have(Trait.IMPLICIT) & (
            steps[:, CERTAINTY] < Certainty.RESOLVED
        )
        steps = steps.compress(~is_dispatch, axis=0)
        first, last = (
            steps[:, START].copy().searchsorted(distinct, side)[places] for side in ("left", "right")
        )
        steps = steps.take(runs(first, last - first), axis=0)
        steps[:, START] = np.concatenate([nodes, nodes[is_implicit]]).repeat(last - first)
        return graph.leaving(steps)

    def _importers_of_few(self, nodes: Ints) -> Ints:
        steps = self.graph.importers(nodes[self.graph.are_files(nodes)])
        files, counts = np.unique(steps[:, START], return_counts=True)
        hubs = files[(counts > HUB_IMPORTERS) & ~self._is_target[files]]
        self._hubs.update(hubs.tolist())
        return steps[~np.isin(steps[:, START], hubs)]

    def _overrides(self, targets: Ints) -> Iterator[tuple[int, ...]]:
        for node, target in self._targets(targets[self.graph.traits(targets).have(Trait.FUNCTION)]):
            symbol = target.definitions[0].symbol
            if symbol.container and not is_implicit(symbol):
                overrides = self._navigator.overrides(target)
                yield from (self._inherits(node, o, o, OVERRIDE) for o in overrides if is_function(o.symbol))

    def _targets(self, nodes: Ints) -> Iterable[tuple[int, Target]]:
        for node in self.graph.in_time(nodes.tolist()):
            yield node, self._navigator.of(located_at(self._view, *self._numbering.node(node)))

    def _number(self, located: Located) -> int:
        return self._numbering.number(Node(located.file, located.ordinal))

    def _inherits(
        self,
        start: int,
        end: Located,
        subtype: Located,
        relation: int,
        certainty: Certainty = Certainty.RESOLVED,
    ) -> tuple[int, ...]:
        site = subtype.file, subtype.symbol.line, subtype.symbol.column
        return start, self._number(end), relation, certainty, *site
