"""What a file or symbol depends on, what depends on it, and what a change to it can reach."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from whereat.graph.explorer import Explorer
from whereat.graph.file_graph import Check
from whereat.graph.nodes import is_type, node_hit, nodes_named, site_hit, symbol_of
from whereat.graph.pages.steps import PageSteps
from whereat.graph.references import Certainty, Navigator
from whereat.graph.symbol_graph import symbol_graph
from whereat.graph.tests_to_run import TestsToRun
from whereat.graph.walk import CERTAINTY, FILE, RELATION, RELATIONS, START, Node, Site, Walk
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import DependenciesRequest, ImpactRequest, ReachedHit
from whereat.store.view import View

MOST_OTHER_WAYS = 20
_FOR_FILES = {"out": "imports", "in": "importers"}
_FOR_TYPES = {"out": "supertypes", "in": "subtypes"}
_FOR_OTHERS = {"out": "callees", "in": "callers"}


@dataclass(frozen=True)
class Reach:
    view: View
    seeds: list[Node]
    direction: str
    explorer: Explorer
    walk: Walk
    less_certain: int  # From how many of the walk's nodes a step was left out for its certainty.

    def hits(self) -> Iterator[ReachedHit]:
        """Nearest first."""
        graph, walk = self.explorer.graph, self.walk
        id_of = functools.cache(graph.id_of)
        for node in walk.reached.tolist():
            step, via = walk.step_to[node].tolist(), walk.via(node)
            others, site_count = walk.ways_to(node)
            site = Site(*step[FILE:])
            hit = cast(ReachedHit, node_hit(self.view, graph.numbering.node(node), site))
            hit |= {
                "depth": len(via),
                "relation": RELATIONS[step[RELATION]],
                "certainty": str(Certainty(step[CERTAINTY])),
                "via": list(map(id_of, via)),
                "also_via": list(map(id_of, others[:MOST_OTHER_WAYS])),
                "site": site_hit(self.view, site),
                "site_count": site_count,
            }
            if len(others) > MOST_OTHER_WAYS:
                hit["also_via_total"] = len(others)
            yield hit

    def targets(self) -> list[Node]:
        """The seeds that lead anywhere, or else the first."""
        starts = set(self.walk.step_to[self.walk.reached, START].tolist())
        return [
            seed for seed in self.seeds if self.explorer.graph.numbering.number(seed) in starts
        ] or self.seeds[:1]

    def is_depth_limited(self) -> bool:
        """Also true if there is no time left to tell. It may add to the explorer's `unfollowed`."""
        before = self.explorer.unfollowed
        return self.walk.goes_on() or self.explorer.unfollowed > before

    def tests(self) -> TestsToRun:
        return TestsToRun(self.explorer.graph, self.seeds)


def reach(view: View, request: DependenciesRequest, check: Check) -> Reach:
    view, is_impact = view.whole, isinstance(request, ImpactRequest)
    seeds = nodes_named(view, Navigator(view, check), request.target)
    if is_impact and request.direction == "in":
        direction = "in"
    else:
        direction, seeds = _fitted(view, seeds, request.direction)
    is_long_walk = is_impact or (direction == "callers" and request.depth > 1)
    graph = symbol_graph(view, Certainty[request.min_certainty.upper()], check, is_long_walk)
    numbers = graph.numbering.numbers(dict.fromkeys(seeds))
    explorer = Explorer(graph, numbers)
    steps = explorer.uses if direction == "in" else getattr(explorer, direction)
    if direction in ("imports", "importers", "in") or request.direction == "in":
        pages = PageSteps(graph, numbers, steps, goes_on=not is_impact)
        # `impact` and `importers` ask about code, so they add only the pages that link to a page.
        to_code_too = request.direction == "in" and not is_impact
        steps = pages.outward if direction == "imports" else functools.partial(pages.inward, to_code_too)
    walk = Walk(graph.numbering.count, numbers, steps, request.depth)
    return Reach(view, seeds, direction, explorer, walk, int(graph.has_less_certain.sum()))


def _fitted(view: View, seeds: list[Node], direction: str) -> tuple[str, list[Node]]:
    """The direction that `in` or `out` means for these seeds, and the seeds that it can start from."""
    symbol = symbol_of(view, seeds[0])
    meanings = _FOR_FILES if symbol is None else _FOR_TYPES if is_type(symbol) else _FOR_OTHERS
    direction = meanings.get(direction, direction)
    if direction == "imports":
        return direction, list(dict.fromkeys(Node(seed.file) for seed in seeds))
    if direction != "importers" and seeds[0].is_file:
        hint = "Name a symbol, as in PATH:NAME, or ask for `imports` or `importers`."
        raise WhereatError("bad_request", f"Only a symbol has {direction}.", hint)
    return direction, seeds
