"""Answers a route from the symbols, the graph or the text itself."""

from collections.abc import Callable, Iterator

from whereat.graph.references import Navigator
from whereat.protocol.results import Hit
from whereat.search.grep import grep
from whereat.search.line_pattern import LinePattern
from whereat.search.name_query import Tier
from whereat.search.routing import Intent, Route
from whereat.search.symbols import find_symbols
from whereat.store.hits import hit_at, symbol_hit
from whereat.store.view import View

Check = Callable[[], None]


def follow(view: View, route: Route, limit: int, check: Check, loosely: bool = False) -> Iterator[Hit]:
    """The hits among the view's files, best first. `loosely` takes names that are only like the target."""
    if route.mode == "text":
        yield from grep(view, LinePattern(route.target, regex=route.intent is Intent.REGEX), check)
    elif route.mode == "structural":
        matches = find_symbols(view, route.target, limit, None, check, Tier.TYPO if loosely else Tier.EXACT)
        yield from (symbol_hit(view, match.located) for match in matches)
    else:
        navigator = Navigator(view.whole, check)
        for each in navigator.references(navigator.named(route.target)):
            if each.role != "definition" and view.present[each.file]:
                yield hit_at(view, each.file, each.line, each.column, each.column + len(each.name))
