"""The tests that a change can reach, nearest first.

The walk goes from each symbol to its users until nothing new is reached, cheapest path first. Some code runs
without being named: a nested function, a constructor, a method that a framework or an untyped receiver calls.
That is reached through what encloses it. Code that only its file encloses falls back on the file's importers,
and on the test files that are named after it.

All test files that references lead to are listed. Those that only a fallback leads to fill the list up to
`FEW_FILES`, since in a large tree nearly every test imports nearly every file, and the rest are counted.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from whereat.graph import suites
from whereat.graph.nodes import file_hit
from whereat.graph.references import Certainty
from whereat.graph.symbol_graph import SymbolGraph
from whereat.graph.traits import Trait
from whereat.graph.walk import (
    CERTAINTY,
    END,
    FILE,
    IMPORT,
    LINE,
    RELATION,
    START,
    USE,
    Node,
    Paths,
    Site,
    as_steps,
)
from whereat.protocol.requests.graph import MAX_DEPTH, TestHit
from whereat.store.arrays import Ints

FEW_FILES = 20
MOST_NAMES = 50

# What a step costs. The less sure it is that the code at its end runs that at its start, the more.
_CALL, _OTHER_USE, _LIKELY = 2, 3, 2
_ALWAYS_RUN, _MAYBE_RUN = 1, 4
_IMPORTER = 3
# A test file that is named after the target comes before others that are this much nearer.
_NAMESAKE = 4
# A path that takes a fallback costs more than any that does not.
_FALLBACK = 1_000_000


class TestsToRun:
    """`files` are nearest first. A `depth` below the greatest bounds the number of steps."""

    def __init__(self, graph: SymbolGraph, targets: Sequence[Node], depth: int = MAX_DEPTH) -> None:
        self.graph, self._depth = graph, depth
        self.is_depth_limited = False
        seeds = graph.numbering.numbers(targets)
        seeds = np.union1d(seeds, graph.members(seeds[~graph.traits(seeds).have(Trait.FUNCTION)])[1])
        self._paths = Paths(graph.numbering.count, seeds)
        self._cost = np.zeros(graph.numbering.count, np.int32)
        self._waiting = defaultdict[int, list[Ints]](list)
        self._into_files = [as_steps()]
        self._namesakes = suites.namesakes(graph.view, targets)
        self._walk(seeds)
        self.is_out_of_time = graph.is_out_of_time
        self.files, self.farther = self._ranked()

    def _walk(self, seeds: Ints) -> None:
        self._leave(seeds, 0)
        while self._waiting:
            self.graph.check()
            cost = min(self._waiting)
            nodes = self._paths.take(np.concatenate(self._waiting.pop(cost)))
            self._cost[nodes] = cost
            self._leave(nodes, cost)

    def _leave(self, nodes: Ints, cost: int) -> None:
        graph = self.graph
        own, steps = graph.traits(nodes), graph.users(nodes)
        is_import = steps[:, RELATION] == IMPORT
        uses = steps.compress(~is_import, axis=0)
        is_named = np.isin(nodes, uses[:, START])
        is_dispatch = graph.traits(uses[:, START]).have(Trait.IMPLICIT) & (
            uses[:, CERTAINTY] < Certainty.RESOLVED
        )
        uses = uses.compress(~is_dispatch, axis=0)
        self._into_files.append(uses.compress(graph.are_files(uses[:, END]), axis=0))
        costs = np.where(uses[:, RELATION] == USE, _OTHER_USE, _CALL)
        self._wait(uses, cost + costs + _LIKELY * (uses[:, CERTAINTY] < Certainty.RESOLVED))

        is_test, is_file = suites.are_tests(graph, nodes), graph.are_files(nodes)
        is_top = graph.are_files(own.parent) & ~is_file
        always = own.have(Trait.NESTED | Trait.IMPLICIT) & ~is_top
        maybe = ~is_named | own.have(Trait.DECORATED)
        self._wait(_up(nodes[always], own.parent[always]), cost + _ALWAYS_RUN)
        to_type = ~(always | is_top | is_file) & (maybe | graph.have_untyped_uses(nodes))
        self._wait(_up(nodes[to_type], own.parent[to_type]), cost + _MAYBE_RUN)

        if graph.is_out_of_time:
            # The importers need the graph of all files, which a large tree may not have yet.
            return
        fallen = cost if cost >= _FALLBACK else cost + _FALLBACK
        to_file = is_top & maybe & ~is_test
        self._wait(_up(nodes[to_file], own.parent[to_file]), fallen + _ALWAYS_RUN, Certainty.NAME_ONLY)
        imports = steps.compress(is_import & suites.are_tests(graph, steps[:, END]), axis=0)
        self._wait(imports, fallen + _IMPORTER, Certainty.NAME_ONLY)
        files = nodes[is_file & (~is_test | (cost == 0))]
        self._wait(graph.importers(files), fallen + _IMPORTER, Certainty.NAME_ONLY)
        self._wait(suites.sharing_fixtures(graph, files), fallen + _IMPORTER, Certainty.NAME_ONLY)

    def _wait(self, steps: Ints, costs: Ints | int, at_most: Certainty = Certainty.RESOLVED) -> None:
        is_new = ~self._paths.is_reached[steps[:, END]]
        if self._depth < MAX_DEPTH:
            is_too_far = is_new & (self._paths.depth[steps[:, START]] >= self._depth)
            self.is_depth_limited |= bool(is_too_far.any())
            is_new &= ~is_too_far
        if is_new.any():
            steps, costs = steps.compress(is_new, axis=0), np.broadcast_to(costs, len(steps))[is_new]
            steps[:, CERTAINTY] = np.minimum(steps[:, CERTAINTY], at_most)
            for cost in np.unique(costs).tolist():
                self._waiting[cost].append(steps.compress(costs == cost, axis=0))

    @cached_property
    def _reached(self) -> dict[int, list[int]]:
        """The nodes of each test file, nearest first."""
        nodes = np.flatnonzero(self._paths.is_reached).astype(np.int32)
        nodes = nodes[suites.are_tests(self.graph, nodes)]
        files = self.graph.numbering.files(nodes)
        order = np.lexsort((self._cost[nodes], files))
        distinct, first = np.unique(files, return_index=True)
        bounds, in_order = [*first.tolist(), len(nodes)], nodes[order].tolist()
        return {file: in_order[bounds[n] : bounds[n + 1]] for n, file in enumerate(distinct.tolist())}

    def _ranked(self) -> tuple[list[int], int]:
        distance: dict[int, tuple[float, int, int]] = {}
        for file, nodes in self._reached.items():
            costs = self._cost[nodes]
            nearest = int(costs[0])
            if file in self._namesakes:
                nearest = min(nearest, _FALLBACK - 1) - _NAMESAKE * self._namesakes[file].strength
            distance[file] = nearest, -int((costs == costs[0]).sum()), file
        for file, namesake in self._namesakes.items():
            distance.setdefault(file, (_FALLBACK - 1 - _NAMESAKE * namesake.strength, 0, file))
        files = sorted(distance, key=distance.__getitem__)
        listed = max(sum(cost < _FALLBACK for cost, _, _ in distance.values()), FEW_FILES)
        return files[:listed], len(files[listed:])

    def hits(self, most: int) -> list[TestHit]:
        return [self._hit(file) for file in self.files[:most]]

    def _hit(self, file: int) -> TestHit:
        graph, paths = self.graph, self._paths
        nodes, site = self._reached.get(file, []), None
        if not nodes:
            via, certainty = [graph.numbering.number(self._namesakes[file].target)], Certainty.NAME_ONLY
        else:
            via, step = paths.via(nodes[0]), paths.step_to[nodes[0]].tolist()
            certainty, site = Certainty(min(step[CERTAINTY], Certainty.RESOLVED)), Site(*step[FILE:])
        names = suites.test_names(graph, file, nodes, self._lines_outside_symbols.get(file, ()))
        return {
            **file_hit(graph.view, file, site if site and site.line else None),
            "depth": len(via),
            "certainty": str(certainty),
            "via": [self._id_of(node) for node in via],
            "names": names[:MOST_NAMES],
            "name_count": len(names),
        }

    @cached_property
    def _id_of(self) -> Callable[[int], str]:
        return cache(self.graph.id_of)

    @cached_property
    def _lines_outside_symbols(self) -> dict[int, list[int]]:
        lines = defaultdict(list)
        for file, line in np.concatenate(self._into_files)[:, [FILE, LINE]].tolist():
            lines[file].append(line)
        return lines


def _up(nodes: Ints, parents: Ints) -> Ints:
    """Steps to what encloses each node. No place in the code shows them."""
    steps = np.zeros((len(nodes), as_steps().shape[1]), np.int32)
    steps[:, START], steps[:, END], steps[:, RELATION], steps[:, CERTAINTY] = (
        nodes,
        parents,
        USE,
        Certainty.LIKELY,
    )
    return steps
