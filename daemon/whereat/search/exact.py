"""Answers a route from the symbols, the graph or the text itself."""

from collections.abc import Iterable, Iterator
from typing import cast

from whereat.analysis.prose import HEADING
from whereat.analysis.roles import role_of
from whereat.graph.file_graph import Check
from whereat.graph.reach import reach
from whereat.graph.references import Navigator
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import DependenciesRequest, Direction, ImpactRequest
from whereat.protocol.requests.search import SearchHit
from whereat.protocol.results import Hit
from whereat.search.grep import grep
from whereat.search.line_pattern import LinePattern
from whereat.search.name_query import Tier
from whereat.search.routing import Intent, Route
from whereat.search.symbols import find_symbols
from whereat.store.hits import hit_at, symbol_hit
from whereat.store.view import View

_DIRECTIONS: dict[Intent, Direction] = {
    Intent.SUBTYPES: "subtypes",
    Intent.IMPORTERS: "importers",
    Intent.IMPORTS: "imports",
}


def follow(view: View, route: Route, limit: int, check: Check, loosely: bool = False) -> Iterator[SearchHit]:
    """The hits among the view's files, best first. `loosely` takes names that are only like the target."""
    hits: Iterable[Hit]
    match route.intent:
        case Intent.STRING | Intent.REGEX:
            hits = grep(view, LinePattern(route.target, regex=route.intent is Intent.REGEX), check)
        case Intent.DEFINITION:
            hits = _definitions(view, route.target, limit, check, loosely)
        case Intent.REFERENCES:
            hits = _references(view, route.target, check)
        case _:
            hits = _reached(view, route, check)
    return (cast(SearchHit, {**hit, "score": 1.0, "mode": route.mode}) for hit in hits)


def _definitions(view: View, name: str, limit: int, check: Check, loosely: bool) -> Iterator[Hit]:
    matches = find_symbols(view, name, limit, None, check, Tier.TYPO if loosely else Tier.EXACT)
    found = [match.located for match in matches]
    if not loosely:
        found = [each for each in found if each.symbol.kind != HEADING]
        found = [each for each in found if name.endswith(each.symbol.name)] or found
    return (symbol_hit(view, each) for each in found)


def _references(view: View, name: str, check: Check) -> Iterator[Hit]:
    """Uses before imports, and source before tests."""
    navigator = Navigator(view, check)
    found = navigator.references(navigator.named(name))
    uses = [each for each in found if each.role != "definition" and view.present[each.file]]
    for each in sorted(uses, key=lambda each: (each.role == "import", role_of(view.path(each.file)))):
        yield {
            **hit_at(view, each.file, each.line, each.column, each.column + len(each.name)),
            "name": each.name,
            "container": navigator.container(each),
            "certainty": str(each.certainty),
        }


def _reached(view: View, route: Route, check: Check) -> Iterator[Hit]:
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
    yield from (hit for hit in found.hits() if view.file(hit["path"]) is not None)
