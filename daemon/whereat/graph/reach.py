"""What a file or symbol depends on, what depends on it, and what a change to it can reach."""

from collections.abc import Iterator
from dataclasses import dataclass

from whereat.graph.explorer import Explorer
from whereat.graph.file_graph import Check
from whereat.graph.nodes import id_of, is_type, node_hit, nodes_named, site_hit, symbol_of
from whereat.graph.references import Certainty
from whereat.graph.walk import Node, Reached, walk
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import DependenciesRequest, ImpactRequest, ReachedHit
from whereat.store.view import View

_MOST_OTHER_WAYS = 20
_FOR_FILES = {"out": "imports", "in": "importers"}
_FOR_TYPES = {"out": "supertypes", "in": "subtypes"}
_FOR_OTHERS = {"out": "callees", "in": "callers"}


@dataclass(frozen=True)
class Reach:
    view: View
    seeds: list[Node]
    direction: str
    reached: list[Reached]
    unfollowed: int

    def hits(self) -> Iterator[ReachedHit]:
        """Nearest first."""
        for each in self.reached:
            step = each.step
            yield {
                **node_hit(self.view, step.end, step.site),
                "depth": each.depth,
                "relation": step.relation,
                "certainty": step.certainty,
                "via": [id_of(self.view, node) for node in each.via],
                "also_via": [id_of(self.view, node) for node in list(each.also_via)[:_MOST_OTHER_WAYS]],
                "site": site_hit(self.view, step.site),
            }


def reach(view: View, request: DependenciesRequest, check: Check) -> Reach:
    view = view.whole
    explorer = Explorer(view, Certainty[request.min_certainty.upper()], check)
    seeds = nodes_named(view, explorer.navigator, request.target)
    if isinstance(request, ImpactRequest) and request.direction == "in":
        direction, steps = "in", explorer.uses
    else:
        direction, seeds = _fitted(view, seeds, request.direction)
        steps = getattr(explorer, direction)
    explorer.wholes.update(seeds)
    reached = walk(seeds, steps, request.depth)
    return Reach(view, seeds, direction, reached, explorer.unfollowed)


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
