"""Answers a route from the symbols, the graph or the text itself."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import numpy as np

from whereat.analysis.prose import HEADING
from whereat.analysis.roles import role_of
from whereat.graph.file_graph import Check
from whereat.graph.reach import reach
from whereat.graph.references import Certainty, Navigator
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import DependenciesRequest, Direction, ImpactRequest
from whereat.protocol.requests.search import SearchHit
from whereat.protocol.results import Hit
from whereat.search.grep import grep
from whereat.search.line_pattern import LinePattern
from whereat.search.name_query import Tier
from whereat.search.ranking.passages import enclosing
from whereat.search.routing import Intent, Route
from whereat.search.symbols import find_symbols, merged
from whereat.store.hits import hit_at, range_hit, symbol_hit
from whereat.store.view import View

_DIRECTIONS: dict[Intent, Direction] = {
    Intent.SUBTYPES: "subtypes",
    Intent.IMPORTERS: "importers",
    Intent.IMPORTS: "imports",
}


def follow(
    view: View, route: Route, limit: int, check: Check, kinds: Sequence[str], loosely: bool, gaps: list[str]
) -> Iterator[SearchHit]:
    """The hits among the view's files, best first. `loosely` takes names that are only like the target.

    With `kinds`, a definition is of one of them, and any other hit lies in one. What the graph leaves
    out is added to `gaps`, by the time of the first hit.
    """
    hits: Iterable[Hit]
    match route.intent:
        case Intent.LISTING if not kinds:
            hits = (range_hit(view, file, 1, 1) for file in np.flatnonzero(view.present).tolist())
        case Intent.LISTING | Intent.DEFINITION:
            hits = _definitions(view, route.target, limit, check, kinds, loosely or not route.target)
        case Intent.STRING | Intent.REGEX:
            hits = grep(view, LinePattern(route.target, regex=route.intent is Intent.REGEX), check)
        case Intent.REFERENCES:
            hits = _references(view, route.target, check, gaps)
        case _:
            hits = _reached(view, route, check, gaps)
    if kinds and route.mode != "structural":
        hits = (hit for hit in hits if enclosing(view, view.paths.slots[hit["path"]], hit["line"], kinds))
    return (cast(SearchHit, {**hit, "score": 1.0, "mode": route.mode}) for hit in hits)


def _definitions(
    view: View, name: str, limit: int, check: Check, kinds: Sequence[str], loosely: bool
) -> Iterator[Hit]:
    loosest = Tier.TYPO if loosely else Tier.EXACT
    each_kind: Sequence[str | None] = kinds or (None,)
    of_each = ((view, find_symbols(view, name, limit, kind, check, loosest)) for kind in each_kind)
    found = [match.located for _, match in merged(of_each)]
    if not loosely:
        found = [each for each in found if each.symbol.kind != HEADING]
        found = [each for each in found if name.endswith(each.symbol.name)] or found
    return (symbol_hit(view, each) for each in found)


def _references(view: View, name: str, check: Check, gaps: list[str]) -> Iterator[Hit]:
    """Uses before imports, and source before tests."""
    navigator = Navigator(view, check)
    found = navigator.references(navigator.named(name), Certainty.NAME_ONLY)
    every = [each for each in found if each.role != "definition" and view.present[each.file]]
    uses = [each for each in every if each.certainty >= Certainty.LIKELY]
    if count := len(every) - len(uses):
        gaps.append(f"Uses that share only the name were left out: {count:,}. `references` can list them.")
    for each in sorted(uses, key=lambda each: (each.role == "import", role_of(view.path(each.file)))):
        yield {
            **hit_at(view, each.file, each.line, each.column, each.column + len(each.name)),
            "name": each.name,
            "container": navigator.container(each),
            "certainty": str(each.certainty),
        }


def _reached(view: View, route: Route, check: Check, gaps: list[str]) -> Iterator[Hit]:
    request: DependenciesRequest = ImpactRequest(target=route.target)
    if route.intent in _DIRECTIONS:
        request = DependenciesRequest(target=route.target, direction=_DIRECTIONS[route.intent])
    try:
        found = reach(view, request, check)
    except WhereatError as error:
        # The target was a guess from the wording, so one that is no file or symbol is no mistake.
        if error.code not in ("not_found", "bad_request"):
            raise
        return
    if found.less_certain or found.explorer.unfollowed or found.is_depth_limited():
        method = "dependencies" if route.intent in _DIRECTIONS else "impact"
        gaps.append(f"Farther or less certain links were left out. `{method}` says which, and can go on.")
    yield from (hit for hit in found.hits() if view.file(hit["path"]) is not None)
